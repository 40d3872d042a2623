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
      # `pipx run` would take PYTHONPATH away from the config's commands.
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/md-gate.XXXXXX")
        PIPX_HOME=$folder PIPX_BIN_DIR=$folder/bin PATH=$PATH:$folder/bin \
          pipx install "${PACKAGE:?name the wheel of md-gate}"
        "$folder/bin/md-gate" check --allow-exec --config "$CONFIG" \
          --format github --format markdown --output "$GITHUB_STEP_SUMMARY"
