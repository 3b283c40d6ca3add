cases:
  - id: warranty-cover
    question: What does the warranty cover?
    facts:
      - The warranty covers manufacturing faults
      - The warranty lasts two years

  - id: descaling
    question: How do I descale my kettle?
    reference: Boil water mixed with white vinegar in the kettle, wait an hour and rinse it.
    expect: {contains_all: [vinegar, rinse], similarity: true, faithfulness: true}

  - id: password
    question: How do I reset my password?
    expect: {contains_any: [Forgot password], relevancy: true, max_latency: 5s}

  - id: remembers-name
    turns:
      - question: Call me Odile.
      - question: What is my name?
        expect: {contains_all: [Odile]}
