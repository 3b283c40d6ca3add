"""The parts of local scoring that need no model. The examples are model-labelled."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator.checks.local.citations import citations, cited_claims
from evaluator.checks.local.claims import claims
from evaluator.core.cases import Reply
from evaluator.text.comparison import find_conflict, missing_quantities
from evaluator.text.quantities import quantities
from evaluator.text.sentences import CHUNK, sentences
from evaluator.text.words import is_foreign

SOURCES = (
    {
        "id": "doc1",
        "link": "https://shop.example/returns_policy",
        "content": "See https://shop.example/form.",
    },
    {"id": "doc2", "metadata": {"source": "https://shop.example/tea_(drink)"}, "blurb": "Tea is a drink."},
)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1 week", "seven days"),
        ("a fortnight", "14 days"),
        ("one month", "30 days"),
        ("a two-year warranty", "24 months"),
        ("half an hour", "30 min"),
        ("one and a half litres", "1500ml"),
        ("2 kg", "4.4 lb"),
        ("about $2.2 billion", "$2.18 billion"),
        ("100°C", "212 degrees Fahrenheit"),
        ("€4.90", "4,90 euros"),
        ("£25", "twenty-five pounds"),
        ("$1,500", "one thousand five hundred dollars"),
        ("$2m", "USD 2 million"),
        ("50 cents", "$0.50"),
        ("15%", "fifteen per cent"),
        ("3-5 business days", "three to five working days"),
        ("$12 a month", "$12/month"),
        ("5 p.m.", "17:00"),
        ("noon", "12pm"),
        ("9-5pm", "9 to 17:00"),
        ("Mon-Fri", "weekdays"),
        ("Saturday and Sunday", "at weekends"),
        ("2026-03-31", "March 31st, 2026"),
        ("31/03/2026", "the 31st of March 2026"),
        ("0800 123 456", "0800-123-456"),
        ("https://www.shop.example/help/", "www.shop.example/help"),
    ],
)
def test_a_figure_is_the_same_however_it_is_written(one, other):
    assert quantities(one)
    assert (missing_quantities(one, other), missing_quantities(other, one)) == ([], [])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("30 days", "130 days"),
        ("48 hours", "49 hours"),
        ("2 days", "49 hours"),
        ("2 weeks", "2 months"),
        ("5 working days", "5 calendar days"),
        ("2 kg", "2 lb"),
        ("$5", "€5"),
        ("1.5 l", "15 l"),
        ("5 GB", "5 MB"),
        ("-5°C", "5°C"),
        ("9 am", "9 pm"),
        ("Monday to Saturday", "Monday to Friday"),
        ("3 May 2021", "3 March 2021"),
        ("in 2019", "on 3 March 2021"),
        ("per month", "annually"),
        ("version 1.2.3", "version 1.2.4"),
        ("five devices", "3 devices"),
        ("help@shop.example", "sales@shop.example"),
    ],
)
def test_other_figures_clash(one, other):
    found = find_conflict(one, other)
    assert found.wanted.spelling in one
    assert found.actual.spelling in other


@pytest.mark.parametrize("text", ["You may march on.", "May I help?", "The one we sat on.", "Wait a second."])
def test_words_that_look_like_figures_need_not_be_repeated(text):
    assert [quantity for quantity in quantities(text) if quantity.is_definite] == []


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Hi there! Great question. It costs €4.90. Anything else? I hope this helps!", ["It costs €4.90."]),
        ("Thanks for asking, it takes a week.", ["Thanks for asking, it takes a week."]),
        ("Sorry for the 14 days that it takes.", ["Sorry for the 14 days that it takes."]),
        ("It takes a week, would you like a label?", ["It takes a week"]),
        ("I'm not sure, but it takes a week.", ["it takes a week."]),
        ("I don't know. Let me know if you need more help.", []),
        ("No. Dr. Lee is in on Jan. 5, e.g. at noon.", ["Dr. Lee is in on Jan. 5, e.g. at noon."]),
        ("No.", ["No."]),
        ("# Returns\n***\nThey are free.\n---", ["They are free."]),
        ("We do not take:\n- **cash**\n- cheques", ["We do not take: cash", "We do not take: cheques"]),
        ("| Plan | Price |\n| --- | --- |\n| Pro | $12 a month |", ["Plan; Price: Pro; $12 a month"]),
        ("Run it once.\n```sh\nmake all\n```", ["Run it once."]),
        ("It is free.[1] It is fast [2], [3].\n\nSources:\n[1] Returns", ["It is free.", "It is fast."]),
    ],
)
def test_claims(answer, expected):
    assert claims(answer) == expected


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
    assert [(one.claim, one.citations[0].marker) for one in cited] == expected


@pytest.mark.parametrize(
    "text",
    [
        "Sie können den Wasserkocher innerhalb von 30 Tagen zurückgeben.",
        "Vous avez 30 jours pour retourner la bouilloire.",
        "Tienes 30 días para devolver el hervidor.",
        "Puoi restituire il bollitore entro 30 giorni.",
        "Чайник можно вернуть в течение 30 дней.",
        "您可以在30天内退货。",
    ],
)
def test_other_languages_are_noticed(text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "30 days",
        "No.",
        "São Paulo, Brasil",
        "Ludwig van der Rohe",
        "Charles de la Tour",
        "It is called 東京タワー in Japanese.",
        "Crème brûlée is on the menu.",
        "5 μm",
        "du -h | sort && ls -la",
        "```\nder = die(das, und)\n```",
    ],
)
def test_short_english_names_and_code_are_not(text):
    assert not is_foreign(text)


PIECES = (
    "[1] [^2]: 【3】 [a](b) ``` | - # . ? : , \n $ 1 2,5 1999 May one half a to Mon am kg no İ ² ٣ \ud83d \0"
)


@given(
    st.lists(st.sampled_from([*PIECES.split(" "), " ", " ", "\U000f0001"]) | st.text(max_size=3)).map("".join)
)
def test_any_text_can_be_read(text):
    assert all(len(sentence) <= CHUNK for sentence in sentences(text) + claims(text))
    assert all(0 <= quantity.start < quantity.end <= len(text) for quantity in quantities(text))
    assert all(one.citations for one in cited_claims(Reply(text, sources=SOURCES)))


def test_the_parent_process_imports_no_model_library():
    imports = "import sys, evaluator.checks.local.scorer, evaluator.checks.local.citations"
    code = f"{imports}; print({{'torch', 'numpy', 'transformers'}} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
