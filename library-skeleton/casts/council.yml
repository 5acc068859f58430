# The council: several lenses write on one question, unseen by each other, and a synthesis follows.
# Its lenses are the files in lenses/ that serve the council.
version: 1

# All that its seats may be shown, in the words of roles.yml.
sees: [exchange, transcript, holdings]

# Who plays each part. A lens may name a model of its own.
convener: sonnet
lenses: sonnet
synthesiser: opus

# The first is the default. Every seat is given the charge, and the synthesis ends in a list under the heading.
types:
  exploratory:
    charge: >-
      She is still finding out what the question is. Open it up, and do not close it early.
      End in the open questions that are most worth her time, each one sharp enough to be worked on.
    ends-in: Open questions
  decision:
    charge: >-
      She must choose. Say what the real options are, including doing nothing, and what each one costs.
      End in the trade-offs, each as what is gained and what is given up for it.
    ends-in: Trade-offs
  validation:
    charge: >-
      She has something that she believes to be sound. Test it, and say what holds as plainly as what does not.
      End in what to repair, in order, beginning with the fault on which the most depends.
    ends-in: What to repair first
  reflection:
    charge: >-
      She is looking back over work that is under way. Say what it has turned into, and whether that is what she meant.
      End in a direction: what to keep on with, what to stop, and what to begin.
    ends-in: Direction
