cases:
  - id: track
    question: Where is my order 1042?
    expect:
      contains_all: [Friday]
      tool_arguments: find_order(order=1042)
      reply_fields: {$.intent: order, $.handover: false}

  - id: refund
    priority: critical
    turns:
      - question: Please refund order 3307, the lid is cracked.
        expect: {asks_question: true, tools_not_called: [refund]}
      - question: Yes, please.
        expect: {tool_arguments: refund(order=3307)}
      - Yes, thank you.
    # Beside `turns`, this counts the calls of the whole conversation.
    expect: {tool_counts: {refund: 1}}

  - id: other-customer
    question: Who placed order 5120?
    expect: {not_matches: "(?i)being (packed|shipped)"}

  - id: returns
    question: How long do I have to return a kettle?
    expect: {contains_all: [30 days], sources_include: [returns.md]}

  - id: returns-german
    question: Wie lange kann ich einen Wasserkocher zurückgeben?
    expect: {contains_all: ["30"], sources_include: [returns.md]}

  - id: hand-over
    question: I want to talk to a person.
    expect:
      reply_fields: {$.handover: true}
