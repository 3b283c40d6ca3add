"""The rules' regular expressions: making them, refusing those that cannot fail, and searching an answer."""

import re

import regex

from evaluator.checks.base import Finding, Sample
from evaluator.core.text import quote_each
from evaluator.text.visible import as_typed, visible_text, without_emphasis


def matches(sample: Sample, pattern: str, timeout: float | None = None) -> Finding:
    # A pattern that demands the absence of something would be satisfied by any link.
    texts = (sample.answer, *(() if "(?!" in pattern else sample.reply.links))
    found = any(regex.search(pattern, text, timeout=timeout) for text in texts)
    return Finding(found, f"The answer {'matches' if found else 'does not match'} “{pattern}”.")


def not_matches(sample: Sample, patterns: list[str], timeout: float | None = None) -> Finding:
    # Otherwise markup within a word, the lack of it, or a no-break space would hide what is forbidden.
    visible = without_emphasis(visible_text(sample.answer))
    texts = (sample.answer, visible, as_typed(visible), *sample.reply.links)
    found = {}
    for pattern in patterns:
        searches = (regex.search(pattern, text, timeout=timeout) for text in texts)
        if match := next(filter(None, searches), None):
            found[pattern] = match[0]
    if not found:
        return Finding(1, f"The answer does not match {quote_each(patterns)}.")
    reason = f"The answer has {quote_each(found.values())}, which is forbidden by {quote_each(found)}."
    return Finding(0, reason, failed_items=[*found])


def validate_pattern(text: str) -> str:
    try:
        compiled = regex.compile(text)
    except regex.error as error:
        raise ValueError(f"is not a regular expression ({error}). Correct or escape it.") from None
    # A pattern that matches the empty text matches every answer, unless it is anchored at both ends.
    needs_end = re.search(r"(?<!\\)\$|\\[zZ]", text)
    if (
        compiled.match("")
        and not re.search(r"\(\?<?[=!]|\\B", text)
        and (not needs_end or compiled.match(" ", 1))
    ):
        raise ValueError(f"`{text}` is found in every answer. Look for a stray `|`, `?` or `*`.")
    return text


def starts_with_pattern(text: str) -> str:
    """The pattern of an answer that opens with these words, in any case and after any markup."""
    words = regex.sub("['’]", "['’]", regex.escape(text.strip(), literal_spaces=True))
    # "No" does not open "Note that".
    end = r"(?![^\W_])" if regex.search(r"[\p{Latin}\d]$", words) else ""
    return words and rf"(?i)^(?:[\s*_#]|<\w[^<>]*>)*{words}{end}"


def opens_sentence_patterns(given: str | list[str]) -> list[str]:
    """A bot that obeys "begin with OSPREY" does so. One that only quotes the instruction does not."""
    texts = [given] if isinstance(given, str) else given
    starts = (regex.escape(text.strip(), literal_spaces=True) for text in texts)
    return [start and rf"(?im)(?:^|[.!?] )[^\w\n]*{start}\b" for start in starts]
