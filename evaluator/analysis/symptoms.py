"""What can be seen in one failure that other failures may share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from evaluator.analysis.edits import declining_sentence, edits_for
from evaluator.analysis.failures import Failure
from evaluator.analysis.formatting import metric_name
from evaluator.checks.base import Category, PassCriterion, Rule, ScoredCheck
from evaluator.checks.library import lookup
from evaluator.core.cases import FactChange, source_name
from evaluator.core.text import digest, one_line
from evaluator.log.events import ASSERTION, CheckResult, Try, Turn
from evaluator.text.visible import fold, plain

Kind = Literal[
    "error", "forbidden", "changed", "source", "refusal", "cut_off", "missing", "same_answer", "check"
]
# "none" is for a fault that no excerpt would show, such as a slow answer.
Part = Literal["answer", "sources", "tools", "none"]

_PARTS: dict[str, Part] = {"tools": "tools", "sources": "sources", "fields": "none"}
# Numbers and codes that differ with each request.
_REQUEST_ID = re.compile(r"\b(?=[\w-]*\d)[\w-]{6,}|\d+\.\d+")
_SENTENCE_END = re.compile(r"""[.!?。！？]["')\]*_]*\s*\Z""")
_DOES_NOT = re.compile(r"\bdoes not (\w+)")


@dataclass(frozen=True)
class Symptom:
    # Of two symptoms that equally many failures share, the earlier kind explains more.
    kind: Kind
    # A sentence without its full stop, in which `{}` stands for the subject.
    title: str
    subject: str = ""
    # What two failures must have in common, if that is not the subject.
    shared: str | None = None
    # Where it shows: the turn's position, the part of the reply, and the words there or gone from there.
    turn: int = 0
    part: Part = "answer"
    words: tuple[str, ...] = ()
    # Whether it may be chance in a single case.
    needs_company: bool = False
    # Whether only the check's reason says what was found, such as the number of calls.
    needs_reason: bool = False
    # The baseline's answer, where cases that had the same one are no company for each other.
    before: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.kind, self.title, fold(self.subject) if self.shared is None else self.shared

    def title_for(self, subject: str, *, is_regression: bool) -> str:
        title = _DOES_NOT.sub(_no_longer, self.title) if is_regression else self.title
        return title.replace("{}", subject)


def _no_longer(found: re.Match[str]) -> str:
    return f"no longer {found[1]}{'es' if found[1].endswith('ch') else 's'}"


def symptoms_of(failure: Failure, attempt: Try, baseline: Try | None) -> list[Symptom]:
    """`attempt` is the failure's try at full length. An error or something forbidden is told by itself."""
    last = failure.turn_index
    if (failure.case.status == "errored" and attempt.errors) or not failure.blamed:
        message = next(iter(attempt.errors), attempt.fault.message if attempt.fault else "The case failed")
        is_step = not attempt.errors and (not attempt.fault or attempt.fault.kind == ASSERTION)
        shared = _REQUEST_ID.sub("", message)
        return [Symptom("check" if is_step else "error", "{}", one_line(message).rstrip("."), shared, last)]
    earlier = attempt.counterparts(baseline)
    found = [
        replace(symptom, turn=number, needs_reason=_needs_reason(attempt.turns[number].checks[position]))
        for number, position in failure.blamed
        for symptom in _of_check(
            attempt.turns[number].checks[position], attempt.turns[number], earlier[number]
        )
    ]
    if forbidden := [symptom for symptom in found if symptom.kind == "forbidden"]:
        return forbidden
    definitions = [lookup(check.name) for check in failure.blamed_results]
    if not all(check and check.category is Category.SLOW for check in definitions):
        found += [replace(own, turn=last) for own in _of_reply(attempt.turns[last], earlier[last])]
    return found


def _needs_reason(result: CheckResult) -> bool:
    return bool(result.changes) or (
        isinstance(result.expected, dict) and isinstance(lookup(result.name), Rule)
    )


