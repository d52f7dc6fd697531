name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        rust: [stable]
        include:
          # The oldest that is supported, and two with cargo's older layout and its newer one.
          - { os: ubuntu-latest, rust: "1.93" }
          - { os: ubuntu-latest, rust: "1.96" }
          - { os: ubuntu-latest, rust: nightly }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ matrix.rust }} --profile minimal --component clippy,rustfmt
      - run: rustup default ${{ matrix.rust }}
      - run: cargo test --workspace --locked --no-fail-fast
