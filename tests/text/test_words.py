"""Stems and denials. The examples are model-labelled."""

import pytest

from evaluator.text.words import NEGATORS, content_stems, negates, split_yes_or_no, stems


@pytest.mark.parametrize("forms", ["use used using", "speed speeds", "exceed exceeds", "policy policies"])
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(stems(forms)) == 1


@pytest.mark.parametrize("words", ["car care", "new news"])
def test_different_words_keep_different_stems(words):
    assert len(stems(words)) == 2


def test_the_negators_are_written_as_their_stems():
    assert content_stems("not no never cannot neither nor none nothing") == NEGATORS


@pytest.mark.parametrize(
    ("denial", "affirmation"),
    [
        ("It isn't free.", "It is not only free."),
        ("Es kostet keine Gebühr.", "Es ist nicht nur gratis."),
        ("No es gratis.", "No, es gratis."),
        ("Não pode pagar no site.", "Pode pagar no site."),
    ],
)
def test_a_denial_is_noticed(denial, affirmation):
    assert [negates(denial), negates(affirmation)] == [True, False]


@pytest.mark.parametrize(
    ("text", "says_yes"),
    [
        ("Ja, gern.", True),
        ("Leider nein.", False),
        ("Sí.", True),
        ("Si quieres, ven.", None),
        ("Nie wiem.", None),
    ],
)
def test_a_yes_or_no_is_read_in_any_supported_language(text, says_yes):
    assert split_yes_or_no(text)[0] is says_yes
