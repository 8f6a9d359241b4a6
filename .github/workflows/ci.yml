name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: Spark ${{ matrix.spark || '4.1, and the jars for all' }}
    strategy:
      fail-fast: false
      matrix:
        spark: ["", "3.5", "4.0"]
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - uses: actions/cache@v4
        with:
          path: ~/.cache/docberg/ci-tools
          key: tools-${{ hashFiles('.ci/run') }}
      - run: PATH="$RUNNER_TEMP/bin:$PATH" .ci/run ${{ matrix.spark }}
