# The legend of the map: every way in which an edge can join two things.
# An edge is read from left to right, as "A <reads> B". After it, ∵ reads "because", and gives the mechanism.
#
#   name, symbol, symmetric   are part of every edge that uses the operator. Never change them, and never
#                             remove an operator: add a new one instead.
#   symmetric                 A to B means the same as B to A.
#   transitive                A to B and B to C together give A to C.
#   says                      what the operator means.
#   reads                     the words between the two ends when an edge is read aloud.
#   verify-by                 the test that the verifier applies to the text quoted for an edge.
#   without-mechanism         the weaker operator that is filed when no mechanism is given.
#   sign                      positive: more of A goes with more of B. negative: with less. zero: it was tested,
#                             and made no difference. Edges between the same nodes with different signs are opposed.
#   causal                    with a sign: A acts on B. Only such edges give a chain its direction.
#   joins                     nodes, unless it says edges. Agents are offered only those that join nodes.

operators:
  - name: related
    symbol: RT
    symmetric: true
    says: Connected somehow. This is the default, for use whenever no stronger operator is clearly earned.
    reads: is related to
    verify-by: >-
      Check that the text itself draws some connection between the two. That both are mentioned in one
      passage is not enough.

  - name: isomorphic
    symbol: ≅
    symmetric: true
    transitive: true
    says: The two have the same structure, part for part.
    reads: has the same structure as
    verify-by: >-
      Check that the text pairs parts of one with parts of the other, and that the relations among the
      parts carry over. A loose likeness or a figure of speech is not enough.

  - name: subset
    symbol: ⊂
    transitive: true
    says: The first is a kind of the second. Both are classes of things.
    reads: is a kind of
    verify-by: >-
      Check that by the text every case of the first is a case of the second, and that the direction is
      right. Being a part of something, or one named example of it, is not being a kind of it.

  - name: element
    symbol: ∈
    says: The first is one particular thing, and an instance of the second.
    reads: is an instance of
    verify-by: >-
      Check that the first is a single thing, such as one study, person, event or substance, and that the
      text places it in the class that the second names.

  - name: causes
    symbol: →
    says: The first brings about the second, or a change in it, by a mechanism that can be traced.
    reads: causes
    without-mechanism: correlates
    verify-by: >-
      Check that the text says that the first brings about or changes the second, in that direction, and
      that it gives the stated mechanism. An association, an order in time or a conjecture is not enough.

  - name: correlates
    symbol: ∝
    symmetric: true
    says: The two vary together, in the same or in opposite directions. It makes no claim about cause.
    reads: varies with
    verify-by: >-
      Check that the text reports that the two rise, fall or occur together, or that one has an effect on
      the other. A report that no association was found contradicts the edge.

  - name: contradicts
    symbol: ≠
    symmetric: true
    says: The two cannot both hold.
    reads: contradicts
    verify-by: >-
      Check that by the text the truth of one rules out the other, for the same things under the same
      conditions. Being different, or being found in different populations, is not a contradiction.

  - name: disjoint
    symbol: ∅
    symmetric: true
    says: Someone looked for a connection, and found that one plays no part in the other.
    reads: was found to play no part in
    verify-by: >-
      Check that the text reports a search or a test for a connection, and that none was found. Silence is
      not enough, and neither is a remark that nobody has looked.

  - name: orthogonal
    symbol: ⊥
    symmetric: true
    says: The two are independent dimensions, so that either can vary while the other stays fixed.
    reads: is independent of
    verify-by: >-
      Check that the text treats the two as separate dimensions of one subject, and says or shows that
      each can vary without the other. One null result is not enough.

  - name: supersedes
    symbol: ≻
    transitive: true
    joins: edges
    says: The first edge replaces an earlier one, which stays on the shelf.
    reads: supersedes
    verify-by: >-
      Check that the two edges are about the same matter, that the second is the earlier, and that the
      text gives a reason to prefer the first.

  - name: transposed-from
    symbol: ↦
    says: The first is an idea carried over from the second, which belongs to another field.
    reads: is carried over from
    verify-by: >-
      Check that the text says that the idea was borrowed or adapted, that the second is its source, and
      that the fields differ. A resemblance with no borrowing is not enough.

  # The signed operators need no mechanism: a trial can show that a drug lowers something without showing how.
  - name: raises
    symbol: ↑
    sign: positive
    causal: true
    says: The first makes the second greater, longer or more likely. A mechanism is welcome, but not needed.
    reads: raises
    verify-by: >-
      Check that the text says that the first brings about more of the second, as the second is named, and
      that it gives the mechanism if one is stated. An experiment or a plain statement of cause is enough.
      An association, a conjecture or a difference that was not significant is not. A fall contradicts the edge.

  - name: lowers
    symbol: ↓
    sign: negative
    causal: true
    says: The first makes the second smaller, shorter or less likely. A mechanism is welcome, but not needed.
    reads: lowers
    verify-by: >-
      Check that the text says that the first brings about less of the second, as the second is named, and
      that it gives the mechanism if one is stated. An experiment or a plain statement of cause is enough.
      An association, a conjecture or a difference that was not significant is not. A rise contradicts the edge.

  - name: no-effect
    symbol: ↛
    sign: zero
    causal: true
    says: Someone tested whether the first changes the second, and found no effect. That does not prove that there is none.
    reads: was found to have no effect on
    verify-by: >-
      Check that the text reports a test of the first's effect on the second, and that none was found, or none
      that was significant. Silence is not enough, and neither is doing as well as another active treatment.

  - name: rises-with
    symbol: ⇈
    symmetric: true
    sign: positive
    says: Where there is more of one, there is more of the other. It makes no claim about cause.
    reads: rises with
    verify-by: >-
      Check that the text reports that more of one goes with more of the other, or less with less, as the two
      are named. An association with no direction is not enough. An inverse one, or none, contradicts the edge.

  - name: falls-as-rises
    symbol: ⇅
    symmetric: true
    sign: negative
    says: One falls as the other rises. It makes no claim about cause.
    reads: falls with a rise in
    verify-by: >-
      Check that the text reports that more of one goes with less of the other, as the two are named. An
      association with no direction is not enough. A direct one, or none, contradicts the edge.
