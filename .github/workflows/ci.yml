name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    env:
      CARGO_TARGET_DIR: ${{ github.workspace }}/target
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@1.100.1
        with:
          components: clippy, rustfmt
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: Swatinem/rust-cache@v2
      - name: Lint and test, the window too
        if: runner.os == 'Linux'
        env:
          # Ubuntu's `chromium` is a snap, which cannot open the tests' temporary files.
          CHROMIUM: /usr/bin/google-chrome
        run: |
          npm install --global binaryen@121
          GOBIN="$HOME/.cargo/bin" go install github.com/rhysd/actionlint/cmd/actionlint@latest
          bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: cargo test --locked
