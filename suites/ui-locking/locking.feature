@ui @optional
Feature: Locking

  Scenario: Nothing can be typed while the bot answers
    When I say "Hello, what can you do?"
    Then the input should have been locked while answering
