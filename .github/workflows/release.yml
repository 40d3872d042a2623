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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.12"
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 22
          package-manager-cache: false
      - run: rustup update stable --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo xtask dist
      - run: cargo xtask packages dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: dist-${{ matrix.os }}
          path: dist

  # One npm package with every platform's binary, so that one lock file serves a whole team.
  join:
    needs: dist
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: dist-*
          path: built
      - run: cargo xtask dist --join built/*
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: packages
          path: dist

  action:
    needs: dist
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: dist-ubuntu-24.04
          path: dist
      - id: project
        run: |
          echo "wheel=$(echo "$PWD"/dist/md_gate-*.whl)" >>"$GITHUB_OUTPUT"
          python3 -m zipfile --extract dist/md_safe-*.whl library
          echo '{"title": "Crash"}' >sample.json
          cat >report.py <<'END'
          import json, sys, md_safe
          for line in sys.stdin:
              table = md_safe.Escaper("github").table(["title"], [json.loads(line)])
              print(json.dumps({"markdown": table}), flush=True)
          END
          cat >md-gate.toml <<'END'
          [[command]]
          name = "report"
          run = ["python3", "report.py"]
          mode = "lines"
          samples = ["sample.json"]
          END
      # actionlint 1.7.12 refuses `$/`, and checks this form's inputs.
      - uses: ./ # zizmor: ignore[self-repository]
        env:
          PYTHONPATH: library
        with:
          package: ${{ steps.project.outputs.wheel }}
