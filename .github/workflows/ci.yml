name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install 1.95 --profile minimal -c clippy -c rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: conformance/wpt/checkout "$RUNNER_TEMP/wpt"
      - run: .ci/run
        env:
          WPT_DIR: ${{ runner.temp }}/wpt

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --workspace --locked
        env:
          # aws-lc otherwise needs NASM on Windows.
          AWS_LC_SYS_PREBUILT_NASM: "1"

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: docker build --tag unbrowser .
      - run: docker run --rm unbrowser --version
      - name: Check its size, and HTTPS without root
        run: |
          docker cp "$(docker create unbrowser):/unbrowser" "$RUNNER_TEMP/unbrowser"
          sudo python3 conformance/interfaces/image.py "$RUNNER_TEMP/unbrowser" --dist
