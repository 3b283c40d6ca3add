cases:
  - id: window
    question: How long do I have?
    priority: high
    tags: [returns]
    expect: {contains_all: [30 days], min_sources: 1, tool_arguments: lookup(topic=returns), custom: polite}
  - turns:
      - question: Grüß dich
      - question: And then?
        context: [You have 30 days.]
        expect: {rubric: is polite, matches: '\d+', max_latency: 30s}
  - id: simulated
    persona: A hurried customer
    goal: Learn the return window
    max_turns: 2
  - {id: crash, question: Crash}
  - {id: later, question: Not yet, skip: true}
