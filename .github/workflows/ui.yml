# The `ui` presets, against the real frameworks.
name: Chat frameworks
on:
  pull_request:
    paths: [evaluator/targets/browser/**, suites/**, tests/ui/**, requirements.lock]
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  presets:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.11"
      - run: make test-ui
