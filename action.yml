name: md-gate
description: Finds the values that break a program's Markdown output.

inputs:
  package:
    description: The pip requirement or the wheel to install.
    default: md-gate==0.1.0
  config:
    description: The config, whose commands are run.
    default: md-gate.toml

runs:
  using: composite
  steps:
    - shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
        CONFIG: ${{ inputs.config }}
      run: |
        pipx run --spec "$PACKAGE" md-gate check --allow-exec --config "$CONFIG" \
          --format github --format markdown --output "$GITHUB_STEP_SUMMARY"
