# default.yml describes each setting.
version: 1
for: Checking a text claim by claim against the holdings. Nothing is added to the map.

roles:
  # It is kept from the map and from earlier talk, so that only the sources can vouch for a claim.
  performer:
    model: opus
    prompt: facts
    sees: [exchange, holdings]
  librarian:
    model: fable
  verifier:
    model: fable
    effort: high

threshold: 100
recent-turns: 0
