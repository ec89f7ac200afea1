name: Binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Ubuntu, since a program needs a C library as new as the one it was built with.
          - { runner: ubuntu-22.04, platform: linux-x86_64, program: plywire }
          - { runner: windows-2025, platform: windows-x86_64, program: plywire.exe }
          - { runner: macos-15, platform: macos-arm64, program: plywire }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - run: cargo build --locked --release --bin plywire
      - name: Pack the program, and run it outside the checkout
        run: |
          mkdir "$RUNNER_TEMP/plywire"
          cp target/release/${{ matrix.program }} README.md LICENSE "$RUNNER_TEMP/plywire"
          (cd "$RUNNER_TEMP" && plywire/${{ matrix.program }} bench)
          # An artifact loses the permission to run, and an archive keeps it.
          (cd "$RUNNER_TEMP" && tar -cz -f - plywire) > plywire-${{ matrix.platform }}.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: plywire-${{ matrix.platform }}
          path: plywire-${{ matrix.platform }}.tar.gz
          if-no-files-found: error
