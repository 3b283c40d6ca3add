"""Finding an answer's citation markers and the sources that they stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from evaluator.checks.base import Finding
from evaluator.checks.local.claims import read_sentences, statements
from evaluator.core.cases import Reply, source_text
from evaluator.core.errors import ScorerError
from evaluator.core.text import plural
from evaluator.text.sentences import MARKER

_NUMBER_KEYS = ("citation_num", "citation_number", "number")
_ADDRESS = re.compile(r"(?:https?://|www\.|/)\S*|\S+\.\w{2,5}(?:#\S*)?")
_CODE = re.compile(r"`[^`\n]*`")


@dataclass(frozen=True, slots=True)
class Citation:
    # As a reason quotes it: "[2]", or the address of a link.
    marker: str
    # Positions in `reply.sources`: several for the chunks of one page, none if nothing fits the marker.
    sources: tuple[int, ...]
    # The text of those sources.
    passages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CitedClaim:
    """A claim with its citations."""

    claim: str
    citations: tuple[Citation, ...]

    @property
    def passages(self) -> tuple[str, ...]:
        return tuple(passage for citation in self.citations for passage in citation.passages)


def citations(reply: Reply) -> list[Citation]:
    """Every citation of the answer, each once."""
    return list(dict.fromkeys(cited for _, found in _sentences(reply) for cited in found))


def cited_claims(reply: Reply) -> list[CitedClaim]:
    """The claims that cite something.

    Markers on a line of their own belong to the claim before them. Where the sources are only listed,
    all of them count for every claim.
    """
    cited: list[CitedClaim] = []
    previous = ""
    for claim, found in _sentences(reply):
        if found and claim is not None and (claim or previous):
            cited.append(CitedClaim(claim or previous, found))
        previous = claim or ""
    if cited or not (listed := citations(reply)):
        return cited
    together = Citation(
        ", ".join(citation.marker for citation in listed),
        tuple(index for citation in listed for index in citation.sources),
        tuple(passage for citation in listed for passage in citation.passages),
    )
    return [CitedClaim(claim, (together,)) for claim in statements(reply.text)]


def claims_to_verify(reply: Reply) -> list[CitedClaim] | Finding:
    """The claims that cite something. If there are none, or a marker is wrong, the failure instead."""
    found = citations(reply)
    if not found:
        return Finding(0, "The answer cites no source: it has no citation such as [1], and no link to one.")
    if unknown := [citation.marker for citation in found if not citation.sources]:
        returned = plural(len(reply.sources), "source")
        return Finding(0, f"The answer cites {unknown[0]}, which is not among the bot's {returned}.")
    cited = cited_claims(reply)
    if not cited:
        return Finding(0, "The answer cites a source, but makes no claim that it could support.")
    if empty := [citation.marker for claim in cited for citation in claim.citations if not citation.passages]:
        raise ScorerError(f"The source that {empty[0]} cites holds no text. Point `reply.sources` at it.")
    return cited


def _sentences(reply: Reply) -> Iterator[tuple[str | None, tuple[Citation, ...]]]:
    """Each sentence's claim with its citations: "" for bare markers, None for prose that claims nothing."""
    text = _CODE.sub(lambda code: code[0].replace("[", "(").replace("]", ")"), reply.text)
    for marked, claim in read_sentences(text):
        found = dict.fromkeys(
            cited for marker in MARKER.finditer(marked) for cited in _resolve(marker, reply)
        )
        bare = not any(map(str.isalnum, MARKER.sub("", marked)))
        yield claim or ("" if bare else None), tuple(found)


def _resolve(marker: re.Match[str], reply: Reply) -> Iterator[Citation]:
    url, ids, sources = _normalize_url(marker["url"] or ""), marker["ids"], reply.sources
    by_address = [index for index, source in enumerate(sources) if url in _addresses(source)]
    if by_address or (ids and url and any(map(_addresses, sources))):
        name = f"[{ids}]" if ids else marker["url"]
        yield _citation(name if by_address else f"{name}({marker['url']})", by_address, reply)
    elif ids:
        for label in _labels(ids):
            yield _citation(f"[{label}]", _numbered(label, sources), reply)
    elif url and not marker[0].startswith("!") and not url.startswith(("mailto:", "tel:")):
        titled = [index for index, source in enumerate(sources) if _is_titled(source, marker["label"])]
        # A link that a source itself gives is part of the answer, not a citation.
        if titled or not any(url in passage.lower() for passage in reply.passages):
            yield _citation(marker["url"], titled, reply)


def _citation(marker: str, found: Sequence[int], reply: Reply) -> Citation:
    passages = filter(None, (source_text(reply.sources[index]) for index in found))
    return Citation(marker, tuple(found), tuple(text for text in passages if not _ADDRESS.fullmatch(text)))


def _labels(ids: str) -> Iterator[str]:
    for part in re.split(r" ?[,;] ?", ids.replace("^", "")):
        if span := re.fullmatch(r"(\d+) ?[–-] ?(\d+)", part):
            first, last = sorted(map(int, span.groups()))
            yield from map(str, range(first, last + 1))
        else:
            yield part


def _numbered(label: str, sources: Sequence[Any]) -> list[int]:
    """By the number that a source carries, else by an id such as "doc1", else by position from 1."""
    number = int(re.findall(r"\d+", label)[-1])
    fields = [source if isinstance(source, dict) else {} for source in sources]
    carried = [next((str(entry[key]) for key in _NUMBER_KEYS if entry.get(key)), None) for entry in fields]
    if any(carried):
        return [index for index, own in enumerate(carried) if own == str(number)]
    named = [index for index, entry in enumerate(fields) if str(entry.get("id")).lower() == label.lower()]
    # A bare number under `id` is as likely to be a database's key.
    if 1 <= number <= len(sources) and (label.isdigit() or not named):
        return [number - 1]
    return named


def _addresses(source: Any) -> set[str]:
    if isinstance(source, dict):
        return {address for value in source.values() for address in _addresses(value)}
    return (
        {_normalize_url(source)} - {""} if isinstance(source, str) and _ADDRESS.fullmatch(source) else set()
    )


def _is_titled(source: Any, label: str) -> bool:
    """A title counts only for a source without an address. Otherwise an invented address would pass."""
    titled = isinstance(source, dict) and label in (source.get("title"), source.get("name"))
    return titled and not _addresses(source)


def _normalize_url(url: str) -> str:
    address = re.sub(r"^(?:https?://)?(?:www\.)?|#.*|[?&]utm_\w+=[^&#]*", "", unquote(url).lower())
    return address.rstrip("/")
