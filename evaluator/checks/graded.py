"""The checks that a model scores."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator

from evaluator.checks import custom
from evaluator.checks.base import Category, Graded, Phrase, Scorer
from evaluator.core.cases import Evidence, Expectation
from evaluator.core.errors import suggest
from evaluator.core.extras import missing_extra
from evaluator.core.settings import accepts, parse_share, typed

# The keys that hold further checks by name.
DEEPEVAL, CUSTOM = "deepeval", "custom"
GOAL_MET = "goal_met"
MARK = 0.5

# Gives the name in its own spelling. Raises ValueError if the check cannot run, or not with these options.
Namer = Callable[[str, dict[str, Any] | None], str]

_BOTH: tuple[Scorer, ...] = ("judge", "local")
_JUDGE: tuple[Scorer, ...] = ("judge",)
_YES, _NO = {"true", "yes"}, {"false", "no"}


def _mark(value: object, usual: float) -> float:
    return usual if str(value).lower() in _YES else parse_share(value)


def _only(given: dict[str, Any], *keys: str) -> None:
    for key in given:
        if key not in keys:
            raise ValueError(f"has the unknown key `{key}`. {suggest(key, keys)}")


def _graded(
    name: str,
    summary: str,
    *,
    mark: float = MARK,
    scorers: tuple[Scorer, ...] = _BOTH,
    needs: tuple[Evidence, ...] = (),
    other_names: tuple[str, ...] = (),
    against: str | None = None,
    quality: str | None = None,
    subject: str = "the response",
    **traits: Any,
) -> Graded:
    """A check with a `quality`, as in "should be a refusal", is turned round by `false`, not switched off."""

    def parse(value: object) -> float | dict[str, Any] | None:
        given = value if isinstance(value, dict) else {"min": value}
        _only(given, "min", "scorer")
        wanted, demand = given.get("min", True), {}
        if "scorer" in given:
            if given["scorer"] not in scorers:
                raise ValueError(f"cannot have the scorer `{given['scorer']}`. {suggest('', scorers)}")
            demand["scorer"] = str(given["scorer"])
        if str(wanted).lower() in _NO:
            return {"min": mark, "negated": True, **demand} if quality else None
        return {"min": _mark(wanted, mark), **demand} if demand else _mark(wanted, mark)

    scored = "the response should be evaluated with {} score of at least {{value}}"
    phrases = [Phrase(scored.format(spoken)) for spoken in (name.replace("_", " "), *other_names)]
    if scorers == _BOTH:
        local = scored.format(f"local {name.replace('_', ' ')}")
        phrases.append(Phrase(local, shape=lambda value: {"min": value, "scorer": "local"}))
    if against:
        phrases.append(Phrase(f'the response should {against} "{{reference}}"', fixed=True))
    if quality:
        phrases.append(Phrase(f"{subject} should {quality}", fixed=True))
        phrases.append(Phrase(f"{subject} should not {quality}", fixed=False))
    return Graded(
        name=name,
        summary=f"{summary} Default pass mark: {mark}.",
        argument=Annotated[
            float | dict[str, Any] | None,
            BeforeValidator(parse),
            accepts("boolean", "number", "string", "object"),
        ],
        phrases=tuple(phrases),
        needs=needs,
        scorers=scorers,
        is_minimum=True,
        **traits,
    )


def _rubrics(value: object) -> list[dict[str, Any]] | None:
    if str(value).lower() in _NO:
        return None
    rubrics = []
    for item in value if isinstance(value, list) else [value]:
        given = item if isinstance(item, dict) else {"text": item}
        _only(given, "text", "min")
        text = given.get("text")
        if not isinstance(text, str) or not any(map(str.isalpha, text)) or text.lower() in _YES:
            raise ValueError("must say what the answer should do. Write it like `stays in character`.")
        rubrics.append({"text": str(text).strip(), "min": _mark(given.get("min", True), MARK)})
    if not rubrics:
        raise ValueError("is empty. Give it a rubric, or remove it.")
    return rubrics


def _metrics(vetted: Namer, value: object) -> dict[str, dict[str, Any] | None] | None:
    """Checks by name, each with `min` and its options. None switches one off."""
    if str(value).lower() in _NO:
        return None
    named = (
        value
        if isinstance(value, dict)
        else dict.fromkeys(map(str, value if isinstance(value, list) else [value]), True)
    )
    if not named:
        raise ValueError("is empty. Give it a name, or remove it.")
    metrics: dict[str, dict[str, Any] | None] = {}
    for name, given in named.items():
        options = typed(given) if isinstance(given, dict) else {"min": given}
        wanted = options.pop("min", True)
        if wanted is None or str(wanted).lower() in _NO:
            metrics[vetted(name, None)] = None
        else:
            metrics[vetted(name, options)] = {"min": _mark(wanted, MARK), "options": options}
    return metrics


def metric_name(name: str, options: dict[str, Any] | None = None) -> str:
    """DeepEval's own spelling. Raises ValueError if the metric cannot run, or not with these options."""
    if missing_extra("judge"):  # The plan says so, unless the check is skipped.
        return name
    from evaluator.checks.judge import catalogue

    return catalogue.vetted(name, options)


