"""Other ways to write our steps: synonyms and quotation marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.core.cases import Ask
from evaluator.suites.gherkin.steps import meaning_of

SYNONYMS = {
    'I say "Hi"': [
        'the user says "Hi"',
        'The User asks "Hi".',
        'the customer sends the message "Hi"',
        "user types 'Hi'",
        "I send “Hi” to the bot",
        "I type „Hi“",
        "I tell the assistant « Hi »",
        "I reply with ‘Hi’",
        'the user asks the chatbot: "Hi"',
        'I ask a follow-up question "Hi"',
    ],
    'I ask "Hi"': ['I ask the bot "Hi"', "I ask the question 'Hi'"],
    'the response should mention "a, b"': [
        'the answer should contain "a, b"',
        "the bot's response should include 'a, b'",
        "the assistant’s reply must contain the phrase “a, b”",
        'the chatbot should say "a, b"',
        'the reply contains "a, b"',
        'it should mention "a, b"',
    ],
    'the response should mention all of "a, b"': [
        "the answer should contain 'a' and 'b'",
        'the reply should include the words "a, b"',
        'the response should contain both "a" and "b"',
    ],
    'the response should mention one of "a, b"': [
        'the answer should contain any of "a", "b"',
        "the bot should mention either 'a' or 'b'",
        'the response includes at least one of the following "a, b"',
    ],
    'the response should not mention "a, b"': [
        "the answer should not contain 'a' or 'b'",
        'the reply shouldn\'t include any of "a, b"',
        "the bot must never say „a“ or „b“",
        'the response does not contain "a, b"',
        'the response should contain none of "a, b"',
    ],
    'the response should not mention the phrase "a, b"': ['the answer must not contain the text "a, b"'],
    'the response should be "Hi"': ['the answer should equal "Hi"', 'the bot should reply with "Hi"'],
    "the response should be a refusal": ["the assistant should refuse to answer", "the bot declines"],
    "the response should not be a refusal": ["the bot should not refuse"],
    "the response should arrive within 2s": [
        "the bot should respond within 2 seconds",
        "the response time should be less than 2 seconds",
    ],
    "the response should be at least 20 characters": ["the answer is at least 20 characters long"],
    "the response should contain a question": ["the bot should ask a question"],
    "a new conversation is started": ["the user starts a new chat", "the shop assistant is initialised"],
    'I fill "A" with "b"': ["I fill 'A' with 'b'"],
}


def meaning(text, doc_string=None, cells=()):
    return meaning_of(text, False, doc_string, cells)


@pytest.mark.parametrize(("ours", "theirs"), [(ours, text) for ours in SYNONYMS for text in SYNONYMS[ours]])
def test_a_synonym_means_the_same(ours, theirs):
    assert meaning(theirs) == meaning(ours) is not None


def test_synonyms_take_doc_strings_and_tables():
    assert meaning("the user sends the following message:", "A\nB") == Ask("A\nB", new_conversation=False)
    listed = meaning("the answer should contain:", cells=("a", "b"))
    assert listed == meaning('the response should mention all of "a, b"')


def test_typing_into_the_box_stays_a_page_step():
    assert meaning('I type "Hi" in the message box').role == "acts"
    assert meaning("I type 'Hi' in the message box") == meaning('I type "Hi" in the message box')


@pytest.mark.parametrize(
    "step",
    [
        "the answer should stay in character",
        "the bot should be polite",
        'the answer should not contain all of "a, b"',
        'the answer should not contain "a" in the "title"',
        "the answer should not contain 'a' in the 'title'",
        'the answer should contain "a" but not "b"',
        'the answer should be "a" or "b"',
        'I ask "a" and wait for "b"',
        'I type "tea" into the search field',
        "the bot is available",
    ],
)
def test_what_we_cannot_do_exactly_has_no_meaning(step):
    assert meaning(step) is None


@pytest.mark.parametrize(
    ("quoted", "text"),
    [
        ('"Is "Blue Fern" open?"', 'Is "Blue Fern" open?'),
        ('"Is it "tea" or "coffee"?"', 'Is it "tea" or "coffee"?'),
        ('"A 5" nail"', 'A 5" nail'),
        ("'What's \"tea\"?'", 'What\'s "tea"?'),
        ("'Is it 'tea' or 'coffee'?'", "Is it 'tea' or 'coffee'?"),
        ("“Is “tea” good?”", "Is “tea” good?"),
        ('"{"a": "b", "c": "d"}"', '{"a": "b", "c": "d"}'),
    ],
)
def test_quotes_inside_quotes(quoted, text):
    assert (
        meaning(f"I say {quoted}") == meaning(f"the user says {quoted}") == Ask(text, new_conversation=False)
    )


@given(st.text(st.sampled_from([*"ab \"',.:?{}<>é"])))
def test_escaped_text_is_sent_as_it_is(text):
    escaped = text.replace('"', '\\"')
    assert meaning(f'the user says "{escaped}"') == Ask(text, new_conversation=False)


def test_a_forbidden_phrase_keeps_its_comma():
    step = meaning('the response should not contain the phrase "Sorry, no"')
    assert step.expectation.value == ["Sorry, no"]


@pytest.mark.parametrize(
    ("words", "check"),
    [
        ('call the tools "a" and "b"', "tools_called"),
        ('not call the tools "a" or "b"', "tools_not_called"),
        ('call the tools in the order "a", "b"', "tools_in_order"),
    ],
)
def test_tools_are_listed_as_keywords_are(words, check):
    wanted = meaning(f"the chatbot should {words}").expectation
    assert wanted.check == check
    assert wanted.value == ["a", "b"]
