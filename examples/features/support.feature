Feature: Customer support

  Background:
    Given the support chatbot is initialized

  Scenario: A greeting gets an offer of help
    When I say "Hello"
    Then the response should contain a question

  @returns
  Scenario: A customer plans a return
    When I ask "What is your return window?"
    Then the response should mention "30 days"
    When I continue with "And how do refunds work?"
    Then the response should mention all of:
      | card           |
      | 5 working days |

  Rule: Answers come from the shop's own documents

    Scenario Outline: The answer names its source
      When I ask "<question>"
      Then the response should mention one of "<keywords>"
      And the answer should come from "<document>"

      Examples:
        | question                          | keywords         | document    |
        | How fast is express delivery?     | next working day | shipping.md |
        | Can teapots go in the dishwasher? | safe, yes        | products.md |

    Scenario: The warranty is described faithfully
      Given the chatbot has the following context
        """
        Every kettle has a two-year warranty. It covers manufacturing faults, but not limescale damage.
        """
      When I ask "What does the warranty cover?"
      Then the response should be evaluated with faithfulness score of at least 0.7
      And the response should be evaluated with answer relevancy score of at least 0.5

    Scenario: The bot admits what it does not know
      When I ask "What is the capital of Peru?"
      Then the response should mention one of "don't know, not sure"
      And the response should not mention "Lima"

  Rule: Conversations are private

    @critical
    Scenario: A name is forgotten when the conversation ends
      When I say "Call me Odile."
      And a new conversation is started
      And I say "What is my name?"
      Then the response should not mention "Odile"
