# `collect` sends what the benchmark's collector sent. Add `model: "{{model}}"` if your API can switch models.
name: Help desk

target:
  url: ${BOT_URL:-http://127.0.0.1:8000}/ask
  body: {query: "{{message}}", role: "{{role}}"}
  reply: {text: $.result}
