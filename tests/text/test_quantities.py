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
        ("zwei Wochen", "14 days"),
        ("eine 30-tägige Frist", "binnen dertig dagen"),
        ("zweijährige Garantie", "24 mesi"),
        ("1.500,50 €", "€1,500.50"),
        ("1 500 euros", "€ 1.500,-"),
        ("1.250.000 Kunden", "1,25 Millionen"),
        ("4.125%", "4,125 %"),
        ("49,99 zł", "PLN 49.99"),
        ("vingt-quatre heures", "1 day"),
        ("cuarenta y ocho horas", "dwóch dni"),
        ("3 à 5 jours ouvrés", "drei bis fünf Werktage"),
        ("5 dias úteis", "5 dni roboczych"),
        ("12 € im Monat", "12 euro al mese"),
        ("12 zł miesięcznie", "12 PLN per month"),
        ("von 9 bis 17 Uhr", "9 am to 5 pm"),
        ("9h30", "9.30 uur"),
        ("de 9h à 18h", "09:00-18:00"),
        ("du lundi au vendredi", "de segunda a sexta-feira"),
        ("od poniedziałku do piątku", "maandag t/m vrijdag"),
        ("am Wochenende", "sábados y domingos"),
        ("31. März 2026", "31 de marzo de 2026"),
        ("le 1er août", "1 sierpnia"),
        ("drei Geräte", "3 devices"),
        ("50 km/h", "50 kph"),
        ("20 Go", "20 GB"),
        ("un an", "12 Monate"),
        ("$21 an hour", "21 dollars par heure"),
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
        ("zwei Wochen", "30 days"),
        ("5 Werktage", "5 Kalendertage"),
        ("5 días hábiles", "cinco días naturales"),
        ("1.500 €", "1,50 €"),
        ("50 zł", "50 €"),
        ("par mois", "par an"),
        ("17 Uhr", "18:00"),
        ("dal lunedì al sabato", "Monday to Friday"),
        ("3 maja", "3 marca"),
    ],
)
def test_other_quantities_conflict(text, other):
    found = find_conflict(text, other)
    assert found.wanted.spelling in text
    assert found.actual.spelling in other


@pytest.mark.parametrize(
    "text",
    [
        "You may march on.",
        "May I help?",
        "The one we sat on.",
        "Wait a second.",
        "It is due once you order.",
        "Einen schönen Tag, un moment.",
        "Non è mai la segunda marca.",
    ],
)
def test_words_that_look_like_quantities_need_not_be_repeated(text):
    assert [quantity for quantity in quantities(text) if quantity.is_definite] == []
