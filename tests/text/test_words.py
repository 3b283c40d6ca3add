"""Stems, and telling English from other languages. The examples are model-labelled."""

import pytest

from evaluator.text.words import NEGATORS, content_stems, is_foreign, stems


@pytest.mark.parametrize("forms", ["use used using", "speed speeds", "exceed exceeds", "policy policies"])
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(stems(forms)) == 1


@pytest.mark.parametrize("words", ["car care", "new news"])
def test_different_words_keep_different_stems(words):
    assert len(stems(words)) == 2


def test_the_negators_are_written_as_their_stems():
    assert content_stems("not no never cannot neither nor none nothing") == NEGATORS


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
