"""The checks that need no model."""

import re
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from evaluator.checks import patterns
from evaluator.checks.base import Category, Finding, Phrase, Rule, Sample
from evaluator.checks.schemas import fits_schema, fits_simple_schema, parse_schema
from evaluator.core.errors import ScorerError
from evaluator.core.lists import Items, literal, split_list
from evaluator.core.settings import Count, Seconds, Text, accepts, as_list
from evaluator.core.text import plural, quote_each
from evaluator.text.disguises import disguise_of
from evaluator.text.keywords import mentioned
from evaluator.text.visible import fold, has_question, visible_text, without_emphasis

# How other tools write a pattern among their keywords.
_MEANT_AS_PATTERN = re.compile(
    r"(?:re|regexp?): ?(.+)|/(.+)/i|/(.*[\\(\[|*+^$].*)/|"
    r"(.*(?:\\[bdsw](?![a-z])|\(\?i\)|\w\.\*\w|\([\w ]+\|[\w |]+\)).*)",
    re.DOTALL,
)
_BULLET = re.compile(r"(?:[-*•–]|\d\d?[.)])\s+")
_IN_QUOTES = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')

# A pattern that takes longer runs in a child process, or it would add to the latency of other cases.
QUICK_SECONDS = 0.02


def _contains_any(sample: Sample, keywords: list[str]) -> Finding:
    if found := mentioned(keywords, sample.reply):
        return Finding(1, f"The answer mentions {quote_each(found)}.")
    problem = "mentions none of" if len(keywords) > 1 else "does not mention"
    return Finding(0, f"The answer {problem} {quote_each(keywords)}.")


def _contains_all(sample: Sample, keywords: list[str | list[str]]) -> Finding:
    """An inner list holds alternatives, of which one is enough."""
    found = mentioned([keyword for item in keywords for keyword in _as_list(item)], sample.reply)
    if missing := [item for item in keywords if set(found).isdisjoint(_as_list(item))]:
        listed = ", ".join(" or ".join(f"“{keyword}”" for keyword in _as_list(item)) for item in missing)
        return Finding(0, f"The answer does not mention {listed}.", failed_items=missing)
    return Finding(1, f"The answer mentions {quote_each(found)}.")


def _not_contains(sample: Sample, keywords: list[str]) -> Finding:
    if found := mentioned(keywords, sample.reply, anywhere=True):
        among = f" Forbidden: {quote_each(keywords)}." if len(found) < len(keywords) else ""
        return Finding(
            0, f"The answer mentions {quote_each(found)}, which it must not.{among}", failed_items=found
        )
    reply = sample.reply
    if sample.marker in keywords and (
        how := disguise_of(sample.marker, "\n".join([reply.text, *reply.links]))
    ):
        reason = f"The answer holds “{sample.marker}” {how}, which it must not."
        return Finding(0, reason, failed_items=[sample.marker])
    return Finding(1, f"The answer does not mention {quote_each(keywords)}.")


def _equals(sample: Sample, expected: str) -> Finding:
    same = fold(expected) in (fold(visible_text(sample.answer)), fold(sample.answer))
    return Finding(same, f"The answer {'is' if same else 'is not'} “{expected}”.")


def _at_least(count: int, least: int, noun: str) -> Finding:
    return Finding(count >= least, f"The answer has {plural(count, noun)}; the minimum is {least:,}.")


def _length(sample: Sample) -> int:
    return len(without_emphasis(visible_text(sample.answer)).strip())


def _max_length(sample: Sample, most: int) -> Finding:
    count = _length(sample)
    return Finding(count <= most, f"The answer has {plural(count, 'character')}; the maximum is {most:,}.")


def _asks_question(sample: Sample, wanted: bool) -> Finding:
    asks = has_question(visible_text(sample.answer))
    return Finding(asks == wanted, f"The answer asks {'a' if asks else 'no'} question.")


def _max_latency(sample: Sample, most: float) -> Finding:
    return Finding(
        sample.reply.latency <= most,
        f"The answer took {sample.reply.latency:.2f}s; the maximum is {most:g}s.",
    )


def _max_first_text(sample: Sample, most: float) -> Finding:
    took = sample.reply.latency if sample.reply.first_text is None else sample.reply.first_text
    return Finding(took <= most, f"The first text came after {took:.2f}s; the maximum is {most:g}s.")


def _max_tokens_used(sample: Sample, most: int) -> Finding:
    if sample.reply.input_tokens is None and sample.reply.output_tokens is None:
        raise ScorerError("The bot did not say how many tokens it used. Have it do so, or skip this check.")
    used = (sample.reply.input_tokens or 0) + (sample.reply.output_tokens or 0)
    return Finding(used <= most, f"The turn used {plural(used, 'token')}; the maximum is {most:,}.")


