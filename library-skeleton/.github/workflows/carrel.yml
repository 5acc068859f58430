# Runs Carrel from the copy in .github/carrel. Every run does all that the library is owed,
# so an event that is lost or cancelled is made good by the next.
# Delete this file if the library is served by Carrel's GitHub App.
name: Carrel

on:
  issues:
    types: [opened, edited, closed, reopened, unlabeled, deleted, transferred]
  issue_comment:
    types: [created, edited, deleted]
  # Unlike pull_request, this runs the default branch's workflow, so a pull request cannot alter what judges it.
  pull_request_target:
    types: [opened, edited, synchronize, closed, reopened]
  # A review would run the pull request's own copy of this file, so it is heard of through carrel-reviews.yml.
  workflow_run:
    workflows: [Carrel reviews]
    types: [completed]
  push:
    branches: [main]
  schedule:
    - cron: "37 4 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  attend:
    # A backup or a fork has this file too, so set-up writes here the id of the library's own repository. A rename keeps it.
    # What a bot says starts nothing. What it merges or proposes is still examined.
    if: github.repository_id == '0' && (github.event.sender.type != 'Bot' || !startsWith(github.event_name, 'issue'))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      issues: write
      pull-requests: write
      statuses: write
    concurrency:
      group: carrel-${{ github.event.issue.number || github.event.pull_request.number || github.event_name }}
      queue: max
    steps:
      # A sparse checkout downloads no other file. Never give it a pull request's ref: this job holds the keys.
      - name: Fetch Carrel
        uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch || 'main' }}
          sparse-checkout: /.github/carrel/
          sparse-checkout-cone-mode: false
          persist-credentials: false

      - name: Say that Carrel is missing
        if: hashFiles('.github/carrel/action.yml') == ''
        run: echo "::warning title=Carrel::This library has no copy of Carrel in .github/carrel, so nothing was answered."

      # Only the mirror and the index are kept. Carrel hands its token to git in memory and writes no key to disk.
      - name: Restore the index
        if: hashFiles('.github/carrel/action.yml') != ''
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/carrel
          key: carrel-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: carrel-

      # Set the variable CARREL_LOCAL_MODELS to english or multilingual. Carrel checks each restored file's hash.
      - name: Restore the local models
        id: models
        if: hashFiles('.github/carrel/action.yml') != '' && vars.CARREL_LOCAL_MODELS != ''
        uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/models
          key: models-${{ runner.arch }}-${{ vars.CARREL_LOCAL_MODELS }}-${{ hashFiles('.github/carrel/dist/index.mjs') }}
          restore-keys: models-${{ runner.arch }}-

      # Only the reading copy needs it. If it cannot be had, the rest is still done.
      - name: Install rclone
        if: vars.CARREL_COPY != '' && contains(fromJSON('["schedule", "workflow_dispatch"]'), github.event_name)
        continue-on-error: true
        run: sudo apt-get update --quiet && sudo apt-get install --yes --quiet rclone

      - name: Attend the library
        id: attend
        if: hashFiles('.github/carrel/action.yml') != ''
        uses: ./.github/carrel
        env:
          CARREL_HOME: ${{ runner.temp }}/carrel
          CARREL_MODELS: ${{ runner.temp }}/models
          CARREL_COPY: ${{ vars.CARREL_COPY }}
          CARREL_RCLONE_CONFIG: ${{ secrets.CARREL_RCLONE_CONFIG }}
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          anthropic-workspace-id: ${{ secrets.ANTHROPIC_WORKSPACE_ID }}
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          openalex-api-key: ${{ secrets.OPENALEX_API_KEY }}
          base-url: ${{ vars.CARREL_BASE_URL }}
          api-key: ${{ secrets.CARREL_API_KEY }}
          model: ${{ vars.CARREL_MODEL }}
          backup: ${{ secrets.CARREL_BACKUP }}
          local-models: ${{ vars.CARREL_LOCAL_MODELS }}

      # GitHub lets a run that a comment or a pull request started read the cache, and not write it.
      - name: Keep the index
        if: hashFiles('.github/carrel/action.yml') != '' && contains(fromJSON('["push", "schedule", "workflow_dispatch"]'), github.event_name)
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/carrel
          key: carrel-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Keep the local models
        if: steps.attend.outputs.local-models == 'ready' && steps.models.outputs.cache-hit != 'true' && contains(fromJSON('["push", "schedule", "workflow_dispatch"]'), github.event_name)
        uses: actions/cache/save@v5
        with:
          path: ${{ runner.temp }}/models
          key: ${{ steps.models.outputs.cache-primary-key }}
