# Builds the packages for each platform, and tries them there. It publishes nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  dist:
    strategy:
      fail-fast: false
      matrix:
        # A binary needs the C library that built it, or a later one.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable --no-self-update
      - run: cargo xtask dist
      - run: cargo xtask packages dist
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist

  action:
    needs: dist
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: dist-ubuntu-22.04
          path: dist
      - id: project
        run: |
          echo "wheel=$(echo "$PWD"/dist/md_gate-*.whl)" >>"$GITHUB_OUTPUT"
          echo '{}' >sample.json
          printf '[[command]]\nname = "a"\nrun = ["echo", "a"]\nsamples = ["sample.json"]\n' >md-gate.toml
      - uses: ./
        with:
          package: ${{ steps.project.outputs.wheel }}
