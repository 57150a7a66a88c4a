name: sdkshift
description: Moves repositories off old MCP and A2A SDKs with verified pull requests.
branding:
  icon: git-pull-request
  color: blue

inputs:
  repo:
    description: One repository, as OWNER/NAME. Without this or `org`, the repository of the workflow.
  org:
    description: Every repository of an organisation or user. Needs an app or a token that reaches them.
  match:
    description: With `org`, only the names that match these globs. A leading ! excludes.
  topic:
    description: With `org`, only the repositories with one of these topics.
  limit:
    description: Open at most this many new pull requests and issues.
  dry-run:
    description: Say what would be done and write nothing.
    default: "false"
  token:
    description: The token to act with. Pull requests opened with the default one do not start your CI by themselves.
    default: ${{ github.token }}
  app-id:
    description: Act as this GitHub App, in place of the token.
  private-key:
    description: The app's PEM key.

outputs:
  pull-requests:
    description: The addresses of sdkshift's open pull requests, as a JSON array.
    value: ${{ steps.run.outputs.pull-requests }}

# Inputs reach the shell only as variables, so they stay text. Only the last step is given a credential.
runs:
  using: composite
  steps:
    - id: key
      name: Name the cache
      shell: bash
      working-directory: ${{ github.action_path }}
      run: echo "lockfile=$(git hash-object --stdin <package-lock.json)" >>"$GITHUB_OUTPUT"

    # Only downloads are cached. npm checks each against the lockfile, so another workflow cannot plant code in them.
    - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/sdkshift-downloads
        key: sdkshift-${{ runner.os }}-${{ runner.arch }}-${{ steps.key.outputs.lockfile }}

    - id: build
      name: Build sdkshift
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm pkg set --json "devDependencies=$(node -p '
          const { actionBuildDependencies: names, devDependencies: ranges } = require("./package.json");
          JSON.stringify(ranges, names)')"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error \
          --prefer-offline --cache "$RUNNER_TEMP/sdkshift-downloads"
        npm run -s build -- --action

    # A hosted runner is thrown away after the job. A self-hosted one is its owner's to set up.
    - id: sandbox
      name: Set up the sandbox
      if: runner.environment == 'github-hosted' && runner.os == 'Linux'
      shell: bash
      run: |
        { sudo apt-get update -qq &&
          sudo apt-get install -y -qq bubblewrap &&
          sudo sysctl -qe kernel.apparmor_restrict_unprivileged_userns=0
        } || echo '::warning::The sandbox could not be set up, so the wire check may be skipped.'

    - id: run
      name: Run sdkshift
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        APP_ID: ${{ inputs.app-id }}
        PRIVATE_KEY: ${{ inputs.private-key }}
        INPUT_REPO: ${{ inputs.repo }}
        INPUT_ORG: ${{ inputs.org }}
        INPUT_MATCH: ${{ inputs.match }}
        INPUT_TOPIC: ${{ inputs.topic }}
        INPUT_LIMIT: ${{ inputs.limit }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
      run: exec node "$GITHUB_ACTION_PATH/dist/github-action.js"
