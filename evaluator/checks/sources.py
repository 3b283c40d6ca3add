"""The checks of which documents are among a reply's sources."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any
from urllib.parse import unquote

from pydantic import AfterValidator

from evaluator.checks.base import Category, Finding, Rule, Sample
from evaluator.checks.rules import inline_and_block_steps, not_empty
from evaluator.core.errors import ScorerError
from evaluator.core.lists import Items
from evaluator.core.text import quote_each, shorten

# The share of the wanted documents that are among the sources, and 1 divided by the first one's position.
RECALL, MRR = "source_recall", "source_mrr"

# How the key of a source's id, title or address ends, as in `doc_id`, `displayName` and `sourcefile`.
_NAMING_KEY = re.compile(
    r"(id|identifier|title|name|url|uri|link|href|path|source|doc|document|file|address|location)$",
    re.IGNORECASE,
)
# A longer text is a passage, not a name.
_MAX_NAME = 300
_MAX_SHOWN = 10


def _names(source: Any, depth: int = 0) -> Iterator[str]:
    """The ids, titles and addresses of a source. LangChain and LlamaIndex nest them in `metadata`."""
    if not isinstance(source, dict):
        if len(name := str(source).strip()) <= _MAX_NAME and "\n" not in name:
            yield name
        return
    for key, value in source.items():
        nested = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
        for inner in nested if depth < 2 else ():
            yield from _names(inner, depth + 1)
        if type(value) in (str, int) and _NAMING_KEY.search(key):
            yield from filter(None, [str(value).strip()])


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFKC", unquote(name)).casefold().replace("\\", "/").rstrip("/")


def _cited(documents: list[str], sample: Sample) -> tuple[dict[str, int], str]:
    """The documents that are among the sources, each with its first position from 1, and a sentence."""
    by_source = [list(_names(source)) for source in sample.reply.sources]
    if by_source and not any(by_source):
        raise ScorerError("The bot's sources have no id, title or address. Point `reply.sources` at those.")
    # An address matches with and without its anchor or query.
    names = [
        (position, "/" + _comparable(form))
        for position, source in enumerate(by_source, 1)
        for name in source
        for form in (name, name.partition("#")[0], re.split("[?#]", name)[0])
    ]
    endings = {document: "/" + _comparable(document).lstrip("/") for document in documents}
    found = {
        document: position
        for document, ending in endings.items()
        if (position := next((position for position, name in names if name.endswith(ending)), None))
    }
    labels = [shorten(" | ".join(dict.fromkeys(source)), 120) for source in by_source if source]
    more = f" and {len(labels) - _MAX_SHOWN:,} more" if len(labels) > _MAX_SHOWN else ""
    return (
        found,
        f"Its sources are {quote_each(labels[:_MAX_SHOWN])}{more}." if labels else "It has no sources.",
    )


def _include(sample: Sample, documents: list[str]) -> Finding:
    found, sources = _cited(documents, sample)
    measures = {RECALL: len(found) / len(set(documents)), MRR: 1 / min(found.values()) if found else 0}
    if missing := [document for document in documents if document not in found]:
        reason = f"The answer does not cite {quote_each(missing)}. {sources}"
        return Finding(0, reason, failed_items=missing, measures=measures)
    return Finding(1, f"The answer cites {quote_each(documents)}.", measures=measures)


def _exclude(sample: Sample, documents: list[str]) -> Finding:
    if doubt := sample.reply.doubts.get("sources"):
        raise ScorerError(doubt)
    if found := [*_cited(documents, sample)[0]]:
        return Finding(0, f"The answer cites {quote_each(found)}, which it must not.", failed_items=found)
    return Finding(1, f"The answer does not cite {quote_each(documents)}.")


Documents = Annotated[Items, AfterValidator(not_empty)]

SOURCES = (
    Rule(
        name="sources_include",
        summary="Each of these documents is among the sources, by its id, title or address.",
        failure="The answer does not cite {}",
        argument=Documents,
        phrases=inline_and_block_steps("the sources should include"),
        needs=("sources",),
        test=_include,
        measures=(RECALL, MRR),
        adds_up=True,
        category=Category.SOURCES,
        requires_all=True,
        aliases="expected_source expected_sources expected_source_document expected_source_documents "
        "expected_source_url expected_source_urls expected_source_id expected_source_ids "
        "expected_document expected_documents expected_doc expected_docs expected_doc_id "
        "expected_doc_ids expected_document_id expected_document_ids expected_citation "
        "expected_citations required_source required_sources gold_source gold_sources gold_doc "
        "gold_docs gold_doc_ids relevant_docs relevant_documents relevant_doc_ids reference_source "
        "reference_sources reference_context_ids must_cite should_cite",
        column_hints="source doc cit url link",
    ),
    Rule(
        name="sources_exclude",
        summary="None of these documents is among the sources.",
        failure="The answer cites {}, which is forbidden",
        argument=Documents,
        phrases=inline_and_block_steps("the sources should not include"),
        needs=("sources",),
        test=_exclude,
        reads_text=False,
        adds_up=True,
        forbids=True,
        category=Category.SOURCES,
        aliases="forbidden_source forbidden_sources excluded_sources must_not_cite should_not_cite",
        column_hints="source doc cit url link",
    ),
)
