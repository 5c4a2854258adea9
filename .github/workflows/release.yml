# Builds the program for Linux, macOS and Windows when a tag such as v0.2.0 is pushed, and drafts a release.
# This workflow has been linted, but NEVER RUN. Watch its first run, and try each file before publishing the draft.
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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A fixed Linux and not the latest, since a program needs the C library of its builder or a later one.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, ending: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: tictactoe${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - run: cargo test --locked
      - run: cargo build --locked --release --target "$TARGET"
      - name: Pack
        run: |
          name="tictactoe-$GITHUB_REF_NAME-$TARGET"
          mkdir -p "$name/assets" packed
          cp assets/*.svg "$name/assets"
          cp -r "target/$TARGET/release/$PROGRAM" README.md CHANGELOG.md LICENSE docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$name.zip" "$name"
          else
            tar -czf "packed/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: packed/*

  promises:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: .ci/promises

  draft:
    needs: [build, promises]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum tictactoe-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag tictactoe-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
