name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest supported image, so that the program needs no newer C library.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, name: linux-x86_64 }
          - { os: macos-latest, target: aarch64-apple-darwin, name: macos-arm64 }
          - { os: macos-latest, target: x86_64-apple-darwin, name: macos-x86_64 }
          # The C runtime is linked statically, so that the program starts without the Visual C++ Redistributable.
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            name: windows-x86_64
            suffix: .exe
            rustflags: -C target-feature=+crt-static
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
      CHASELAB_SITE: ${{ vars.CHASELAB_SITE }}
      ARCHIVE_NAME: chaselab-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v7
      - uses: dtolnay/rust-toolchain@1.100.1
        with:
          targets: ${{ matrix.target }}
      - run: cargo build --locked --release --target ${{ matrix.target }}
      - name: Pack it with its manual
        run: |
          mkdir "$ARCHIVE_NAME" packed
          cp -R "target/${{ matrix.target }}/release/chaselab${{ matrix.suffix }}" README.md CHANGELOG.md LICENSE-* docs "$ARCHIVE_NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$ARCHIVE_NAME.zip" "$ARCHIVE_NAME"
          else
            tar czf "packed/$ARCHIVE_NAME.tar.gz" "$ARCHIVE_NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: packed

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: packed
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packed/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
