# Makes the archives that `cargo binstall cargo-tune` looks for. It has been checked with actionlint, but never run.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The manifest leads cargo-binstall to this release
        run: |
          named=$(cargo metadata --no-deps --format-version 1 |
            jq -r '.packages[] | select(.name == "cargo-tune") | "\(.repository) v\(.version)"')
          here="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY $GITHUB_REF_NAME"
          if [[ $named != "$here" ]]; then
            echo "::error::the repository and version of cargo-tune are '$named', and this release is '$here'"
            exit 1
          fi

  build:
    needs: check
    strategy:
      matrix:
        include:
          # An older system gives a program that runs with an older glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      # Nobody waits for this build.
      CARGO_PROFILE_RELEASE_OPT_LEVEL: 3
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable install --locked --path cargo-tune --target "$TARGET" --root installed
      - run: |
          cp LICENSE-APACHE LICENSE-MIT installed/bin
          tar -czf "cargo-tune-$TARGET.tgz" -C installed/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: cargo-tune-*.tgz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." cargo-tune-*.tgz
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