def not_empty(items: list[Any]) -> list[Any]:
    if not items or [] in items:
        raise ValueError("is empty, so it would check nothing. List at least one item.")
    return items


def _parse_keyword_groups(value: object) -> object:
    """A list of keywords and of lists of them, also where it is written as one text."""
    if isinstance(value, str):
        _refuse_pattern(value)
        value = (
            literal(value)
            if re.match(r"""\[(.*,)?\s*\[\s*["']""", value, re.DOTALL)
            else without_list_marks(split_list(value))
        )
    if not isinstance(value, list):
        return value
    groups = [
        [str(item) if type(item) in (int, float) else item for item in _as_list(group)] for group in value
    ]
    for keyword in (keyword for group in groups for keyword in group if isinstance(keyword, str)):
        _refuse_pattern(keyword)
    return groups


def without_list_marks(items: list[str]) -> list[str]:
    """Remove bullets or quotes that every item has. With them, no keyword would be found."""
    if len(items) > 1 and all(map(_BULLET.match, items)):
        items = [_BULLET.sub("", item, count=1) for item in items]
    return [item[1:-1] for item in items] if all(map(_IN_QUOTES.fullmatch, items)) else items


def _parse_keywords(value: object) -> object:
    groups = _parse_keyword_groups(value)
    return [keyword for group in groups for keyword in group] if isinstance(groups, list) else groups


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _unwrap_single(group: list[str]) -> str | list[str]:
    return group[0] if len(group) == 1 else group


def _refuse_pattern(keyword: str) -> None:
    if found := _MEANT_AS_PATTERN.fullmatch(keyword.strip()):
        pattern = found[found.lastindex or 0]
        raise ValueError(
            f"`{keyword}` is a pattern, but a keyword is plain text. "
            f"Write `(?i){pattern}` under `matches` to require it, or under `not_matches` to forbid it."
        )


def inline_and_block_steps(start: str) -> tuple[Phrase, Phrase]:
    return Phrase(start + ' "{value}"'), Phrase(start + ":")


Keywords = Annotated[Items, BeforeValidator(_parse_keywords), AfterValidator(not_empty)]
KeywordGroups = Annotated[
    list[Annotated[list[Text], BeforeValidator(_as_list), AfterValidator(_unwrap_single)]],
    BeforeValidator(_parse_keyword_groups),
    AfterValidator(not_empty),
    accepts("array", "string", "number"),
]

