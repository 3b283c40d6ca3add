"""Building a scored check, and reading its argument: a pass mark, a list of texts, or checks by name."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator

from evaluator.checks.base import Family, JudgeMetric, NameValidator, ScoredCheck
from evaluator.checks.rules import without_list_marks
from evaluator.core.cases import Expectation
from evaluator.core.errors import suggest
from evaluator.core.lists import split_list
from evaluator.core.settings import accepts, parse_share, typed

DEFAULT_PASS_MARK = 0.5

_YES, _NO = {"true", "yes"}, {"false", "no"}
# What a rubric, or a fact, must look like. A fact may be a bare amount, but `0.6` is meant as a pass mark.
_RUBRIC, _FACT = re.compile(r"[^\W\d_]"), re.compile(r"\A(?!0?[.,]\d+\Z)[\W_]*+[^\W_]")


def scored_check(
    *, summary: str, pass_mark: float = DEFAULT_PASS_MARK, negatable: bool = False, **fields: Any
) -> ScoredCheck:
    """`false` demands the opposite of a `negatable` check, and switches any other off."""

    def parse(value: object) -> float | dict[str, Any] | None:
        given = value if isinstance(value, dict) else {"min": value}
        _refuse_other_keys(given, "min", "scorer")
        minimum, scorer = given.get("min", True), _chosen_scorer(given, check)
        if str(minimum).lower() in _NO:
            return {"min": pass_mark, "negated": True, **scorer} if negatable else None
        mark = _parse_pass_mark(minimum, pass_mark)
        return {"min": mark, **scorer} if scorer else mark

    argument = Annotated[
        float | dict[str, Any] | None,
        BeforeValidator(parse),
        accepts("boolean", "number", "string", "object"),
    ]
    fields.setdefault("argument", argument)
    check = ScoredCheck(summary=f"{summary} Default pass mark: {pass_mark}.", **fields)
    return check


def text_check(*, name: str, remedy: str, takes_list: bool = False, **fields: Any) -> ScoredCheck:
    """Each of its texts, a rubric or a fact, becomes a check with its own score and history.

    With `takes_list`, one cell or step may hold several texts.
    """

    def parse_one(item: object) -> dict[str, Any]:
        given = item if isinstance(item, dict) else {"text": item}
        if len(given) == 1 and given.keys().isdisjoint(("text", "min", "scorer")):
            raise ValueError(f"has `: ` after `{next(iter(given))}`. Put the whole text in quotes.")
        _refuse_other_keys(given, "text", "min", "scorer")
        text = given.get("text")
        if (
            not (isinstance(text, str) and (_FACT if takes_list else _RUBRIC).search(text))
            or text.lower() in _YES
        ):
            raise ValueError(remedy)
        mark = _parse_pass_mark(given.get("min", True))
        return {"text": str(text).strip(), "min": mark, **_chosen_scorer(given, check)}

    def parse(value: object) -> list[dict[str, Any]] | None:
        if str(value).lower() in _NO:
            return None
        value = split_facts(value) if takes_list and isinstance(value, str) else value
        criteria = [parse_one(item) for item in (value if isinstance(value, list) else [value])]
        if not criteria:
            raise ValueError("is empty. Give it a text, or remove it.")
        return [criterion for at, criterion in enumerate(criteria) if criterion not in criteria[:at]]

    kind: Any = list[dict[str, Any]] if takes_list else object
    check = scored_check(
        name=name,
        argument=Annotated[kind, PlainValidator(parse), accepts("string", "array", "object", "boolean")],
        split=lambda criteria: (Expectation(name, criterion) for criterion in criteria),
        is_text=True,
        **fields,
    )
    return check


def split_facts(text: str) -> list[str]:
    """A fact is a sentence, so a comma does not end it."""
    return without_list_marks(split_list(text, at_commas=False))


def check_family(*, name: str, family: Family, **fields: Any) -> ScoredCheck:
    def split(members: dict[str, Any]) -> Iterator[Expectation]:
        return (Expectation(f"{name}.{member}", value) for member, value in members.items() if value)

    argument = Annotated[
        dict[str, Any] | None,
        BeforeValidator(partial(_parse_members, family.validate_name)),
        accepts("string", "array", "object", "boolean"),
    ]
    return scored_check(name=name, family=family, argument=argument, split=split, **fields)


def _parse_pass_mark(value: object, default: float = DEFAULT_PASS_MARK) -> float:
    return default if str(value).lower() in _YES else parse_share(value)


def _refuse_other_keys(given: dict[str, Any], *keys: str) -> None:
    for key in given:
        if key not in keys:
            raise ValueError(f"has the unknown key `{key}`. {suggest(key, keys)}")


def _chosen_scorer(given: dict[str, Any], check: ScoredCheck) -> dict[str, str]:
    if "scorer" not in given:
        return {}
    if given["scorer"] not in check.scorers:
        raise ValueError(f"cannot have the scorer `{given['scorer']}`. {suggest('', check.scorers)}")
    return {"scorer": str(given["scorer"])}


def _parse_members(validate_name: NameValidator, value: object) -> dict[str, dict[str, Any] | None] | None:
    """Checks by name, each with `min` and its options. None switches one off."""
    if str(value).lower() in _NO:
        return None
    if not isinstance(value, dict):
        value = dict.fromkeys(map(str, value if isinstance(value, list) else [value]), True)
    if not value:
        raise ValueError("is empty. Give it a name, or remove it.")
    members: dict[str, dict[str, Any] | None] = {}
    for name, given in value.items():
        options = typed(given) if isinstance(given, dict) else {"min": given}
        minimum = options.pop("min", True)
        if minimum is None or str(minimum).lower() in _NO:
            members[validate_name(name, None)] = None
        else:
            members[validate_name(name, options)] = {"min": _parse_pass_mark(minimum), "options": options}
    return members


def g_eval(*steps: str, reads: tuple[str, ...] = ()) -> JudgeMetric:
    """The judge follows these steps. `reads` shows it "expected_output" or "context" too."""
    options = {"evaluation_steps": list(steps), "evaluation_params": ["input", "actual_output", *reads]}
    return JudgeMetric("GEval", options)


def conversational_g_eval(*steps: str) -> JudgeMetric:
    return JudgeMetric("ConversationalGEval", {"evaluation_steps": list(steps)})


# Also tells whether an answer without claims declines to answer.
HAS_INFORMATION = g_eval(
    "Decide whether the actual output gives information on what the input asks, right or wrong.",
    "Give a very low score if it says that it does not know, has no information or found nothing.",
    "Give a very high score if it answers, even with a caveat.",
)
