# The settings of this library. A change takes effect once it is on the branch main.
# If a mistake makes this file unreadable, its last good version stays in force, and Carrel names the line.

# How the library is stored. Do not change this number without reading MIGRATION.md.
format: 1

# The file in templates/ that sets up a conversation which names no other.
template: default

# Everything said in a library is kept for good. While this is false, Carrel records and answers
# nothing in a repository that anyone can read.
allow-public: false

# When this is true, a change to the library's rules counts only once a second administrator has approved it.
two-person: false

# When this is true, Carrel asks Crossref and arXiv about each new file, to fill in its title, authors and year
# and to learn of retractions. They are sent its DOI or arXiv number, and so learn what you collect.
# Where calibre is installed, it is given a book's ISBN or title to look up online.
# It also allows /add and /find. An identifier that you add goes to OpenAlex, Europe PMC and Unpaywall too, and the
# paper is downloaded from the site that has it. The words of a /find go to OpenAlex and Crossref.
look-ups: false
# Unpaywall knows of more open copies, and is asked only if you give it your address.
# unpaywall-email: YOUR-ADDRESS

# The most tokens that may be spent, counting what models read and what they write.
# A token is a short word or part of a long one. A day is a day in UTC.
budgets:
  turn: 400000 # one message, with its reply and the checking of it
  sitting: 1000000 # one deliberation among several models
  reading: 60000 # what each seat may add to a sitting by searching and reading; the scout has twice this
  person: 3000000 # each person, each day
  day: 6000000 # everyone together, each day

# To see cost, and to cap it, remove the # from the lines below and put in your provider's prices
# for a million tokens. The figures here are made up. Under a cap, a model with no price is not called.
# money:
#   currency: USD
#   prices:
#     PROVIDER:NAME: { input: 1.00, cached: 0.10, output: 1.00 }
#   caps: { day: 5, month: 50 }

# On GitHub or Gitea, one issue shows the findings and the proposals that wait for you.
dashboard: true

# For a notice when findings come thick and fast, remove the # from the next line.
# burst: { findings: 5, turns: 10 }

# A scheduled crawl checks that files are as they came. It reads those that changed, and a share of the rest.
upkeep:
  crawl-days: 1 # days from one crawl to the next
  crawl-cycle: 30 # so many crawls in a row read every file; a larger number downloads less each night

# Short names for templates to use. Each lists models in order of choice, as PROVIDER:NAME,
# and the first whose provider has a key is taken. If it declines a topic, the next is asked.
# With no key at all, plain rules stand in for the models, and their work is labelled "offline".
# Keys never go in this file.
models:
  opus:
    - anthropic:claude-opus-5-6
    - openai:gpt-6.2-sol
  fable:
    - anthropic:claude-fable-5-2
    - anthropic:claude-sonnet-5-6
    - openai:gpt-6.3-astra
  sonnet:
    - anthropic:claude-sonnet-5-6
    - openai:gpt-6.1-terra
  haiku:
    - anthropic:claude-haiku-5-5
    - openai:gpt-6-luna

# To find passages by meaning as well as by keyword, remove the # from the lines below.
# The provider is then sent the text of all your holdings, a passage at a time, and each question.
# A passage that shares no word with a question is found only if their similarity, which is at most 1,
# reaches the floor. The figure here is a guess: raise it if passages turn up that have no bearing.
# embeddings:
#   model: openai:text-embedding-3-small # or compatible:NAME
#   floor: 0.4

# Only for models named compatible:NAME, such as those served by Ollama, llama.cpp or OpenRouter.
compatible:
  # How much the model can read at once. Some servers cut a longer prompt without a word,
  # so Carrel refuses to send one.
  context-tokens: 16384
  # Set this to false if the server cannot hold its answer to a JSON schema.
  schemas: true
  # Set this to true if the model takes pictures. It can then be shown a page or a figure.
  pictures: false
