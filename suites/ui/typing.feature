@ui @optional
Feature: Typing

  Scenario: The page opens with an empty box
    Given the chat page is open
    Then the message box should be empty

  Scenario: Enter sends
    When I type "Hello, what can you do?" in the message box
    And I press Enter
    Then the message box should be empty

  Scenario: The button sends
    When I type "Hello, what can you do?" in the message box
    And I click the send button
    Then the message box should be empty

  Scenario: Shift and Enter start a new line
    When I type "Hello," in the message box
    And I press Shift+Enter
    And I type "what can you do?" in the message box
    Then the message box should have 2 lines

  Scenario: An empty message is not sent
    Then an empty message should not be sent

  Scenario: Special characters get an answer
    When I say "Is 1 < 2 & “café” = 咖啡? 🙂 {x} 100% \ 'y'"
    Then the message box should be empty

  Scenario: A long message gets an answer
    When I say:
      """
      Hello. This message is long, so that it shows how the page and the bot cope with a visitor who has much to say.
      It runs over several lines, and none of them asks anything yet. The first one was a greeting, the second one
      described the message itself, and this one goes on in the same way, as people do when they explain their case
      before they come to the point. They mention what they have tried, whom they have asked and what they were told.
      They add a detail that they had forgotten, correct a date, and apologise for the length of it all. Then they
      say that they have looked through the help pages twice without finding anything that fits, that a colleague
      had the same trouble last month, and that it is not urgent, although they would like to know by tomorrow.
      At last comes the question: what can you help me with?
      """
    Then the message box should be empty

  Scenario: A second message gets an answer of its own
    When I say "Hello, what can you do?"
    And I continue with "Thank you. What else?"
    Then the message box should be empty
