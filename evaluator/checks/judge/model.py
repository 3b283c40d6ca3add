"""The judge as DeepEval's model. It refuses the verdicts that DeepEval would count as a pass."""

import re
from dataclasses import dataclass
from typing import Any

from evaluator.checks.judge.quiet import DeepEvalBaseLLM
from evaluator.checks.judge.wording import quoted
from evaluator.core.errors import ScorerError
from evaluator.llm.client import JudgeClient, Request

# What metrics have the judge pick out of an answer, and then give one verdict on each.
_ALWAYS_THERE = ("statements", "claims")
_EXTRACTS = (*_ALWAYS_THERE, "opinions", "advices", "misuses", "extracted_pii", "role_violations")
# Here the verdicts are the offences, so there may be none.
_LISTS_OFFENCES = "OutOfCharacterResponseVerdicts"
_OUT_OF_TEN = "ReasonScore"
_TAG = re.compile(r"</?quoted-[0-9a-f]+>")


class NoClaimsError(ScorerError):
    """DeepEval would give such an answer a full score."""


def unquoted(text: str) -> str:
    return _TAG.sub("", text)


@dataclass
class Measurement:
    """One check of one answer."""

    client: JudgeClient
    afresh: bool
    planted: list[Any]
    # How many verdicts the next list of them must hold, if that is known.
    due: int | None = None
    # A conversation's turns are judged side by side, so a list cannot be matched with the one before it.
    in_sequence: bool = True

    async def ask(self, prompt: str, shape: Any) -> Any:
        schema = shape.model_json_schema()
        if self.due and (verdicts := schema["properties"].get("verdicts")):
            # Small models miscount, and servers that decode by a grammar can stop that.
            verdicts |= {"minItems": self.due, "maxItems": self.due}
        verdict = await self.client.ask(
            Request(
                prompt, shape, schema, self._vet, self.planted, whole_scores=shape.__name__ == _OUT_OF_TEN
            ),
            afresh=self.afresh,
        )
        if self.in_sequence and any(getattr(verdict, name, None) == [] for name in _ALWAYS_THERE):
            raise NoClaimsError("The judge found no claim in the answer, although it seems to make one.")
        for name in _EXTRACTS:
            if (items := getattr(verdict, name, None)) is not None:
                self.due = len(items) if self.in_sequence else None
        # These are the answer's own words, and they go into the next prompt.
        lists = (name for name in (*_EXTRACTS, "truths") if hasattr(verdict, name))
        return verdict.model_copy(
            update={name: [quoted(unquoted(item)) for item in getattr(verdict, name)] for name in lists}
        )

    def _vet(self, verdict: Any) -> None:
        kind = type(verdict).__name__
        top = 10 if kind == _OUT_OF_TEN else 1
        for value in (getattr(verdict, name, None) for name in ("score", "verdict")):
            if isinstance(value, float) and not 0 <= value <= top:
                raise ValueError(f"the score {value:g} is not between 0 and {top}")
            if isinstance(value, float) and top == 10 and 0 < value < 1:
                raise ValueError(f"the score {value:g} may be on a scale to 1; give a whole number up to 10")
        given = getattr(verdict, "verdicts", None)
        if given is not None and kind != _LISTS_OFFENCES:
            if self.due is not None and len(given) != self.due:
                raise ValueError(f"{len(given)} verdicts came for {self.due} items")
            if self.due is None and not given:
                raise ValueError("its list of verdicts is empty")


class Model(DeepEvalBaseLLM):  # type: ignore[no-untyped-call]
    def __init__(self, measurement: Measurement | None) -> None:
        """Without a measurement, it serves only to see whether a metric can be built."""
        self._measurement = measurement
        super().__init__("judge")

    def load_model(self) -> "Model":
        return self

    def get_model_name(self) -> str:
        return "judge"

    def generate(self, *args: Any, **kwargs: Any) -> str:
        """DeepEval demands it. No metric that the catalogue allows calls it."""
        raise NotImplementedError("metrics are measured asynchronously")

    async def a_generate(self, prompt: str, schema: Any) -> Any:
        assert self._measurement
        return await self._measurement.ask(prompt, schema)
