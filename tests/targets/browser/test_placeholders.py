"""Which texts on a page are not an answer yet."""

from evaluator.targets.browser.placeholders import ends_in_placeholder, promises_answer, repeats


def test_which_texts_are_placeholders():
    placeholders = [
        *("...", "● ● ●", "Thinking…", "Typing", "Anna is typing...", "Einen Moment…", "Einen Moment bitte."),
        *("Thinking… 12s", "Thinking (3 seconds)", "Searching the knowledge base…", "Please wait", "思考中…"),
        "Kettle bot\nLoading…",
    ]
    answers = [
        *("Well…", "It depends...", "30 days…", "42", "5 seconds", "👍", "Nothing…", "Shipping is free…"),
        *(
            "Processing takes 3 days…",
            "Your order is processing",
            "Please wait 30 seconds.",
            "Thinking of you",
        ),
        *("Processing", "It is free.\n…", "One moment, it is 30 days."),
    ]
    assert [text for text in placeholders + answers if ends_in_placeholder(text)] == placeholders


def test_the_visitors_message_is_known_with_a_name_and_a_time():
    texts = ["Any news?", "You: Any news?\n10:42 PM", "You said Any news?", "News"]
    assert [repeats(text, "Any news?") for text in texts] == [True, True, False, False]


def test_a_bot_that_says_it_is_at_work_has_promised_more():
    assert promises_answer(
        "Thanks for your question! I am searching our help pages, this may take a moment..."
    )
    assert not promises_answer("I am looking forward to your order.")