def _of_change(change: FactChange) -> Symptom:
    was, now = _quoted(change.was), _quoted(change.now or "")
    match change.kind:
        case "answers":
            return Symptom("refusal", "The bot now declines to answer", words=(change.now or "",))
        case "declines":
            return Symptom("check", "The bot answers where it used to decline")
        case "source":
            return Symptom("source", "The answer does not cite {}", was, part="sources")
        case "tool" | "argument":
            verb = "call" if change.kind == "tool" else "pass"
            return Symptom("missing", f"The bot does not {verb} {{}}", was, part="tools")
    if change.now:
        return Symptom(
            "changed", "The answer says {}", f"{now} instead of {was}", words=(change.was, change.now)
        )
    return Symptom("missing", "The answer does not say {}", was, words=(change.was,))


def _of_check(result: CheckResult, turn: Turn, earlier: Turn | None) -> Iterator[Symptom]:
    if result.changes:
        yield from map(_of_change, result.changes)
        return
    check = lookup(result.name)
    title = check.failure if check and check.failure else f"The check “{metric_name(result.name)}” fails"
    part = _PARTS.get(check.needs[0], "answer") if check and check.needs and not result.claims else "answer"
    part = "none" if check and (check.category is Category.SLOW or result.name.startswith("max_")) else part
    items = [*(result.failed_items or _as_list(result.expected))]
    if isinstance(check, ScoredCheck):
        criterion = PassCriterion.of(result.expected)
        items = [criterion.text]
        title = check.negated_failure if criterion.negated else title
    edits = edits_for(0, result, turn, earlier) if part == "answer" else []
    for edit in edits:
        subject = f"{_quoted(edit.new)} instead of {_quoted(edit.old)}"
        yield Symptom("changed", "The answer says {}", subject, words=(edit.old, edit.new))
    if "{}" in title:
        kind: Kind = "forbidden" if check and check.forbids else "source" if part == "sources" else "missing"
        # Of a list in which any item would do, all are missing together.
        for words in map(_as_list, items if check and check.per_item else [items]):
            texts = tuple(map(str, words))
            yield Symptom(kind, title, " or ".join(map(_quoted, texts[:3])), part=part, words=texts)
    elif not edits:
        doubted = sorted(result.claims, key=lambda claim: claim.status != "contradicted")
        words = [claim.text for claim in doubted if claim.status != "supported"]
        yield Symptom(
            "forbidden" if check and check.forbids else "check", title, part=part, words=tuple(words)
        )


def _of_reply(turn: Turn, earlier: Turn | None) -> Iterator[Symptom]:
    """What has changed in the reply, whichever check noticed."""
    before = earlier.answer if earlier else ""
    if (declining := declining_sentence(turn.answer)) and not declining_sentence(before):
        yield Symptom("refusal", f"The bot {'now ' * bool(before)}declines to answer", words=(declining,))
    is_shorter = 0 < len(turn.answer) < 0.8 * len(before)
    if is_shorter and _SENTENCE_END.search(before) and not _SENTENCE_END.search(turn.answer):
        ending = " ".join(plain(turn.answer).split()[-5:])
        yield Symptom("cut_off", "The answer stops in mid-sentence", words=(ending,), needs_company=True)
    if turn.answer and turn.answer != before:
        title = "The bot gives one and the same answer to different questions"
        yield Symptom(
            "same_answer",
            title,
            shared=digest(turn.answer),
            needs_company=True,
            before=before and digest(before),
        )
    if earlier and earlier.tool_calls and not turn.tool_calls:
        yield Symptom("missing", "The bot no longer calls any tool", part="tools", needs_company=True)
    if earlier and earlier.sources and not turn.sources:
        yield Symptom("missing", "The answer has lost all its sources", part="sources", needs_company=True)
    kept = set(map(source_name, turn.sources))
    for name in map(source_name, earlier.sources if earlier else ()):
        if name and name not in kept:
            lost = Symptom("source", "The answer does not cite {}", _quoted(name), part="sources")
            yield replace(lost, needs_company=True)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _quoted(text: str) -> str:
    return f"“{one_line(text, 70)}”"
