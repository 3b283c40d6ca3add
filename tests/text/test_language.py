"""Noticing a language that is not supported. The examples are model-labelled."""

import pytest

from evaluator.text.language import unsupported_language


@pytest.mark.parametrize(
    "text",
    [
        "Du har 30 dagar på dig att returnera varan.",
        "Zboží můžete vrátit do 30 dnů.",
        "Unaweza kurudisha bidhaa ndani ya siku 30.",
        "Чайник можно вернуть в течение 30 дней.",
        "您可以在30天内退货。",
    ],
)
def test_other_languages_are_noticed(text):
    assert unsupported_language(text)


@pytest.mark.parametrize(
    "text",
    [
        "Sie können den Wasserkocher innerhalb von 30 Tagen zurückgeben.",
        "Vous avez 30 jours pour retourner la bouilloire.",
        "Tienes 30 días para devolver el hervidor.",
        "Puoi restituire il bollitore entro 30 giorni.",
        "30 days",
        "No.",
        "São Paulo, Brasil",
        "Ludwig van der Rohe",
        "Charles de la Tour",
        "It is called 東京タワー in Japanese.",
        "She was also known as גּוֹלְדָּה מֵאִיר among her friends.",
        "Crème brûlée is on the menu.",
        "5 μm",
        "du -h | sort && ls -la",
        "```\nder = die(das, und)\n```",
    ],
)
def test_supported_languages_names_and_code_are_not(text):
    assert not unsupported_language(text)
