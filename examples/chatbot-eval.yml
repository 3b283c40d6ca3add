version: 1
name: Kettle shop support bot

target:
  url: ${BOT_URL:-http://127.0.0.1:8000}/chat
  body: {message: "{{message}}", session: "{{session_id}}"}
  reply:
    text: $.answer
    sources: $.sources[*]
    follow_ups: $.follow_ups[*]

suites:
  - name: conversations
    gherkin: features/

  - name: faq
    fixtures: faq.csv
    expect: {min_sources: 1}
    thresholds: {correctness: 0.9}

  - name: streaming
    fixtures: streaming.yml
    target:
      url: ${BOT_URL:-http://127.0.0.1:8000}/chat/stream
      stream: sse
      body: {message: "{{message}}", session: "{{session_id}}"}
      reply:
        text: $.delta
        sources: $.sources[*]

  - name: chat-page
    gherkin: [ui/]  # add builtin:ui to test the page's controls too
    browser:
      url: ${BOT_URL:-http://127.0.0.1:8000}/
      selectors:
        input: "#message"
        send: "#send"
        message: .assistant
        busy: "#typing"
        error: .error
        sources: .source
        follow_ups: .follow-up
        starters: .starter
        clear: "#clear"
        copy: .copy
        like: .like
        dislike: .dislike
        feedback_dialog: dialog
        feedback_submit: "#submit-feedback"
        feedback_done: .thanks
        fact_check: .fact-check
        fact_check_button: .check-facts

thresholds:
  pass_rate: 0.9
  latency_p95: {max: 5s}

regression: fail
