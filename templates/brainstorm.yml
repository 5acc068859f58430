# default.yml describes each setting.
version: 1
for: Thinking aloud, with a gallery of onlookers and a verifier that lets guesses pass.

roles:
  performer:
    model: opus
    prompt: brainstorm
  librarian:
    model: sonnet
  verifier:
    model: fable
    prompt: loose
    every: 2
  scribe:
    model: sonnet
  auditor:
    model: sonnet
    every: 8

# Each is of another family than the performer. With keys for two providers, the seats alternate between them.
gallery:
  sceptic:
    model: fable
  neighbour:
    model: sonnet
  newcomer:
    model: haiku

threshold: 25
recent-turns: 24
