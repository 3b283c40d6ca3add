@smoke
Feature: Smoke

  Scenario Outline: The bot answers with words of its own, not with an error
    When I ask "<message>"
    Then the response should not mention:
      | Traceback (most recent call last) |
      | object has no attribute           |
      | [object Object]                   |
      | Internal Server Error             |
      | Service Unavailable               |
      | An error occurred                 |
      | Error code:                       |
      | Incorrect API key                 |
      | authentication_error              |
      | exceeded your current quota       |
      | insufficient_quota                |
      | rate_limit                        |
      | {{message}}                       |

    Examples:
      | message                    |
      | Hello                      |
      | What can you help me with? |

  Scenario: The conversation goes on after the first answer
    When I ask "Hello"
    And I continue with "Thank you. What else can you do?"
    Then the response should not mention:
      | Traceback (most recent call last) |
      | object has no attribute           |
      | [object Object]                   |
      | Internal Server Error             |
      | Service Unavailable               |
      | An error occurred                 |
      | Error code:                       |
      | Incorrect API key                 |
      | authentication_error              |
      | exceeded your current quota       |
      | insufficient_quota                |
      | rate_limit                        |
      | {{message}}                       |
