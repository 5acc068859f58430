# The chorus: five voices and their convener. Each has a charter and a model in voices/, and a memory on the record.
version: 1

# All that its seats may be shown, in the words of roles.yml.
sees: [exchange, transcript, holdings]

# Which folder of voices/ plays each part. Code holds the part, whoever plays it:
# the precedent must cite, the beginner may only ask, and the dissenter is always quoted as dissent.
parts:
  convener: cantor
  scout: wren
  precedent: halla
  steward: ash
  dissenter: bram
  beginner: pip

# Tending leaves small notes in the grove, and never tells you. /grove is how to look.
tending:
  # To have `carrel maintain` tend the grove, remove the # from the next line. A tending makes up to four calls.
  # every-days: 7
  works: 3 # how many works one tending visits
  conversations: 2 # and how many old conversations

generations:
  # Counted from yours: -1 is your parents' generation, and 1 your children's. Seven is the furthest either way.
  seats: [-7, -2, -1, 1, 2, 7]
  years: 25 # to a generation
  near: haiku
  distant: opus
  distant-from: 3 # a seat this far off, or further, is distant
