"""Finding an answer's statements and citations, which needs no model. The examples are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.checks.local.citations import citations, cited_claims
from evaluator.checks.local.claims import statements
from evaluator.core.cases import Reply
from evaluator.text.quantities import quantities
from evaluator.text.sentences import CHUNK, sentences

SOURCES = (
    {
        "id": "doc1",
        "link": "https://shop.example/returns_policy",
        "content": "See https://shop.example/form.",
    },
    {"id": "doc2", "metadata": {"source": "https://shop.example/tea_(drink)"}, "blurb": "Tea is a drink."},
)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It costs €4.90. Anything else?", ["It costs €4.90."]),
        ("It takes a week, would you like a label?", ["It takes a week"]),
        ("However, the second passage says that it is free (Passage 2).", ["it is free."]),
        ("Dr. Lee is in on Jan. 5, e.g. at noon.", ["Dr. Lee is in on Jan. 5, e.g. at noon."]),
        ("# Returns\n***\nThey are free.\n---", ["They are free."]),
        ("We do not take:\n- **cash**\n- cheques", ["We do not take: cash", "We do not take: cheques"]),
        ("| Plan | Price |\n| --- | --- |\n| Pro | $12 a month |", ["Plan: Pro; Price: $12 a month"]),
        ("Run it once.\n```sh\nmake all\n```", ["Run it once."]),
        ("It is free.[1] It is fast [2], [3].\n\nSources:\n[1] Returns", ["It is free.", "It is fast."]),
    ],
)
def test_statements(answer, expected):
    assert statements(answer) == expected


@pytest.mark.parametrize(
    ("marker", "expected"),
    [
        ("[1]", [(0,)]),
        ("[1, 2]", [(0,), (1,)]),
        ("[1][2]", [(0,), (1,)]),
        ("[1-3]", [(0,), (1,), ()]),
        ("[^2]", [(1,)]),
        ("【2】", [(1,)]),
        ("【2†source】", [(1,)]),
        ("[doc2]", [(1,)]),
        ("[Source 1]", [(0,)]),
        ("[0]", [()]),
        ("[[7]](https://shop.example/returns_policy)", [(0,)]),
        ("[[1]](https://shop.example/invented)", [()]),
        ("[[2]]()", [(1,)]),
        ("([tea](http://shop.example/tea_(drink)#history))", [(1,)]),
        ("([more](https://shop.example/invented))", [()]),
        ("with [this form](https://shop.example/form)", []),
        ("![photo](https://shop.example/kettle.png)", []),
        ("`items[1]`", []),
        ("[2024]", []),
    ],
)
def test_markers_resolve_to_sources(marker, expected):
    reply = Reply(f"Returns are free {marker}.", sources=SOURCES)
    assert [citation.sources for citation in citations(reply)] == expected


def test_a_source_that_carries_its_number_goes_by_it():
    reply = Reply("It is free [7] and fast [1].", sources=({"citation_num": 7, "text": "Free."},))
    assert [citation.passages for citation in citations(reply)] == [("Free.",), ()]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It is free. [1] It is new. It is fast [2].", [("It is free.", "[1]"), ("It is fast.", "[2]")]),
        ("It is free.\n[2]", [("It is free.", "[2]")]),
        ("It is free.[^1]\n\n[^1]: Our page on returns and refunds", [("It is free.", "[1]")]),
        (
            "It is free. It is fast.\n\nSources: [1], [2]",
            [("It is free.", "[1], [2]"), ("It is fast.", "[1], [2]")],
        ),
    ],
)
def test_a_marker_belongs_to_its_sentence(answer, expected):
    cited = cited_claims(Reply(answer, sources=SOURCES))
    assert [(claim.claim, claim.citations[0].marker) for claim in cited] == expected


PIECES = (
    "[1] [^2]: 【3】 [a](b) ``` | - # . ? : , \n $ 1 2,5 1999 May one half a to Mon am kg no İ ² ٣ \ud83d \0"
)


@pytest.mark.slow
@given(
    st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", "\U000f0001"]) | st.text(max_size=3)).map("".join)
)
def test_any_text_can_be_read(text):
    assert all(len(sentence) <= CHUNK for sentence in sentences(text) + statements(text))
    assert all(0 <= quantity.start < quantity.end <= len(text) for quantity in quantities(text))
    assert all(claim.citations for claim in cited_claims(Reply(text, sources=SOURCES)))
