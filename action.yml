name: md-gate
description: Finds the values that break a program's Markdown output.

inputs:
  package:
    description: The wheel to install. md-gate is in no registry yet, so there is no default.
    required: true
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
        pipx run --spec "${PACKAGE:?name the wheel of md-gate}" md-gate check --allow-exec --config "$CONFIG" \
          --format github --format markdown --output "$GITHUB_STEP_SUMMARY"
