Feature: Visitors

  @returns
  Scenario: A visitor asks about returns
    When I ask "How long do I have to return a product?"
    Then the response should mention "30 days"
    And the response should have at least 1 source
    And the response should suggest at least 2 follow-ups

  Scenario: The page keeps the conversation
    When I say "Call me Odile."
    And I continue with "What is my name?"
    Then the response should be "Your name is Odile."
