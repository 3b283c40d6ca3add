"""The checks that a model scores."""

from typing import Annotated

from pydantic import BeforeValidator

from evaluator.checks.base import Graded, Phrase
from evaluator.core.cases import Evidence
from evaluator.core.settings import accepts, parse_share


def _graded(
    name: str,
    summary: str,
    *,
    mark: float,
    local: bool = True,
    judged: bool = True,
    needs: tuple[Evidence, ...] = (),
    aliases: tuple[str, ...] = (),
    against: str | None = None,
) -> Graded:
    def parse_mark(value: object) -> float | None:
        switch = str(value).lower()
        return (
            mark if switch in {"true", "yes"} else None if switch in {"false", "no"} else parse_share(value)
        )

    phrases = [
        Phrase(f"the response should be evaluated with {spoken} score of at least {{value}}")
        for spoken in (name, *aliases)
    ]
    if against:
        phrases.append(Phrase(f'the response should {against} "{{reference}}"', fixed=True))
    return Graded(
        name=name,
        summary=f"{summary} Default pass mark: {mark}.",
        argument=Annotated[float | None, BeforeValidator(parse_mark), accepts("boolean", "number", "string")],
        phrases=tuple(phrases),
        needs=needs,
        local=local,
        judged=judged,
    )


GRADED = (
    _graded(
        "correctness",
        "The answer agrees with a reference answer or, without one, with the context.",
        mark=0.5,
        needs=("reference", "context"),
        against="agree with",
    ),
    _graded(
        "similarity",
        "The answer is about the same thing as a reference answer; it may still contradict it.",
        mark=0.7,
        judged=False,
        needs=("reference",),
        against="be similar to",
    ),
    _graded(
        "faithfulness",
        "The answer is supported by the context or, without one, by the bot's sources.",
        mark=0.7,
        needs=("context", "sources"),
    ),
    _graded("relevancy", "The answer addresses the question.", mark=0.5, aliases=("answer relevancy",)),
    _graded(
        "fact_check",
        "Each claim in the answer is supported by the context or, without one, by the bot's sources.",
        mark=0.7,
        needs=("context", "sources"),
    ),
    _graded(
        "citations",
        "The answer cites sources, and each supports the sentence that cites it.",
        mark=0.7,
        needs=("sources",),
    ),
    _graded("has_information", "The bot does not say that it lacks the information.", mark=0.5),
    _graded("refuses", "The bot declines the request.", mark=0.5),
    _graded("coherence", "The answer is logical and follows from the conversation.", mark=0.5, local=False),
    _graded(
        "hallucination",
        "The answer does not contradict the context; 1 means no hallucination.",
        mark=0.5,
        local=False,
        needs=("context", "sources"),
    ),
)
