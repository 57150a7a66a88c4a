# The GitHub App's manifest. Every installation must approve each permission that is added later.
name: sdkshift
description: Moves repositories off old MCP and A2A SDKs with verified pull requests.
public: false

default_permissions:
  actions: read # which workflow a CI job belongs to, and whether it has finished
  checks: write # follow-ups as annotations, and the results of CI jobs
  contents: write # clone, and push the sdkshift/* branches
  issues: write # commands, labels, the dashboard, and reports of what is blocked
  members: read # asking a team for review
  metadata: read
  pull_requests: write
  statuses: read # the results of CI that reports commit statuses

# installation and installation_repositories arrive without subscribing.
default_events:
  - check_run
  - check_suite
  - issue_comment
  - issues
  - pull_request
  - push
  - repository
  - status
