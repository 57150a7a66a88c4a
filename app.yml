# The GitHub App's manifest. Every installation must approve each permission that is added later.
name: sdkshift
description: Moves repositories off old MCP and A2A SDKs with verified pull requests.
public: false

default_permissions:
  checks: write # follow-ups as annotations
  contents: write # clone, and push the sdkshift/* branches
  issues: write # commands, labels, the dashboard, and reports of what is blocked
  metadata: read
  pull_requests: write

# installation and installation_repositories arrive without subscribing.
default_events:
  - issue_comment
  - issues
  - pull_request
  - push
  - repository
