name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Every check, on Debian
    runs-on: ubuntu-latest
    container: rust:1.95-trixie
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run

  test:
    name: Test on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked --no-fail-fast

  package:
    name: Package for ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, os: ubuntu-latest }
          - { name: linux-arm64, os: ubuntu-24.04-arm }
          - { name: windows-x86_64, os: windows-latest, rustflags: -C target-feature=+crt-static }
          - { name: macos-arm64, os: macos-latest }
          - { name: macos-x86_64, os: macos-15-intel }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      NAME: plylab-${{ matrix.name }}
      # Windows then needs no Visual C++ runtime installed.
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: 2_28
          rust-toolchain: "1.95"
          # The archive's program is built in the same container, so it needs no newer C library.
          before-script-linux: cargo build --release --locked
      - name: Build the program that needs no Python
        if: runner.os != 'Linux'
        run: cargo +1.95 build --release --locked
      - name: Install the wheel, and run it outside the checkout
        run: python -m pip install pipx && .ci/try-wheel dist/*.whl
      - name: Test the installed module
        run: python -m pip install dist/*.whl --requirement tests/python/requirements.txt && python -m pytest
      - name: Put the program in an archive
        env:
          PROGRAM: target/release/plylab${{ runner.os == 'Windows' && '.exe' || '' }}
        run: |
          mkdir "$NAME" archive
          cp -R "$PROGRAM" README.md LICENSE* docs experiments heuristics "$NAME"
          if [[ $RUNNER_OS == Windows ]]; then
            python -m zipfile --create "archive/$NAME.zip" "$NAME"
          else
            tar -czf "archive/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: |
            dist/*.whl
            archive/*
          if-no-files-found: error
