"""The statements of an answer, found by its structure alone. `kinds` then tells claims from courtesy."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from evaluator.text.quantities import quantities
from evaluator.text.sentences import MARKER, sentences, sentences_by_block, without_code, without_markers
from evaluator.text.visible import fold
from evaluator.text.words import asks, clauses, split_yes_or_no

# A list item of at most this many words means little without the line that leads into the list.
FRAGMENT_WORDS = 4
# A yes or no answers the question if it opens one of this many sentences at the start.
OPENING_SENTENCES = 3

_POLITE = ("sure", "of course", "certainly", "absolutely")
_ECHO = re.compile(
    r"\W*(?:you(?:'re| are| have|'ve)? ask(?:ed|ing)|you (?:want to know|said)|your question)\b"
)
_OFFER = re.compile(r"[,;—-] ?(?:so |and )?(?:would|do|shall|can|is there|anything) ")
# Words that link a sentence to its source or its neighbours. No passage would entail them.
_PREAMBLE = re.compile(
    r"^(?:(?:according to|based on|as (?:stated|mentioned|described) in) [^,]{1,60}, |(?:please )?note that "
    r"|(?:however|additionally|also|furthermore|moreover|in addition|overall|finally|therefore), "
    r"|(?:answer|step \d+): |it(?: is|'s) (?:important to note|worth noting) that "
    r"|(?:the (?:\w+ )?)?(?:text|document|passage|context|source)s? (?:also |both )?\w+ that )+",
    re.IGNORECASE,
)
# The numbers in "Passages 1 and 2 say…" are no figures of the answer.
_SOURCE_NUMBER = re.compile(
    r"(?i)\b(passage|document|source)(s?) \d\b(?:(?:,? and|,| &) (?:\1 )?\d\b)*(?![.,]\d)"
)
_SOURCE_LIST = re.compile(
    r"(?:\w+ )?(?:sources?|references?|citations?|further reading|quellen?|fuentes|font[ie]s?|bronnen|źródła)"
    r"(?: ?:|$)",
    re.IGNORECASE,
)
_SEE_ALSO = re.compile(
    r"\W*(?:(?:for|see|read|learn|find|out|more|also|details|information|please|visit|check|refer|to|the|our"
    r"|at|in|on|here|and|page|you|can)\b\W*)*",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    # As written, with its markers and links.
    marked: str
    # Empty where the sentence states nothing.
    statement: str


def statements(answer: str) -> list[str]:
    """Each once, in plain text. Questions, headings, code and lists of sources state nothing."""
    found = (sentence.statement for sentence in read_sentences(answer))
    pieces = (piece for statement in found if statement for piece in sentences(statement))
    return [*dict.fromkeys(piece for piece in pieces if any(map(str.isalnum, piece)))]


def read_sentences(answer: str) -> Iterator[Sentence]:
    lead = ""
    for block in sentences_by_block(without_code(answer)):
        # A footnote's definition, or an entry in a list of sources.
        first = MARKER.match(block[0])
        listed = bool(first and (_SOURCE_LIST.match(lead) or block[0][first.end() :].startswith(":")))
        for marked in block:
            text = without_markers(marked)
            is_short = len(text.split()) <= FRAGMENT_WORDS
            stated = "" if listed or _SOURCE_LIST.match(text) or _is_only_a_link(marked) else _unasked(text)
            stated = _PREAMBLE.sub("", _SOURCE_NUMBER.sub(r"\1\2", stated))
            if not any(map(str.isalnum, text)):
                stated = ""
            elif text.endswith(":"):
                lead = text
                is_heading = is_short and not any(quantity.is_definite for quantity in quantities(text))
                stated = "" if is_heading and split_yes_or_no(text)[0] is None else stated
            elif not is_short:
                lead = lead if _SOURCE_LIST.match(lead) else ""
            elif _SOURCE_LIST.match(text) or _SOURCE_LIST.match(lead):
                lead, stated = lead or text, ""
            elif stated and lead and len(block) == 1 and text[-1] not in ".!":
                stated = f"{_PREAMBLE.sub('', lead)} {stated}"
            yield Sentence(marked, stated)


def opening_yes_or_no(text: str) -> bool | None:
    """The yes or no that a text opens with, also after a greeting. "Sure!" is a yes only by itself."""
    found = sentences(text)[:OPENING_SENTENCES]
    plain = [sentence for sentence in found if len(found) == 1 or not sentence.lower().startswith(_POLITE)]
    return next((said for said, _ in map(split_yes_or_no, plain) if said is not None), None)


def is_echo(sentence: str, question: str) -> bool:
    """Whether the sentence is the question, or the choices that it offers, without a question mark."""
    said, asked = (" ".join(re.findall(r"\w+", fold(text))) for text in (sentence, question))
    choices = " or " in said and f" {said} " in f" {asked} "
    return (said == asked or choices) and asks(question)


def _unasked(sentence: str) -> str:
    """Nothing of a question, or of "You asked whether…". Of "It is free, do you want it?", the first half."""
    if _ECHO.match(fold(sentence)) and len(clauses(sentence.replace(":", ""))) == 1:
        return ""
    if not re.search(r"[?？]\W*$", sentence):
        return sentence
    offer = _OFFER.search(sentence)
    return sentence[: offer.start()] if offer and not re.match(r"(?i)if\b", sentence) else ""


def _is_only_a_link(marked: str) -> bool:
    """As "See [our returns page](…) for details" does."""
    rest, markers = MARKER.subn(" ", marked)
    return markers > 0 and _SEE_ALSO.fullmatch(rest) is not None
