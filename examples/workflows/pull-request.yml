# Start the pull request's bot on the runner, and evaluate it. The spec's url is http://localhost:8000/…
name: Chatbot
on:
  pull_request:
  merge_group:
  push:
    branches: [main] # makes the baseline
permissions: {}
concurrency:
  group: chatbot-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true
jobs:
  evaluate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # the baseline
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Start the bot
        # On 0.0.0.0, because the Action's container cannot reach the runner's 127.0.0.1.
        run: |
          ./start-bot --host 0.0.0.0 --port 8000 &
          curl --silent --output /dev/null --retry 60 --retry-delay 1 --retry-connrefused http://localhost:8000/
      - uses: OWNER/chatbot-evaluator@v0 # zizmor: ignore[unpinned-uses]