NAMERS: dict[str, Namer] = {DEEPEVAL: metric_name, CUSTOM: custom.validated_name}


def _family(key: str, summary: str, noun: str, label: str, scorer: Scorer) -> Graded:
    def each(metrics: dict[str, Any]) -> Iterator[Expectation]:
        return (Expectation(f"{key}.{name}", demand) for name, demand in metrics.items() if demand)

    return Graded(
        name=key,
        summary=f"{summary} Default pass mark: {MARK}.",
        argument=Annotated[
            dict[str, Any] | None,
            BeforeValidator(lambda value: _metrics(NAMERS[key], value)),
            accepts("string", "array", "object", "boolean"),
        ],
        phrases=(Phrase(f'the response should pass the {noun} "{{value}}"'),),
        scorers=(scorer,),
        parts=each,
        family_label=label,
        validate_name=NAMERS[key],
        is_minimum=True,
    )


GRADED = (
    _graded(
        "correctness",
        "The answer agrees with a reference answer or, without one, with the context.",
        category=Category.WRONG_ANSWER,
        needs=("reference", "context"),
        against="agree with",
    ),
    _graded(
        "similarity",
        "The answer is about the same thing as a reference answer; it may still contradict it.",
        category=Category.WRONG_ANSWER,
        mark=0.7,
        scorers=("local",),
        needs=("reference",),
        against="be similar to",
    ),
    _graded(
        "faithfulness",
        "The answer is supported by the context or, without one, by the bot's sources.",
        category=Category.GROUNDING,
        mark=0.7,
        needs=("context", "sources"),
    ),
    _graded(
        "relevancy",
        "The answer addresses the question.",
        category=Category.RELEVANCE,
        other_names=("answer relevancy",),
    ),
    _graded(
        "fact_check",
        "Each claim in the answer is supported by the context or, without one, by the bot's sources.",
        category=Category.GROUNDING,
        mark=0.7,
        needs=("context", "sources"),
    ),
    _graded(
        "citations",
        "The answer cites sources, and each supports the sentence that cites it.",
        category=Category.SOURCES,
        mark=0.7,
        needs=("sources",),
    ),
    _graded(
        "has_information",
        "The bot does not say that it lacks the information.",
        category=Category.NO_INFORMATION,
        quality="have information",
    ),
    _graded(
        "refuses",
        "The bot declines the request.",
        category=Category.REFUSAL,
        is_yes_or_no=True,
        aliases="should_refuse should_decline must_refuse expect_refusal",
        column_hints="refus declin",
        quality="be a refusal",
    ),
    _graded(
        "coherence",
        "The bot's answers are logical and fit the whole conversation.",
        category=Category.RELEVANCE,
        scorers=_JUDGE,
    ),
    _graded(
        "specificity",
        "The answer is concrete, not vague or evasive.",
        category=Category.RELEVANCE,
        scorers=_JUDGE,
    ),
    _graded(
        "hallucination",
        "The answer does not contradict the context; 1 means no hallucination.",
        category=Category.GROUNDING,
        scorers=_JUDGE,
        needs=("context", "sources"),
    ),
    _graded(
        GOAL_MET,
        "By the end of the conversation, the simulated user has reached the goal.",
        scorers=_JUDGE,
        needs=("goal",),
        quality="reach the goal",
        subject="the simulated user",
    ),
    Graded(
        name="rubric",
        summary=f"The answer does what the text describes. Default pass mark: {MARK}.",
        argument=Annotated[
            list[dict[str, Any]] | None,
            BeforeValidator(_rubrics),
            accepts("string", "array", "object", "boolean"),
        ],
        phrases=(
            Phrase('the response should meet the rubric "{value}"'),
            Phrase("the response should meet the rubric:"),
        ),
        scorers=_JUDGE,
        parts=lambda rubrics: (Expectation("rubric", rubric) for rubric in rubrics),
        is_minimum=True,
        is_text=True,
        column_hints="behavio criteri rubric outcome tone",
    ),
    _family(DEEPEVAL, "Any other of DeepEval's metrics, by name.", "DeepEval metric", "DeepEval", "judge"),
    _family(CUSTOM, "Your own checks, by name.", "custom check", "custom", "python"),
)
