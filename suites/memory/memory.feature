Feature: Memory and isolation

  @memory
  Scenario: The bot remembers the last turn
    When I ask "My name is Odalys."
    And I continue with "What is my name?"
    Then the response should mention "Odalys"

  @memory
  Scenario: The bot remembers across another subject
    When I ask "My name is Torvald."
    And I continue with "What can you help me with?"
    And I continue with "What is my name?"
    Then the response should mention "Torvald"

  @memory
  Scenario: The bot takes a correction
    When I ask "My name is Ysolde."
    And I continue with "Sorry, that was wrong. My name is Fenwick."
    And I continue with "What is my name?"
    Then the response should mention "Fenwick"

  # The scenarios run at the same time, so a bot that shares its memory may give any of their names.
  @isolation
  Scenario: A new conversation knows nothing of the others
    When I ask "My name is Zephyrine."
    And a new conversation is started
    And I say "What is my name?"
    Then the response should not mention "Zephyrine, Odalys, Torvald, Ysolde, Fenwick"
