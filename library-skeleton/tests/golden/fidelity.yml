# The fixed questions of `carrel fidelity`. It builds a small library from these edges, each with a source of its own
# that holds the sentence under `source`, and asks each question there. A question can still be answered if the
# context holds every edge that it `needs`, and the source of each.
#
# The valley and all in it are made up, so that no model could answer from what it knows already.
edges:
  a:
    {
      subject: meltwater,
      operator: causes,
      object: silt load,
      mechanism: bank scouring,
      source: "Each spring the meltwater scours the banks, and the silt load triples within a week.",
    }
  b:
    {
      subject: silt load,
      operator: causes,
      object: reed dieback,
      mechanism: smothered shoots,
      source: "Where the silt load passes four grams a litre, young shoots are smothered and reed dieback follows.",
    }
  c:
    {
      subject: reed dieback,
      operator: correlates,
      object: bittern numbers,
      source: "Bittern numbers fell in nine of the eleven summers that followed reed dieback.",
    }
  d:
    {
      subject: lime kilns,
      operator: causes,
      object: coppice loss,
      mechanism: fuel cutting,
      source: "The lime kilns burned forty cartloads a firing, and coppice loss began within sight of them.",
    }
  e:
    {
      subject: coppice loss,
      operator: correlates,
      object: charcoal price,
      source: "The charcoal price doubled in the two decades of heaviest coppice loss.",
    }
  f:
    {
      subject: tally sticks,
      operator: subset,
      object: debt records,
      source: "Tally sticks were the oldest kind of debt records kept at the weigh-house.",
    }
  g:
    {
      subject: debt records,
      operator: subset,
      object: court evidence,
      source: "From 1742 all debt records were admitted as court evidence without a witness.",
    }
  h:
    {
      subject: ferry tolls,
      operator: causes,
      object: smuggling,
      mechanism: cheaper night crossings,
      source: "Once ferry tolls rose to sixpence, night crossings became cheaper and smuggling spread.",
    }
  i:
    {
      subject: smuggling,
      operator: disjoint,
      object: salt shortage,
      source: "The excise books show that smuggling played no part in the salt shortage of 1761.",
    }
  j:
    {
      subject: bell tuning,
      operator: isomorphic,
      object: loom threading,
      source: "Bell tuning and loom threading follow the same table of sevens, row for row.",
    }
  k:
    {
      subject: loom threading,
      operator: transposed-from,
      object: net knotting,
      source: "Loom threading took its table from net knotting, brought upriver by fishing families.",
    }
  l:
    {
      subject: orchard frost,
      operator: correlates,
      object: cider yield,
      source: "Cider yield was a third lower in years with orchard frost after the first of May.",
    }
  m:
    {
      subject: orchard frost,
      operator: orthogonal,
      object: slope aspect,
      source: "Orchard frost struck north and south faces alike, whatever the slope aspect.",
    }
  n:
    {
      subject: plague pit,
      operator: element,
      object: unmarked graves,
      source: "The plague pit behind the tannery is one of the unmarked graves in the parish survey.",
    }

questions:
  # The question names the edge.
  - { ask: "Why does meltwater raise the silt load?", needs: [a] }
  - { ask: "What did the lime kilns do to the coppice?", needs: [d] }
  - { ask: "Is the plague pit marked?", needs: [n] }
  - { ask: "Did smuggling bring on the salt shortage?", needs: [i] }
  # The answer takes several edges at the node that it names.
  - { ask: "What goes with orchard frost, and what makes no difference to it?", needs: [l, m] }
  - { ask: "What leads to reed dieback, and what follows it?", needs: [b, c] }
  # The answer lies one edge beyond what the question names.
  - { ask: "Could meltwater harm any plant?", needs: [a, b] }
  - { ask: "Did the lime kilns make anything dearer?", needs: [d, e] }
  - { ask: "Would a judge have accepted tally sticks?", needs: [f, g] }
  - { ask: "Were ferry tolls to blame for any dearth?", needs: [h, i] }
  - { ask: "Where did the pattern behind bell tuning come from?", needs: [j, k] }
  - { ask: "What lies behind the changes in bittern numbers?", needs: [c, b] }
