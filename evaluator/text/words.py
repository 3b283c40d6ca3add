"""English words: their stems, whether a text affirms or denies, and whether it is English at all."""

import re
import unicodedata
from functools import lru_cache

from evaluator.text.sentences import without_code
from evaluator.text.visible import fold

_STOP_WORD_TEXT = """
a an the and or but of to in on at by for with from as is are was were be been being am it its this that
these those i me my you your we our us they their them he she his her him do does did have has had will
would can could may should s t ll re ve d m so if then than there which who what when where how also about
into yes please just
"""
_STOP_WORDS = frozenset(_STOP_WORD_TEXT.split())
# As stems.
NEGATORS = frozenset({"not", "no", "never", "neither", "nor", "none", "noth"})
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+")
_NEGATION = re.compile(r"\b(?:not(?! only| just)|no(?![,.!])|never|cannot|neither|nor|none|nothing)\b|n't\b")
_CLAUSE_END = re.compile(r"[;:()—]|, | - |\b(?:but|however|although|though|while|whereas|because|so)\b")

_YES = r"yes|yeah|yep|correct|true|absolutely|definitely|of course|certainly|sure|indeed"
_NO = r"no|nope|false|incorrect|not (?:at all|really|yet|currently)|(?:i'm )?afraid not|not"
_POLARITY = re.compile(
    rf"\W*(?:(?:sorry|unfortunately|sadly|well|actually|good news|(?:the )?(?:short )?answer(?: is)?)\W+)?"
    rf"(?:(?P<yes>{_YES})|{_NO})(?: ?[,.!;:—]+| - |$| (?=(?:i|you|we|it|they|there|the)\b))"
)
_SUBJECT = r"i|you|we|they|he|she|it|there|(?:(?:the|my|your|an?|this|that|all) )?\S+"
_YES_NO_QUESTION = re.compile(
    r"(?P<verb>do|does|did|is|are|am|was|were|can|could|will|would|should|must|may|has|have) "
    rf"(?P<subject>{_SUBJECT}) (?P<rest>.+?)\W*",
    re.IGNORECASE,
)
# These look like yes-or-no questions, and are none.
_INDIRECT = re.compile(
    r"(?:(?:can|could|would|will) you (?:please )?(?:tell me|explain|describe|list|show me|give me)"
    r"|do you know) (?:(?:if|whether) (?P<statement>.+?)\W*|.*)",
    re.IGNORECASE,
)
# The user's "you" is the bot's "we".
_PERSONS = {"i": "you", "me": "you", "my": "your", "you": "we", "your": "our", "am": "are"}


def stems(text: str) -> frozenset[str]:
    """The stems of the words. Stop words count only where there is nothing else."""
    return content_stems(text) or frozenset(map(_stem, _tokens(text)))


@lru_cache(maxsize=4096)
def content_stems(text: str) -> frozenset[str]:
    """The stems of the words that are not stop words."""
    return frozenset(_stem(token) for token in _tokens(text) if token not in _STOP_WORDS)


def _tokens(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", fold(text).replace("n't", " not").replace("cannot", "can not"))
    return _WORD.findall(re.sub("[\u0300-\u036f]", "", letters))


@lru_cache(maxsize=50_000)
def _stem(token: str) -> str:
    import snowballstemmer  # type: ignore[import-untyped]

    # A stemmer keeps the word as its state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(token))


def coverage(wanted: frozenset[str], found: frozenset[str]) -> float:
    """The share of the wanted stems that were found."""
    return len(wanted & found) / len(wanted) if wanted else 0.0


def clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(fold(sentence)) if any(map(str.isalnum, clause))]


def negates(text: str) -> bool:
    return _NEGATION.search(fold(text)) is not None


def split_yes_or_no(text: str) -> tuple[bool | None, str]:
    """Whether a plain text opens with a yes, a no or neither, and what follows that."""
    opening = _POLARITY.match(text.lower())
    return (opening["yes"] is not None, text[opening.end() :].strip()) if opening else (None, text)


def as_statement(question: str) -> str | None:
    """What a yes means: "Do you ship to Norway?" gives "We do ship to Norway." None for other questions."""
    last = re.split(r"(?<=[.!?]) (?=.)", question)[-1]
    asked = _YES_NO_QUESTION.fullmatch(last) or _YES_NO_QUESTION.fullmatch(last.rpartition(", ")[2])
    if indirect := _INDIRECT.fullmatch(last):
        parts = [indirect["statement"]] if indirect["statement"] else []
    elif asked:
        verb, subject, rest = asked["verb"].lower(), asked["subject"], asked["rest"]
        parts = [subject, rest] if verb == "do" else [subject, verb, rest]
    else:
        return None
    statement = " ".join(_PERSONS.get(word.lower(), word) for word in " ".join(parts).split())
    return f"{statement[0].upper()}{statement[1:]}." if statement else None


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
    """Whether a text has prose that is not English. Names, numbers and code do not count."""
    prose = _NOT_PROSE.sub(" ", without_code(text[:4000]))
    tokens = re.findall(r"[^\W\d_]+", prose)
    english = sum(token.lower() in _ENGLISH for token in tokens)
    letters = [letter for token in tokens for letter in token]
    other = sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    if other > max(3, len(letters) / 3) and english < 2:
        return True
    # A capitalised word after the first is probably a name.
    common = [token.lower() for index, token in enumerate(tokens) if token.islower() or not index]
    signs = [token for token in common if token in _FOREIGN or (not token.isascii() and len(token) > 1)]
    return len(set(signs)) >= 2 and len(signs) > 2 * english and len(common) >= 4
