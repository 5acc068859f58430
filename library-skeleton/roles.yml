# The roles that models play here. This file is the whole truth about them: add a role, and you can address it
# as @name. A file in templates/ says which model plays each. prompts/<role>.md holds the words that it is given;
# a role without one is told what it is for.
#
#   for          what the role is for.
#   sees         all that it may be shown:
#                  exchange     the message and the reply at hand
#                  transcript   every other turn
#                  holdings     your sources
#                  map          the edges that you approved, and their nodes
#   answers      the shape of its answer: prose, or a form of your own, such as
#                  answers:
#                    objection: text
#                    checks: list
#                    severity: [low, medium, high]
#                A field is text, list, number, yes-no, or a list of choices. An answer in another shape is thrown away.
#                The other shapes below belong to work that code sets out, such as rulings on claims.
#   individual   true for a voice that you promoted with /promote. It answers with its charter and its memory.
#   most-words   a limit on prose or a form.
#   model        who plays it where no template says. Without this, the performer's model.
#   may          what it may do besides answering:
#                  propose      put an edge or an amendment before you, to merge or refuse
#                  annotate     attach a score, a verdict or a remark, which holds nothing up
#
# No role can approve or merge anything, and no line in this file can allow it.

roles:
  performer:
    for: Answers the researcher, and cites the holdings where they bear on the question.
    sees: [exchange, transcript, holdings, map]
    answers: prose
    may: [propose]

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

  hostile-reviewer:
    for: Attacks a draft as its least friendly competent reader would.
    sees: [exchange, holdings]
    answers: objections
    may: [annotate]
    model: opus

  packer:
    for: Chooses the evidence that an outside reader needs beside a draft.
    sees: [exchange, holdings]
    answers: packet
    may: [propose]
    model: sonnet

  sceptic:
    for: Names the assumption that the exchange leans on hardest, and what would show it to be false.
    sees: [exchange]
    answers: prose
    most-words: 150
    may: [annotate]

  neighbour:
    for: Points to another field that has met the same problem, and says what it is called there.
    sees: [exchange]
    answers: prose
    most-words: 150
    may: [annotate]

  newcomer:
    for: Asks the plain question that the exchange passed over.
    sees: [exchange]
    answers: prose
    most-words: 80
    may: [annotate]

  # Add transcript to `sees` to let it read your conversations too. What it reads of them is recorded.
  assistant:
    for: Consults the library from another program, such as a desktop assistant, through `carrel mcp`.
    sees: [exchange, holdings, map]
    answers: prose
    may: [propose]
