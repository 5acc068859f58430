# default.yml describes each setting.
version: 1
for: Gathering sources. It finds what is held on a topic, what is missing, and where to look next.

roles:
  performer:
    model: opus
    prompt: collecting
  librarian:
    model: fable
  verifier:
    model: fable
  scribe:
    model: sonnet
    every: 3
  auditor:
    model: sonnet
    every: 10

# Leads to works that are not held yet cannot be supported by the holdings.
threshold: 40
recent-turns: 12
