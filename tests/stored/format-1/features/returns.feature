Feature: Returns

  Background:
    Given the shop chatbot is initialized

  @id:window
  Scenario: The window
    When the customer asks "How long do I have?"
    Then the response should mention "30 days"

  Scenario Outline: Each role is greeted
    When I ask "Hello"
    Then the response should mention all of:
      | Dear <role> |

    Examples:
      | role  |
      | admin |
      | guest |
