"""Finding and comparing quantities. The examples are model-labelled."""

import pytest

from evaluator.text.comparison import find_conflict, missing_quantities
from evaluator.text.quantities import quantities


@pytest.mark.parametrize(
    ("text", "other"),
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
def test_a_quantity_is_the_same_however_it_is_written(text, other):
    assert quantities(text)
    assert missing_quantities(text, other) == []
    assert missing_quantities(other, text) == []


@pytest.mark.parametrize(
    ("text", "other"),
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
def test_other_quantities_conflict(text, other):
    found = find_conflict(text, other)
    assert found.wanted.spelling in text
    assert found.actual.spelling in other


@pytest.mark.parametrize("text", ["You may march on.", "May I help?", "The one we sat on.", "Wait a second."])
def test_words_that_look_like_quantities_need_not_be_repeated(text):
    assert [quantity for quantity in quantities(text) if quantity.is_definite] == []
