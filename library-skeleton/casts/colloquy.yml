# The colloquy: a narrow mind and a broad one answer each other, and a third seat reports on how they stood.
version: 1

# All that its seats may be shown, in the words of roles.yml.
sees: [exchange, transcript, holdings]

# The two minds are folders of voices/, where each has its charter and its model.
# The narrow one answers first. The broad one is always waited for.
narrow: tally
broad: chorus

# The model of the third seat, which has no memory and recommends nothing.
interlocutor: fable

# How often each answers the other, 1 or 2, unless you write rounds=1 or rounds=2.
rounds: 2

health:
  # This many colloquies in a row with no disagreement raise a finding.
  sittings-without-disagreement: 3
  # How unlike the two must sound. 0.25 is sentences about 28% longer, or a quarter fewer of them in lists.
  cadence-gap: 0.25
