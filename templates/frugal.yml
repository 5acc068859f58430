# default.yml describes each setting.
version: 1
for: Routine questions at low cost, with cheap models and fewer checks.

roles:
  performer:
    model: sonnet
  librarian:
    model: haiku
  verifier:
    model: haiku
    every: 2
  scribe:
    model: haiku
    every: 4
  auditor:
    model: haiku
    every: 20

threshold: 60
recent-turns: 6
codec: turn/v1
