"""Which questions `questions` keeps."""

import pytest

from evaluator.datasets.questions.filters import DuplicateIndex, find_passage, stands_alone, supports

RETURNS = "You can return a kettle within 30 days of delivery. Teapots are not refundable."


@pytest.mark.parametrize(
    ("quotation", "passage"),
    [
        ("**Within 30 days**", "You can return a kettle within 30 days of delivery."),
        ("You can return a kettle within 14 days of delivery", RETURNS.split(" Tea")[0]),
        ("of delivery. Teapots are", RETURNS),
        ("Kettles have a warranty of 30 days.", ""),
        ("", ""),
    ],
)
def test_the_passage_is_the_docs_own_sentences(quotation, passage):
    assert find_passage(quotation, f"Hello. {RETURNS}\nGoodbye.") == passage


@pytest.mark.parametrize("sequel", ["1. Fill it.\n\n2. Boil it.", "```\nfill\n\nboil\n```", "a | b\n1 | 2"])
def test_a_passage_takes_in_what_its_colon_announces(sequel):
    assert find_passage("To descale", f"To descale:\n\n{sequel}\n\nGoodbye.") == f"To descale:\n\n{sequel}"


@pytest.mark.parametrize(
    ("question", "reference", "supported"),
    [
        ("How long do I have?", "30 days", True),
        ("How long do I have?", "Kettles can be returned within thirty days.", True),
        ("How long do I have?", "You can return a kettle within 14 days of delivery.", False),
        ("How long do I have?", "30 weeks", False),
        ("How do I return a kettle?", "You can return a kettle at any post office.", False),
        ("How do I return a kettle?", "How do I return a kettle?", False),
        ("How do I return a kettle?", "", False),
        ("Can I return a kettle?", "You can return a kettle.", True),
        ("Can I return a kettle?", "Yes.", True),
        ("Can I return a kettle?", "No.", False),
        ("Are teapots refundable?", "No.", True),
        ("Are teapots refundable?", "No, teapots are not refundable.", True),
        ("Are teapots refundable?", "Teapots are not refundable.", True),
        ("Are teapots refundable?", "Yes, teapots are refundable.", False),
    ],
)
def test_a_reference_needs_the_passages_support(question, reference, supported):
    assert supports(RETURNS, question, reference) == supported


def test_the_filters_read_a_script_without_spaces():
    passage = find_passage("水壶可以在三十天内退货", "欢迎。水壶可以在三十天内退货。运费很低。")
    assert passage == "水壶可以在三十天内退货。"
    assert [supports(passage, "多久可以退货？", answer) for answer in ("三十天内", "请联系客服")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("role", "question", "passage", "new"),
    [
        ("", "how long is THE warranty on kettles", "b", False),
        ("", "How long is the warranty on a new kettle?", "b", False),
        ("", "How long does a kettle's warranty last?", "a", False),
        ("", "How long is the warranty on a teapot?", "b", True),
        ("staff", "How long is the warranty on a kettle?", "a", True),
    ],
)
def test_near_duplicates(role, question, passage, new):
    index = DuplicateIndex()
    index.add("", "How long is the warranty on a kettle?", "2 years", "a")
    assert index.add(role, question, "It is 2 years.", passage) == new


def test_a_question_must_not_point_at_its_section():
    asked = ("What is this section about?", "According to the text, why?", "…", "Where is the text editor?")
    assert [*map(stands_alone, asked)] == [False, False, False, True]


def test_a_negation_in_one_row_of_a_table_does_not_deny_the_next():
    table = "message | Every message of the assistant, and none of the visitor's\nsend | The send button."
    assert supports(table, "What is it?", "The send button.")
