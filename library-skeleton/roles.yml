# The roles that models play here. A file in templates/ says which model plays each,
# and prompts/<role>.md holds the words that it is given.
#
#   for       what the role is for.
#   sees      all that it may be shown:
#               exchange     the message and the reply at hand
#               transcript   every other turn
#               holdings     your sources
#               map          the edges that you approved, and their nodes
#   answers   the shape of its answer. For the five roles below, this cannot be changed.
#   may       what it may do besides answering:
#               propose      put an edge before you, to merge or refuse
#               annotate     attach a score or a verdict, which holds nothing up
#
# No role can approve or merge anything, and no line in this file can allow it.

roles:
  performer:
    for: Answers the researcher, and cites the holdings where they bear on the question.
    sees: [exchange, transcript, holdings, map]
    answers: prose

  librarian:
    for: Answers the performer's research questions from retrieved passages, and from nothing else.
    sees: [holdings]
    answers: report

  verifier:
    for: Rules on each claim of a reply, and on each proposed edge, by the evidence that it is shown.
    sees: [exchange, holdings, map]
    answers: rulings
    may: [annotate]

  scribe:
    for: Proposes edges for the map from what has just been said.
    sees: [exchange, map]
    answers: edges
    may: [propose]

  auditor:
    for: Looks back over a conversation for edges that are wrong, and for edges that were missed.
    sees: [exchange, transcript, map]
    answers: audit
    may: [propose, annotate]
