# Installs Stemma on macOS and Windows, and uses it as a team would. `.ci/run` covers Linux.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  journey:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
        node: ['22', '24']
        include:
          # Both cpSync and rmSync fail at a path that is not ASCII on this version.
          - { os: windows-latest, node: '24.13.0' }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          package-manager-cache: false
      - name: Give Stemma an empty home folder
        run: |
          mkdir "$RUNNER_TEMP/home"
          {
            echo "HOME=$RUNNER_TEMP/home"
            echo "USERPROFILE=$RUNNER_TEMP/home"
            echo "CLAUDE_CONFIG_DIR=$RUNNER_TEMP/no-sessions"
          } >> "$GITHUB_ENV"
      - run: npm ci --loglevel=error --no-audit --no-fund
      - run: bash .ci/journey
