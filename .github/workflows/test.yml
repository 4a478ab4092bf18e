name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade test builds version 1.0 from history.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - if: runner.os == 'Linux'
        run: >-
          sudo apt-get update -qq && sudo apt-get install -y -qq tmux zsh fish
          magic-wormhole python3-magic-wormhole-mailbox-server magic-wormhole-transit-relay
      - if: runner.os == 'macOS'
        run: brew install tmux fish
      - run: npm ci --ignore-scripts
      - run: npm run check
      - run: npm test
      - if: runner.os == 'Linux'
        run: npm run test:upgrade
      # It needs tmux, so Windows gets the shorter trial below.
      - if: runner.os != 'Windows'
        run: npm run test:package
      - if: runner.os == 'Windows'
        name: Run the demo through the installed .cmd launcher
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          npm pack --pack-destination $env:RUNNER_TEMP
          Set-Location $env:RUNNER_TEMP
          npm install --global --ignore-scripts (Get-Item agentbridge-*.tgz).FullName
          agentbridge.cmd demo --ask "How do I uninstall the service?"
