name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Python 2.7, the reference for Python 2 projects
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/python2" \
            --override-channels --channel conda-forge python=2.7
          mkdir "$RUNNER_TEMP/bin"
          ln -s "$RUNNER_TEMP/python2/bin/python2.7" "$RUNNER_TEMP/bin/"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      # 3.9 runs the old Chainers; the last one listed runs chainercompat and Chainer 7.8.1.
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.9
            3.13
      - run: .ci/run

  # The comparisons with old Chainers run on Linux. Here: the example, and the work on files.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python dev.py example
      - run: python -m pip install --editable . pytest
      - run: python -m pytest tests/pipeline/test_any_system.py tests/stack/test_dependencies.py
