# The manifest of Carrel's GitHub App. Register an App with these settings, then run `carrel serve`.
# Its webhook address is the server's own, followed by /api/github/webhooks.
# Use either the App or the Action on a repository, never both.
name: Carrel
description: A research library that answers in issues and proposes changes as pull requests.
public: false

default_events:
  - check_run # the "Re-run" button on a check
  - issue_comment
  - issues
  - pull_request
  - pull_request_review
  - pull_request_review_comment
  - push

default_permissions:
  checks: write
  contents: write # the record and proposal branches
  issues: write
  metadata: read # who may write, and who is an administrator
  pull_requests: write
  statuses: write # lets a ruleset accept a required check from this App alone
