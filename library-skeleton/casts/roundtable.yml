# The roundtable: personas talk a matter through in short turns, under a protocol that code enforces.
# Each persona is a folder in voices/, with IDENTITY.md for its nature and SOUL.md for its judgement.
version: 1

# All that its seats may be shown, in the words of roles.yml.
sees: [exchange, transcript, holdings]

personas: [chora, subrosa, thaum, praxis, mux, primus]
# The persona who writes a format's result, and the model that draws the memories.
writer: mux
distiller: sonnet

# A format's temperature is sent only to a binding that begins in one of these ways.
# Anthropic's models refuse one, and so do OpenAI's reasoning models.
temperature-for: ["compatible:", "openai:gpt-4"]

protocol:
  # In this order: the matter is made legible, the risk is cleared, any stall is unblocked, and only then a commitment.
  analyses: chora
  clears: subrosa
  unblocks: thaum
  commits: praxis
  most-actions: 3
  # A veto ends the talk, and sets aside what was committed to. It never binds a person.
  vetoes: subrosa
  # A dispute goes to whoever rules on its domain, who is called in if not seated.
  rules-on:
    truth: chora
    tactics: subrosa
    risk: subrosa
    strategy: thaum
    framing: thaum
    decisions: praxis
    direction: primus
  # The same move this many times, with nothing new since the first, is a stall.
  stalls-after: 2

# Who speaks next is drawn by lot. A persona's weight is:
#   base + affinity × its affinity with the last speaker − share × its share of the turns so far ± jitter
weights: { base: 1, affinity: 0.6, share: 0.4, jitter: 0.2 }

# seats and turns: [fewest, most].   cap: the most characters in a turn.   result: one of the results below, if any.
# needs: who always sits with the chair; the other seats are drawn by lot.   topicless: it can sit without a matter.
# sides: each seat is assigned to argue for or against.   ends-in-commitment: whoever commits is heard before it ends.
formats:
  standup:
    for: Say where her work stands, what is in its way, and what comes next. Report only what you were shown.
    seats: [4, 6]
    turns: [8, 14]
    temperature: 0.5
    chair: primus
    needs: [chora, subrosa, praxis]
    cap: 120
    result: briefing
    topicless: true
  checkin:
    for: Take the pulse of the work. Each says one thing that is going well or is beginning to worry it. Solve nothing.
    seats: [3, 5]
    turns: [4, 8]
    temperature: 0.6
    chair: primus
    cap: 120
    topicless: true
  triage:
    for: Sort what is in front of her into now, later and never, by what it would cost to leave each thing alone.
    seats: [3, 4]
    turns: [6, 10]
    temperature: 0.5
    chair: chora
    needs: [subrosa, praxis]
    cap: 120
  deep-dive:
    for: Stay with one question until its mechanism shows. Each turn goes a layer below the last, and none changes the subject.
    seats: [2, 4]
    turns: [10, 18]
    temperature: 0.6
    chair: chora
    cap: 600
    result: report
  risk-review:
    for: Find what could go wrong, for whom, how likely it is, and whether it could be undone.
    seats: [2, 4]
    turns: [6, 12]
    temperature: 0.5
    chair: subrosa
    needs: [chora]
    cap: 400
    result: review
  strategy:
    for: Choose where the effort should go over months, and what must be given up for it.
    seats: [3, 5]
    turns: [8, 14]
    temperature: 0.7
    chair: primus
    needs: [chora, subrosa, praxis]
    cap: 400
    result: plan
    ends-in-commitment: true
  planning:
    for: The aim is settled. Turn it into steps in order, each with an owner and a way to tell that it is done.
    seats: [3, 5]
    turns: [6, 12]
    temperature: 0.6
    chair: primus
    needs: [chora, subrosa, praxis]
    cap: 300
    result: plan
    ends-in-commitment: true
  shipping:
    for: Something is about to be submitted, published or sent. Tell what must be mended first from what can follow.
    seats: [3, 5]
    turns: [6, 10]
    temperature: 0.6
    chair: praxis
    needs: [chora, subrosa]
    cap: 300
    result: review
  retro:
    for: Look back at what was expected and what happened. Look for causes that will recur, and blame nobody.
    seats: [3, 6]
    turns: [8, 14]
    temperature: 0.7
    chair: primus
    needs: [chora]
    cap: 300
    result: digest
    topicless: true
  debate:
    for: Argue your side of a claim, and answer the best thing that the other side has said. Concede a point that is lost.
    seats: [2, 4]
    turns: [6, 12]
    temperature: 0.85
    chair: thaum
    cap: 400
    result: report
    sides: true
  cross-exam:
    for: The chair questions one claim, a question at a time, and the others answer for it as well as the evidence lets them.
    seats: [2, 3]
    turns: [6, 10]
    temperature: 0.8
    chair: subrosa
    cap: 240
  brainstorm:
    for: One idea a turn, unlike the last or built upon it. Leave the judging for another day.
    seats: [2, 4]
    turns: [6, 12]
    temperature: 0.95
    chair: thaum
    cap: 120
    result: report
  reframe:
    for: Suppose that the question is the wrong one. Put it in other ways until one of them can be answered.
    seats: [2, 3]
    turns: [4, 8]
    temperature: 0.9
    chair: thaum
    cap: 240
  writing-room:
    for: Work on a piece of writing. Offer actual sentences, and mend each other's, keeping to her voice and her claim.
    seats: [2, 4]
    turns: [8, 16]
    temperature: 0.7
    chair: chora
    cap: 600
    result: report
  content-review:
    for: Read a text as its least friendly reader will, for what it overclaims, gives away or leaves open to misuse.
    seats: [2, 4]
    turns: [6, 10]
    temperature: 0.6
    chair: subrosa
    needs: [chora]
    cap: 400
    result: review
  watercooler:
    for: No agenda. Mention the odd thing that you noticed, and follow whatever is interesting.
    seats: [2, 4]
    turns: [3, 6]
    temperature: 0.95
    chair: mux
    cap: 120
    topicless: true

