# Evaluate a bot that runs as a service container. The spec's url is ${BOT_URL}/…
name: Chatbot
on:
  pull_request:
  push:
    branches: [main]
permissions: {}
jobs:
  evaluate:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      actions: read # the baseline
      pull-requests: write # the comment
    services:
      bot:
        image: ghcr.io/OWNER/bot:1.0 # or the image that an earlier job built from this commit
        options: --health-cmd "curl --fail http://localhost:8000/" --health-interval 2s --health-retries 30
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: OWNER/chatbot-evaluator@v0 # zizmor: ignore[unpinned-uses]
        env:
          BOT_URL: http://bot:8000 # the service's name and the container's port
