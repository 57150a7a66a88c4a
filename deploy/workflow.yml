# Copy to .github/workflows/sdkshift.yml, and name the repository and commit that you take sdkshift from.
name: sdkshift

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write
  issues: write
  checks: write
  actions: read
  statuses: read

# Two runs at once would race for the same branches.
concurrency: sdkshift

jobs:
  migrate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: OWNER/sdkshift@COMMIT
