# The prism: its keeper passes one matter through several lenses, and each says what it notices.
# Its rack is the files in lenses/ that serve the prism.
version: 1

# All that its seats may be shown, in the words of roles.yml.
sees: [exchange, transcript, holdings]

# The voice, in voices/, who picks the lenses and compares their readings.
keeper: lapidary

# Who plays a lens, unless it names a model of its own.
lenses: haiku
# A lens that borrows from a living culture gets a stronger model, since a weak one falls back on stereotype.
living-cultures: sonnet
# Who plays any lens in a deep cut.
deep-cut: opus

# Each line of taso must begin with one of these. If you write in another language, add its words.
absence-words: ["No", Nobody, None, Nothing, Nowhere, Never, Neither]

# All that toki-lili may say. Each line is one word, in every form that is allowed. Capitals make no difference.
simple-words:
  # Who and which
  - I me my
  - you your
  - we us our
  - they them their
  - he him his
  - she her
  - it its
  - this these
  - that those
  - who
  - what
  - a an
  - the
  # Joining
  - and
  - or
  - but
  - if
  - because
  - so
  - not
  - "no"
  - of
  - to
  - in
  - "on"
  - with
  - from
  - for
  - like
  - than
  - when
  - where
  - how
  - why
  # How much, when and where
  - one
  - two
  - all
  - some
  - many much
  - more most
  - other others
  - same
  - only
  - very
  - now
  - before
  - after
  - again
  - here
  - there
  - up
  - down
  - out
  - under
  - near
  - far
  # Doing
  - be is are am was were been being
  - have has had having
  - do does did done doing
  - can cannot could
  - will would
  - make makes made making
  - go goes went gone going
  - come comes came coming
  - give gives gave given giving
  - take takes took taken taking
  - put puts putting
  - keep keeps kept keeping
  - see sees saw seen seeing
  - hear hears heard hearing
  - say says said saying
  - ask asks asked asking
  - know knows knew known knowing
  - think thinks thought thinking
  - feel feels felt feeling
  - want wants wanted wanting
  - fear fears feared fearing
  - help helps helped helping
  - work works worked working
  - change changes changed changing
  - stop stops stopped stopping
  - break breaks broke broken breaking
  - grow grows grew grown growing
  - eat eats ate eaten eating
  - sleep sleeps slept sleeping
  - live lives lived living
  - die dies died dead dying
  - count counts counted counting
  # Things
  - person people
  - thing things
  - part parts
  - place places
  - time times
  - day days
  - way ways
  - word words
  - body bodies
  - home homes
  - ground
  - water
  - air
  - sun
  - plant plants
  - animal animals
  - tool tools
  - money
  # What they are like
  - good better best
  - bad worse worst
  - big bigger biggest
  - small smaller smallest
  - new
  - old
  - hot
  - cold
  - strong
  - fast
  - slow
  - "true"
