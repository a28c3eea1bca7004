name: CI
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.part }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        part: [quick, static, real, released, versions, languages, ship]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-go@v6
        if: matrix.part != 'quick'
        with:
          go-version: "1.26"
          cache-dependency-path: tests/support/go/*/go.sum
      # With no command, this only installs the released CLI, which the tests then take in place of building one.
      - uses: pulumi/actions@v7
        if: matrix.part != 'quick'
        with:
          pulumi-version: ^3.281.0
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run ${{ matrix.part }}
