"""Telling when a text is not in English, without a model."""

import re
import unicodedata

from evaluator.text.sentences import without_code

_ENGLISH_TEXT = """
the and of to is are was were be been it its this that these you your we our they their he she his her
with for from by at on or not can will would have has had does did what which who when where how why there
if but about yes please i my
"""
# Frequent in German, French, Spanish, Portuguese, Italian, Dutch, the Nordic languages, Polish, Czech,
# Romanian, Hungarian, Turkish, Indonesian or Vietnamese, and hardly ever English words.
_FOREIGN_TEXT = """
der die das und ist sind nicht ein eine einen einem ich sie wir ihr ihre mit für von zu auf dem den wie
können kann haben wird werden innerhalb bitte oder bei nach auch es im
le la les des du de et est sont une un vous nous je pas pour dans avec sur votre vos que qui au aux ce il
el los las una por para con su sus en y del se puede puedes tiene tienes cómo qué está muy lo
os um uma não você com em da dos são seu sua pode é
di che per non sono gli della è puoi può entro hai
het een van niet zijn je u wij voor binnen uw kunt op
och att är inte för på du det som og er ikke til har av kan vi
ja ei että voit ovat
nie się jest na w z że jak można po jsou pro nebo
și este în cu să nu az egy hogy nem és
ve bir bu için ile değil içinde
yang dan untuk tidak dengan anda dalam ini dari
và của là không có bạn trong được
"""
_ENGLISH = frozenset(_ENGLISH_TEXT.split())
_FOREIGN = frozenset(_FOREIGN_TEXT.split())
_NOT_PROSE = re.compile(r"`[^`\n]*`|(?<!\S)(?:-|\S*[/@_=\\{}<>])\S*")


def is_foreign(text: str) -> bool:
    """Names, figures and code are in no language, so a text needs some prose to count."""
    prose = _NOT_PROSE.sub(" ", without_code(text[:4000]))
    tokens = re.findall(r"[^\W\d_]+", prose)
    english = sum(token.lower() in _ENGLISH for token in tokens)
    letters = [letter for token in tokens for letter in token]
    other = sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    if other > max(3, len(letters) / 3) and english < 2:
        return True
    # Past the first word, a capital marks a name.
    common = [token.lower() for index, token in enumerate(tokens) if token.islower() or not index]
    signs = [token for token in common if token in _FOREIGN or (not token.isascii() and len(token) > 1)]
    return len(set(signs)) >= 2 and len(signs) > 2 * english and len(common) >= 4
