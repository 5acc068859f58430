# default.yml describes each setting.
version: 1
for: Improving the wording of a text without changing what it claims.

roles:
  performer:
    model: opus
    prompt: editing
    sees: [exchange, transcript, holdings]
  librarian:
    model: sonnet
  # An edit can make a claim stronger than its source by accident.
  verifier:
    model: fable

threshold: 50
recent-turns: 20