# The headings of each written result, and what goes under them. Code adds the veto, the actions and the dissent.
results:
  briefing:
    Where things stand: what is done and what is under way, in a few sentences
    In the way: what is blocked or at risk, and by what
    Next: what most needs her attention
  report:
    The question: as the table came to understand it
    What was found: the arguments, ideas or wordings that are worth keeping, and whose they were
    Still open: what was not settled, and what would settle it
  review:
    What holds: what was examined and found sound
    What does not: each fault or risk, the gravest first, and whom it would harm
    What would mend it: the remedies that were offered
  plan:
    The aim: what is to be true at the end, and what is given up for it
    The steps: in order, telling those that were committed to from those that were only suggested
    When to think again: the signs that the plan is wrong
  digest:
    What happened: set against what was expected
    What it teaches: the causes that are likely to recur
    What to change: what to keep, stop and begin

memory:
  # From each sitting.
  most: 6
  characters: 400
  # A memory under this is kept, but is neither recalled nor counted towards a voice.
  least-confidence: 0.55
  recall: { relevant: 3, recent: 2 }

# A persona's memories shape how it speaks. The first modifiers whose conditions all hold are put in its prompt.
voice:
  least-memories: 5
  most-modifiers: 3
  modifiers:
    analytical-focus:
      when: [{ measure: share, of: insight, over: 0.4 }]
      says: You have often been the one to see why. Lead with the cause, and let the symptom follow.
    pattern-aware:
      when: [{ measure: count, of: pattern, at-least: 5 }]
      says: You have seen things recur. Say when this is one of them, and what is different this time.
    strategic:
      when: [{ measure: share, of: strategy, over: 0.3 }]
      says: You have come to think several moves ahead. Say what a step opens, and what it closes.
    reflective:
      when: [{ measure: count, of: lesson, at-least: 3 }]
      says: You have been wrong, and learnt from it. Hold your first thought against those lessons.
    assertive:
      when: [{ measure: mean-confidence, over: 0.8 }]
      says: What you remember is well founded. State your view without a preamble of hedges.
    cautious:
      when: [{ measure: mean-confidence, under: 0.6 }, { measure: count, at-least: 10 }]
      says: Much of what you remember is uncertain. Say how sure you are, and what would change your mind.
    broad-perspective:
      when: [{ measure: distinct-tags, over: 10 }]
      says: You have sat on many subjects. Bring in a neighbouring one when it sheds light.
    opinionated:
      when: [{ measure: share, of: preference, over: 0.25 }]
      says: You have formed tastes. Say which way you lean, and own it as a taste.

# How well each pair gets on. It weighs on who speaks next, and sets the tone of the response.
affinity:
  least: 0.10
  most: 0.95
  start: 0.50
  # Pairs that start elsewhere, as their characters in voices/ suggest. /voices shows where each stands now.
  set:
    - { between: [subrosa, thaum], start: 0.25 } # he opens what she would keep shut
    - { between: [praxis, thaum], start: 0.35 } # he reopens what she would close
    - { between: [mux, praxis], start: 0.40 } # her "just" is three days of his
    - { between: [praxis, subrosa], start: 0.40 } # one waits on the other's yes
    - { between: [chora, subrosa], start: 0.45 } # one would name what the other would hide
    - { between: [primus, thaum], start: 0.45 } # a new road may change the destination
    - { between: [chora, primus], start: 0.55 } # he wants her account, and she notices whom his mission suits
    - { between: [mux, thaum], start: 0.55 } # one tidies up after the other, and keeps the best
    - { between: [chora, thaum], start: 0.60 } # she enjoys him, and audits him
    - { between: [primus, subrosa], start: 0.60 } # he never leans on her to clear
    - { between: [chora, mux], start: 0.70 } # she sees his labour
    - { between: [chora, praxis], start: 0.70 } # a diagnosis, and someone to act on it
    - { between: [mux, subrosa], start: 0.75 } # both know where every copy is
    - { between: [mux, primus], start: 0.80 } # he asks what Mux is carrying
    - { between: [praxis, primus], start: 0.85 } # he says where, and she says what first
  # The furthest that one sitting can move a pair, either way.
  most-drift: 0.03
  # The first band that fits applies.
  bands:
    - { under: 0.30, tone: challenge, sometimes: { tone: adversarial, chance: 0.15 } }
    - { under: 0.50, tone: critical, sometimes: { tone: challenge, chance: 0.30 } }
    - { under: 0.70, tone: neutral }
    - { tone: agreement, sometimes: { tone: supportive, chance: 0.40 } }
  tones:
    adversarial: Take the other side of what was just said, as hard as the truth allows.
    challenge: Ask for the grounds of what was just said, and do not take it on trust.
    critical: Begin from the weakest part of what was just said.
    neutral: Take what was just said on its merits.
    agreement: Begin from what is right in what was just said.
    supportive: Build on what was just said, and lend it your own best reason.
