name: Carrel
description: Answers a research library's issues, checks each reply against its holdings, and proposes edges for its map. It runs only in the library's own repository.
inputs:
  github-token:
    description: The job's own token, or a personal one, with the right to write contents, issues, pull requests and statuses.
    default: ${{ github.token }}
  anthropic-api-key:
    description: A key for Anthropic's models. With no key at all, Carrel answers by plain rules and says so.
    required: false
  anthropic-workspace-id:
    description: The workspace to act in, for an Anthropic key that belongs to no one workspace.
    required: false
  openai-api-key:
    description: A key for OpenAI's models.
    required: false
  openalex-api-key:
    description: A key that raises OpenAlex's daily allowance of searches, for `/find`.
    required: false
  base-url:
    description: The address of a server that speaks Chat Completions, for the `compatible` provider.
    required: false
  api-key:
    description: The key for the server at `base-url`, if it needs one.
    required: false
  model:
    description: Binds every role of a new conversation, such as compatible:qwen3.
    required: false
  backup:
    description: The address of a private git repository for the nightly backup, as https://NAME:TOKEN@HOST/PATH.git.
    required: false
  local-models:
    description: Installs the small models that find and check by meaning, if this is english or multilingual.
    required: false
outputs:
  local-models:
    description: Is "ready" when all the local models are installed, and so are worth caching.
runs:
  using: node24
  main: dist/index.mjs
branding:
  icon: book-open
  color: gray-dark
