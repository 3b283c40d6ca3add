version: 1
name: Stored bot
plugins: [bot.py]

target:
  python: bot.py:answer

judge:
  url: ${JUDGE_URL}/v1
  model: stand-in
  api_key: ${JUDGE_KEY:-stored-judge-key}
  prices: {input: 0.15, output: 0.6}

steps:
  'the customer asks "{text}"': 'I say "{text}"'

suites:
  - name: scenarios
    gherkin: features/
  - name: cases
    fixtures: cases.yml
    expect: {not_contains: [voucher]}
  - name: questions
    fixtures: questions.csv
    fields: {role: guest}
    thresholds: {correctness: 0.5}
  - builtin:smoke
  - name: page
    fixtures: page.yml
    browser:
      url: ${PAGE_URL}
      selectors: {input: "#message", send: "#send", message: .assistant, busy: "#typing"}

thresholds:
  latency_p95: {max: 30s}
regression: fail
run: {concurrency: 4, retries: 0, max_errors: 1, timeout: 30s}
report: {title: Stored report, color: "#1f6feb"}
