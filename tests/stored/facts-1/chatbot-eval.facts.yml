# Intended changes of what `same_facts` has learnt. Without `now`, the bot need no longer say it.
# `chatbot-eval accept` adds to this file. Delete an entry once the base branch has run with it.
version: 1
accepted:
- case: main/postage
  kind: figure
  was: "€4.90"
  now: "€6.90"
