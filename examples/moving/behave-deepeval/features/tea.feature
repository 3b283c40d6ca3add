Feature: Advice on tea

  Background:
    Given the tea guide chatbot is initialized

  Scenario: Brewing green tea
    Given the chatbot has the following context
      """
      Sencha is brewed at 75 degrees for one minute.
      """
    When I ask "How do I brew sencha?"
    Then the response should mention all of "75, minute"
    And the response should be evaluated with correctness score of at least 0.7
    And the response should be evaluated with answer relevancy score of at least 0.7
    And the response should be evaluated with faithfulness score of at least 0.7
    And the response should be evaluated with hallucination score of at least 0.5

  Scenario: A conversation keeps its subject
    Given a new conversation is started
    When I say "I have just bought some sencha."
    And I continue with "How hot should the water be?"
    Then the response should mention one of "sencha, green tea"
    And the response should contain a question
    And the response should be at least 40 characters
    And the response should be evaluated with coherence score of at least 0.7
