"""Which messages on a page are new, and their text with its links."""

import pytest

from evaluator.targets.browser.answer import ElementText, new_messages


@pytest.mark.parametrize(
    ("before", "now", "new"),
    [
        (["Same"], [("Same", None), ("Same", None)], ["Same"]),
        (["Hello"], [("One", None), ("Two", None)], ["One", "Two"]),
        (["We ship on Monday. 1 min"], [("We ship on Monday. 2 min", None), ("New", None)], ["New"]),
        (["Hi", "Old, 1 min"], [("Hi", "Hi"), ("Old, 2 min", "Old, 1 min")], []),
        (["Hi", ""], [("Hi", "Hi"), ("Filled", "")], ["Filled"]),
    ],
)
def test_which_messages_are_new(before, now, new):
    assert [message.text for message in new_messages(before, [ElementText(*pair) for pair in now])] == new


def test_a_link_goes_where_it_stands_although_its_text_came_before():
    assert ElementText("14 days 1.", links=[["1", "/a", 1]]).markdown == "14 days [1](/a)."
