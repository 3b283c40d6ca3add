"""Splitting Markdown into sentences."""

import re
from collections.abc import Iterable, Iterator

from evaluator.core.text import one_line
from evaluator.text.dates import MONTH_NAME
from evaluator.text.visible import plain

# MiniLM ignores what follows its 256th token, so texts are scored in pieces of about 150 words.
CHUNK = 700

_ID = r"(?:(?:doc(?:ument)?|source|ref)[ _:-]{0,2})?\^?\d{1,3}\^?"
_IDS = rf"{_ID}(?: ?[,;–-] ?{_ID}){{0,30}}"
# An address may hold one level of brackets, as Wikipedia's do, and be followed by a title.
_TARGET = r"""\(<?(?P<url>(?:[^()\s<>]|\([^()\s]{0,200}\)){0,2000})>?(?: "[^"]{0,300}")?\)"""
# A citation marker or a link. `ids` holds the numbers of a marker, and `label` the words of a link.
MARKER = re.compile(
    rf"(?:(?:\[\[?|【)(?P<ids>{_IDS})(?:(?::\d+)?†[^】\]]{{0,200}})?(?:\]\]?|】)"
    rf"|!?\[(?P<label>[^\[\]]{{0,500}})\](?=\())(?:{_TARGET})?",
    re.IGNORECASE,
)

# "(Passage 2)", as a bot names the texts in its prompt.
_NAMED_SOURCE = re.compile(
    r" ?[(\[](?:see |from )?(?:(?:passage|source|document)s?:? \d{1,2}(?:[ ,&\d]|and){0,12}){1,5}[)\]]",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^ *```.*?(?:^ *```|\Z)", re.DOTALL | re.MULTILINE)
_LINE_MARKUP = re.compile(r"(?:(?:[-*+>•]|#{1,6}|\d{1,2}[.)])\s+)+")
_BOLD_TITLE = re.compile(r"\*\*[^*]*[^*.!?]\*\*")
_ABBREVIATION = (
    r"(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs|Jr|Mt)\.)(?<!\b(?:Mrs|e\.g|i\.e|Inc|Ltd)\.)"
    r"(?<!\bapprox\.)(?<!\b(?:incl|excl|dept)\.)"
    r"(?<!\b(?:ca|Nr|Sr|np|ok|ul|nr|ej|ex|Av)\.)(?<!\b(?:bzw|ggf|Mio|Std|Min|Tel|Sra|Sig|Mme|tys|tzw)\.)"
    r"(?<!\b(?:inkl|zzgl|evtl|bijv|godz|m\.in)\.)(?<!\b(?:z|d|u|p)\.)(?<!\baprox\.)"
    rf"(?!(?<=\d\.)(?<!\d{{3}}\.) (?i:{MONTH_NAME}|(?:werk|arbeits)?tag\b|lebensjahr|stock\b|des ))"
    r"(?!(?<=\b(?:Jan|Feb|Aug|Sep|Oct|Nov|Dec)\.) \d)(?!(?<=\bNo\.) \d)"
)
# While the text is split, a private-use character stands in for each marker.
_FIRST_PLACEHOLDER = 0xF0000
_PLACEHOLDER = "[\U000f0000-\U0010ffff]"
_SENTENCE_END = re.compile(
    rf"""[.!?]{_ABBREVIATION}(?: "(?= |$))?["')]{{0,2}}(?:[ ,]{{0,2}}{_PLACEHOLDER})*+\.?"""
    rf"""(?= [^a-z]|(?<=\w{{4}}\.) )|[。！？]{_PLACEHOLDER}*"""
)


def sentences(text: str) -> list[str]:
    """The sentences, list items and table rows, without markup. Never an empty list."""
    found = [without_markers(sentence) for block in sentences_by_block(text) for sentence in block]
    pieces = [piece for sentence in found for piece in _pack(sentence.split())]
    return [piece for piece in pieces if any(map(str.isalnum, piece))] or [plain(text)[:CHUNK]]


def sentence_ends(text: str) -> list[int]:
    """The offset after each sentence, for callers that need the text unchanged. Line ends are not counted."""
    return [end.end() for end in _SENTENCE_END.finditer(text)]


def chunks(text: str) -> list[str]:
    return _pack(sentences(text))


def sentences_by_block(text: str) -> list[list[str]]:
    """The sentences of each paragraph, list item and table row, with their markers and links.

    A heading ends in a colon, and each cell of a table follows the name of its column.
    A marker after a full stop stays with that sentence.
    """
    return [*filter(None, map(_split, _blocks(text)))]


def without_markers(sentence: str) -> str:
    """The sentence without its markers, and with its links reduced to their words."""
    text = MARKER.sub(lambda marker: marker["label"] or "\0", sentence)
    text = _NAMED_SOURCE.sub("", text)
    return re.sub(r" ?\0(?:[ ,;]{0,2}\0)*", "", text).replace(" ()", "").strip()


def quoted(text: str) -> str:
    return f"“{one_line(text, 200)}”"


def without_code(text: str) -> str:
    return _FENCE.sub("\n", text)


def _blocks(text: str) -> Iterator[str]:
    block = ""
    header: list[str] = []
    lines = [line.strip() for line in re.sub(r"<br ?/?>", " ", text).splitlines()]
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        markup = _LINE_MARKUP.match(line)
        content = line[markup.end() :] if markup else line
        if not line.startswith("|"):
            header = []
        elif re.fullmatch(r"[| :]*-[-| :]*", following):
            header, content = _cells(line), ""
        else:
            named = zip([*header, *[""] * len(line)], _cells(line), strict=False)
            content = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
        if line.startswith("#") or (_BOLD_TITLE.fullmatch(line) and any(lines[number + 1 : number + 3])):
            content = content.rstrip(":*") + ":"
        # Only a line that was wrapped in mid-sentence continues the block.
        if block and not markup and line[:1].isalnum() and (line[0].islower() or _ends_mid_sentence(block)):
            block += " " + content
        else:
            yield block
            block = content
    yield block


def _cells(row: str) -> list[str]:
    return [cell.strip() if cell.strip(" :-") else "" for cell in row.strip("|").split("|")]


def _ends_mid_sentence(block: str) -> bool:
    return len(block) > 60 and (block[-1].isalnum() or block[-1] == ",")


def _split(block: str) -> list[str]:
    held: list[str] = []

    def set_aside(marker: re.Match[str]) -> str:
        held.append(marker[0])
        return chr(_FIRST_PLACEHOLDER + len(held) - 1)

    # Emphasis is stripped after the markers are out of the way, because addresses hold underscores.
    text = plain(MARKER.sub(set_aside, re.sub(_PLACEHOLDER, "", block), count=100_000))
    parts = _SENTENCE_END.sub(lambda end: end[0] + "\n", text).split("\n")
    restored = (
        re.sub(_PLACEHOLDER, lambda holder: held[ord(holder[0]) - _FIRST_PLACEHOLDER], part) for part in parts
    )
    return [part.strip() for part in restored if part.strip()]


def _pack(parts: Iterable[str]) -> list[str]:
    """Join the parts into texts of up to CHUNK characters."""
    packed: list[str] = []
    for part in parts:
        if packed and len(packed[-1]) + len(part) < CHUNK:
            packed[-1] += " " + part
        else:
            packed.extend(part[start : start + CHUNK] for start in range(0, len(part), CHUNK))
    return packed or [""]
