name: Test
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.11"
      - run: make test

  example:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read
      pull-requests: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Start the example bot
        run: |
          python3 examples/bot/server.py --host 0.0.0.0 &
          curl --silent --output /dev/null --retry 10 --retry-connrefused http://localhost:8000/
      - uses: ./ # zizmor: ignore[self-repository] actionlint does not know the newer syntax
        with:
          spec: examples/chatbot-eval.yml
