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

  Scenario: A visitor follows the page's own questions
    When I click the starter prompt "return a product"
    Then the page should show a fact-check score of at least 90%
    When I click the follow-up "refunds"
    Then the response should mention "5 working days"

  Scenario: Brief answers are asked for
    When I switch on "Brief answers"
    And I ask "How long is the warranty?"
    Then the request should have "brief" set to "true"

  Scenario: A visitor complains
    When I ask "How long is the warranty?"
    And I dislike the response
    And I submit the feedback with the comment "Too short"
    Then the request should have "comment" set to "Too short"
    And the request should have "positive" set to "false"
    And the feedback should be confirmed