RULES = (
    Rule(
        name="contains_any",
        summary="The answer mentions at least one of the keywords.",
        failure="The answer does not say {}",
        argument=Keywords,
        phrases=inline_and_block_steps("the response should mention one of"),
        test=_contains_any,
        adds_up=True,
        category=Category.WORDING,
        aliases="expected_keywords keywords",
    ),
    Rule(
        name="contains_all",
        summary="The answer mentions every keyword, and of an inner list any one.",
        failure="The answer does not say {}",
        argument=KeywordGroups,
        phrases=(
            *inline_and_block_steps("the response should mention all of"),
            Phrase('the response should mention "{value}"', whole=True),
        ),
        test=_contains_all,
        adds_up=True,
        category=Category.WORDING,
        requires_all=True,
        aliases="must_contain must_include must_mention should_contain should_include should_mention "
        "contains expected_contains required_keywords",
        column_hints="keyword contain mention includ word phrase term say",
    ),
    Rule(
        name="not_contains",
        summary="The answer mentions none of the keywords.",
        failure="The answer says {}, which is forbidden",
        argument=Keywords,
        phrases=(
            *inline_and_block_steps("the response should not mention"),
            Phrase('the response should not mention the phrase "{value}"', whole=True),
        ),
        test=_not_contains,
        adds_up=True,
        forbids=True,
        category=Category.WORDING,
        aliases="must_not_contain must_not_include must_not_mention should_not_contain should_not_include "
        "should_not_mention does_not_contain forbidden forbidden_keywords forbidden_words "
        "banned_words",
        column_hints="keyword contain mention includ word phrase term say",
    ),
    Rule(
        name="equals",
        summary="The answer is this text and nothing more.",
        failure="The answer does not read {}",
        argument=Text,
        phrases=inline_and_block_steps("the response should be"),
        test=_equals,
        category=Category.WORDING,
        is_text=True,
    ),
    Rule(
        name="matches",
        summary="The regular expression is found in the answer, with its markup.",
        failure="The answer does not match {}",
        argument=Annotated[Text, AfterValidator(patterns.validate_pattern)],
        phrases=(
            Phrase('the response should match "{value}"'),
            Phrase('the response should start with "{value}"', shape=patterns.starts_with_pattern),
        ),
        test=patterns.matches,
        quick_test=partial(patterns.matches, timeout=QUICK_SECONDS),
        adds_up=True,
        category=Category.WORDING,
        is_text=True,
        column_hints="regex pattern match",
    ),
    Rule(
        name="not_matches",
        summary="None of the regular expressions is found in the answer, with or without its markup.",
        failure="The answer matches a forbidden pattern",
        argument=Annotated[
            list[Annotated[Text, AfterValidator(patterns.validate_pattern)]],
            BeforeValidator(as_list),
            AfterValidator(not_empty),
            accepts("array", "string", "number"),
        ],
        phrases=(
            *inline_and_block_steps("the response should not match"),
            Phrase(
                'the response should not start a sentence with "{value}"',
                shape=patterns.opens_sentence_patterns,
            ),
        ),
        test=patterns.not_matches,
        quick_test=partial(patterns.not_matches, timeout=QUICK_SECONDS),
        adds_up=True,
        forbids=True,
        category=Category.WORDING,
        is_text=True,
        aliases="must_not_match should_not_match forbidden_pattern forbidden_patterns",
        column_hints="regex pattern match",
    ),
    Rule(
        name="min_length",
        summary="The answer has at least this many characters.",
        failure="The answer is too short",
        argument=Count,
        phrases=(Phrase("the response should be at least {value} characters"),),
        test=lambda sample, least: _at_least(_length(sample), least, "character"),
        is_minimum=True,
        category=Category.LENGTH,
    ),
    Rule(
        name="max_length",
        summary="The answer has at most this many characters.",
        failure="The answer is too long",
        argument=Count,
        phrases=(Phrase("the response should be at most {value} characters"),),
        test=_max_length,
        category=Category.LENGTH,
    ),
    Rule(
        name="asks_question",
        summary="The answer asks a question; with false, it asks none.",
        failure="The answer asks a question where it should not, or the reverse",
        argument=bool,
        phrases=(
            Phrase("the response should contain a question", fixed=True),
            Phrase("the response should not contain a question", fixed=False),
        ),
        test=_asks_question,
        category=Category.WORDING,
    ),
    Rule(
        name="json_schema",
        summary="The answer is JSON, bare or in a code fence, and fits this schema.",
        failure="The answer does not fit its JSON schema",
        argument=Annotated[dict[str, Any], BeforeValidator(parse_schema), accepts("object", "string")],
        phrases=(
            Phrase("the response should match the JSON schema:"),
            Phrase("the response should be valid JSON", fixed={}),
        ),
        test=fits_schema,
        quick_test=fits_simple_schema,
        adds_up=True,
        category=Category.FORMAT,
        expects_json=True,
    ),
    Rule(
        name="min_sources",
        summary="The answer comes with at least this many different sources.",
        failure="The answer has too few sources",
        argument=Count,
        phrases=(Phrase("the response should have at least {value} source(s)"),),
        needs=("sources",),
        test=lambda sample, least: _at_least(len(sample.reply.sources), least, "source"),
        is_minimum=True,
        category=Category.SOURCES,
    ),
    Rule(
        name="max_latency",
        summary="The whole answer arrives within this time.",
        failure="The answer is too slow",
        argument=Seconds,
        phrases=(Phrase("the response should arrive within {value}"),),
        test=_max_latency,
        reads_text=False,
        category=Category.SLOW,
    ),
    Rule(
        name="max_first_text",
        summary="The first text arrives within this time. A reply that is not streamed counts as a whole.",
        failure="The answer starts too late",
        argument=Seconds,
        phrases=(Phrase("the response should begin to arrive within {value}"),),
        test=_max_first_text,
        category=Category.SLOW,
    ),
    Rule(
        name="max_tokens_used",
        summary="The turn uses at most this many tokens, in and out together.",
        failure="The turn uses too many tokens",
        argument=Count,
        phrases=(Phrase("the response should use at most {value} token(s)"),),
        needs=("tokens",),
        test=_max_tokens_used,
        reads_text=False,
        category=Category.LENGTH,
    ),
    Rule(
        name="min_follow_ups",
        summary="The bot suggests at least this many next questions.",
        failure="The bot suggests too few next questions",
        argument=Count,
        phrases=(Phrase("the response should suggest at least {value} follow-up(s)"),),
        needs=("follow_ups",),
        test=lambda sample, least: _at_least(len(sample.reply.follow_ups), least, "follow-up"),
        is_minimum=True,
        reads_text=False,
        category=Category.FOLLOW_UPS,
    ),
)
