"""What a case is known by across runs. After a change here, no case would match its stored baselines."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from evaluator.checks.library import is_prohibition, is_scored
from evaluator.core.cases import Ask, Case, OwnStep, PageStep, Restart, Simulate, Step, Verify
from evaluator.core.text import digest, slug
from evaluator.targets.page_steps import public_arguments


def _normalized(value: Any) -> Any:
    """An accent may be saved as part of its letter or after it, and the case is the same."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    if isinstance(value, dict):
        return {key: _normalized(item) for key, item in value.items()}
    return [_normalized(item) for item in value] if isinstance(value, list | tuple) else value


def case_id(given: str | None, texts: list[str]) -> str:
    """Without a given one, it is derived from what the case asks."""
    if given:
        return unicodedata.normalize("NFC", given.strip())
    texts = _normalized(texts)
    return f"{slug(' '.join(texts[-1].split()[:6]), 40) or 'case'}-{digest(texts, 8)}"


@dataclass
class _Turn:
    ask: Ask | None = None
    user: Any = None
    new_conversation: bool = False
    checks: list[Step] = field(default_factory=list)
    before: list[PageStep | OwnStep] = field(default_factory=list)
    after: list[PageStep | OwnStep] = field(default_factory=list)


def fingerprints(fields: Mapping[str, Any], steps: Sequence[Step]) -> tuple[str, str]:
    """Hashes of all that the case asks and expects, and of what it asks alone. Wording counts in neither."""
    turns, values = _turns(steps), _normalized(fields)
    full, asked = ([_content(turn, with_checks) for turn in turns] for with_checks in (True, False))
    return digest([values, full]), digest([values, asked])


def _turns(steps: Sequence[Step]) -> list[_Turn]:
    turns = [_Turn()]
    restarted = False
    for step in steps:
        action, turn = step.action, turns[-1]
        restarted |= isinstance(action, Restart)
        if isinstance(action, Ask | Simulate):
            if turn.ask or turn.checks:
                # Steps between two questions lead up to the second.
                turns.append(_Turn(before=turn.after))
                turn.after, turn = [], turns[-1]
            turn.ask, turn.user = (action, None) if isinstance(action, Ask) else (action.opening, action.user)
            is_first = len(turns) == 1 and not turn.before
            turn.new_conversation, restarted = (
                (turn.ask.new_conversation or restarted) and not is_first,
                False,
            )
        elif isinstance(action, Verify):
            turn.checks.append(step)
        elif isinstance(action, PageStep | OwnStep):
            (turn.after if turn.ask or turn.checks else turn.before).append(action)
    return turns


def _content(turn: _Turn, with_checks: bool) -> list[Any]:
    """Parts that a turn lacks are left out, so that a new kind of part changes no stored hash."""
    ask = turn.ask or Ask(None)
    checks = sorted(turn.checks, key=lambda step: not step.implied) if with_checks else []
    verifies = [step.action for step in checks if isinstance(step.action, Verify)]
    scored = next((verify for verify in verifies if is_scored(verify.expectation.check)), ask)
    references, context = (scored.references, scored.context) if with_checks else ((), ask.context)
    others = [
        [_described(step) for step in group if with_checks or not _verifies(step)]
        for group in (turn.before, turn.after)
    ]
    options = {
        "afresh": turn.new_conversation,
        "instructs": ask.context_in_prompt and ask.context,
        "earlier": ask.earlier,
        "may_reject": ask.may_reject,
    }
    return [
        *_normalized([ask.text, references, context]),
        _check_hashes(verifies, references, context),
        *(others if any(others) else ()),
        *([_normalized(turn.user.model_dump())] if turn.user else ()),
        *([_normalized(options)] if any(options.values()) else ()),
    ]


def _verifies(step: PageStep | OwnStep) -> bool:
    return step.verifies if isinstance(step, OwnStep) else step.role == "verifies"


def _described(step: PageStep | OwnStep) -> Any:
    return step.content if isinstance(step, OwnStep) else (step.wording, public_arguments(step))


def _check_hashes(verifies: list[Verify], references: tuple[str, ...], context: tuple[str, ...]) -> list[str]:
    """Two lists of forbidden things mean the same as one list of both."""
    forbidden: dict[str, list[str]] = {}
    hashes = []
    for verify in verifies:
        name, value = verify.expectation.check, verify.expectation.value
        if is_prohibition(name) and isinstance(value, list):
            known = forbidden.setdefault(name, [])
            known += [item for item in value if item not in known]
        elif is_scored(name) and (verify.references, verify.context) != (references, context):
            hashes.append(digest(_normalized([name, value, verify.references, verify.context])))
        else:
            hashes.append(digest([name, _normalized(value)]))
    return sorted(hashes + [digest([name, _normalized(items)]) for name, items in forbidden.items()])


def with_unique_ids(cases: list[Case]) -> list[Case]:
    """Cases without an id that ask the same are told apart by the rest of their content."""
    uses = Counter(case.id for case in cases)
    repeats: Counter[str] = Counter()
    for index, case in enumerate(cases):
        if uses[case.id] > 1 and case.derived_id:
            longer = f"{case.id}-{case.fingerprint[:6]}"
            repeats[longer] += 1
            cases[index] = replace(case, id=longer if repeats[longer] == 1 else f"{longer}-{repeats[longer]}")
    return cases
