"""The words of an English text that carry meaning, and whether it affirms or denies them."""

import re
import unicodedata
from functools import lru_cache

from evaluator.text.matching import fold

_FILLER_TEXT = """
a an the and or but of to in on at by for with from as is are was were be been being am it its this that
these those i me my you your we our us they their them he she his her him do does did have has had will
would can could may should s t ll re ve d m so if then than there which who what when where how also about
into yes please just
"""
_FILLERS = frozenset(_FILLER_TEXT.split())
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
# These only look as if they asked for a yes or a no.
_INDIRECT = re.compile(
    r"(?:(?:can|could|would|will) you (?:please )?(?:tell me|explain|describe|list|show me|give me)"
    r"|do you know) (?:(?:if|whether) (?P<statement>.+?)\W*|.*)",
    re.IGNORECASE,
)
# The bot answers as "we" what the user asks as "you".
_PERSONS = {"i": "you", "me": "you", "my": "your", "you": "we", "your": "our", "am": "are"}


def words(text: str) -> frozenset[str]:
    """The stems of the words. Fillers count only where there is nothing else."""
    return content(text) or frozenset(map(_stem, _tokens(text)))


@lru_cache(maxsize=4096)
def content(text: str) -> frozenset[str]:
    """The stems of the words that are no fillers."""
    return frozenset(_stem(token) for token in _tokens(text) if token not in _FILLERS)


def _tokens(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", fold(text).replace("n't", " not").replace("cannot", "can not"))
    return _WORD.findall(re.sub("[\u0300-\u036f]", "", letters))


def _stem(token: str) -> str:
    token = re.sub(r"(?<=\w\w)(?:ies|ied)$", "y", token)
    token = re.sub(r"(?<=\w{3})(?:ing|ed|es|(?<!s)s|e)$", "", token)
    return re.sub(r"(?<=\w\w)([a-z])\1$", r"\1", token)


def coverage(wanted: frozenset[str], found: frozenset[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0.0


def clauses(sentence: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(fold(sentence)) if any(map(str.isalnum, clause))]


def negates(text: str) -> bool:
    return _NEGATION.search(fold(text)) is not None


def polarity(text: str) -> tuple[bool | None, str]:
    """Whether a plain text opens with a yes, a no or neither, and what follows that."""
    opening = _POLARITY.match(text.lower())
    return (opening["yes"] is not None, text[opening.end() :].strip()) if opening else (None, text)


def affirmed(question: str) -> str | None:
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


# As stems, so it comes after the functions that make them.
NEGATORS = content("not no never cannot neither nor none nothing")
