# A template sets up a conversation: which roles take part, on which models, how often and how strictly.
# To make another, copy this file under a new name in this folder.

# Raise this number when you change the template.
version: 1
for: Everyday research. Each reply is checked against the holdings, and edges are proposed as you go.

# A role that is left out speaks only when you address it. Only the performer is required. Each may have:
#
#   model           a short name from carrel.yml, PROVIDER:NAME, or offline
#   every           for a watcher or a commentator: run after every Nth reply (1 unless given)
#   prompt          a variant of its prompt: terse reads prompts/<role>.terse.md
#   effort          low, medium, high, xhigh or max, for models that take it
#   temperature     from 0 to 2, for models that take it
#   output-tokens   the most that it may write in one call, thinking included (64000 for most models)
#   sees            a shorter list than roles.yml allows it
#   wants           [write], [execute] or both: the role waits, and asks, until you grant them
#
# Roles listed under `gallery:` in the same way only remark on each exchange; brainstorm.yml has three.
# Keep the verifier on another model than the performer, so that no model marks its own work.
roles:
  performer:
    model: opus
  librarian:
    model: fable
  verifier:
    model: fable
  scribe:
    model: sonnet
  auditor:
    model: sonnet
    every: 5

# Every score and every fault is shown. Below this percentage, so are the claims that were only not found.
threshold: 70

# How many of the latest turns the performer is shown word for word. Older ones are found by search.
recent-turns: 12

# How the map is brought into a reply. turn/v1 shows the edges that a message names, and turn/v2 also the
# edges next to them. `carrel fidelity` scores each.
codec: turn/v2
