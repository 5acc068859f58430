# A review runs the pull request's own copy of a workflow, so this one has no keys and no permissions.
# Its finishing starts carrel.yml, as main has it, which reads the review.
name: Carrel reviews

on:
  pull_request_review:
    types: [submitted, edited]

permissions: {}

jobs:
  relay:
    runs-on: ubuntu-latest
    timeout-minutes: 1
    steps:
      - run: echo "Carrel will read the review."
