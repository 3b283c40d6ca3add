# `chatbot-eval init config.json` writes such a spec. The fixtures stay as they were.
name: Kettle shop support bot

suites:
  - name: questions
    fixtures: fixtures/
    browser:
      url: ${CHATBOT_BASE_URL:-http://127.0.0.1:8000}${CHATBOT_PATH:-/}
      # For the EEA's own page, `ui: eea` replaces these, which are the example bot's.
      selectors:
        input: "#message"
        send: "#send"
        message: .assistant
        busy: "#typing"
        sources: .source
        follow_ups: .follow-up
        like: .like
        dislike: .dislike
        feedback_dialog: dialog
        feedback_submit: "#submit-feedback"
        feedback_done: .thanks
        fact_check: .fact-check
        fact_check_button: .check-facts

run: {timeout: 60s}
