# Evaluate the live bot every night, and keep an issue open while it is worse than it was.
name: Chatbot drift
on:
  schedule:
    - cron: "37 3 * * *" # runs on the hour are dropped most often
  workflow_dispatch:
permissions: {}
concurrency: chatbot-drift
jobs:
  evaluate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # earlier runs
      issues: write # the drift issue
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: OWNER/chatbot-evaluator@v0 # zizmor: ignore[unpinned-uses]
        with:
          artifact-name: chatbot-drift # keeps this history apart from that of pushes
          drift-issue: true
        env:
          BOT_URL: ${{ vars.LIVE_BOT_URL }}
          BOT_TOKEN: ${{ secrets.BOT_TOKEN }}
