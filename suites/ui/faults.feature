@ui @optional @faults
Feature: Faults

  Scenario Outline: The page shows an error and recovers
    When I say "Hello, what can you do?" and <fault>
    Then the page should show an error
    When I say "Are you there?"
    Then the page should show no error

    Examples:
      | fault                  |
      | the connection drops   |
      | the server answers 500 |
      | the reply is malformed |
      | the reply is empty     |
