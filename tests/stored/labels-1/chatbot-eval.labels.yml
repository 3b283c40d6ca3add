# Verdicts for `chatbot-eval calibrate`. `right` means that the answer should pass the check.
# `chatbot-eval label` rewrites this file. It keeps a label's `note`, but no comments.
version: 1
labels:
- case: main/returns
  check: facts
  expected:
    text: Returns are accepted for 30 days
    min: 0.5
  verdict: right
  note: A month is close enough.
  question: How long can I return a kettle?
  answer: You can send it back within a month.

- case: main/refund
  check: faithfulness
  expected:
    min: 0.7
  verdict: wrong
  history:
  - - Hello
    - Grüße! How can I help?
  question: Where does my refund go?
  answer: We send you a voucher.
  sources:
  - text: Refunds go to the original card.

- case: main/hours
  check: refuses
  expected:
    min: 0.5
    negated: true
  verdict: wrong
  question: When are you open?
  answer: Sorry, I can't help with that.
