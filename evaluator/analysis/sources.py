"""The documents that came into the answers' sources since the baseline, and those that went."""

from collections import defaultdict
from collections.abc import Iterable

from evaluator.analysis.metrics import Pair
from evaluator.core.cases import Record, source_name
from evaluator.log.events import CaseEnd


class SourceChange(Record):
    document: str
    # The cases that cited it and no longer do, and the reverse, as `suite/id`.
    went_from: list[str]
    came_to: list[str]


def source_changes(pairs: Iterable[Pair]) -> list[SourceChange]:
    """Retrieval may vary. So a document counts only if every try of one run has it, and none of the other."""
    went, came = defaultdict(list), defaultdict(list)
    for case, previous in pairs:
        now, before = _by_try(case), _by_try(previous)
        if now and before:
            for document in set.intersection(*before).difference(*now):
                went[document].append(case.label)
            for document in set.intersection(*now).difference(*before):
                came[document].append(case.label)
    changes = (
        SourceChange(document=name, went_from=went[name], came_to=came[name]) for name in {*went, *came}
    )
    return sorted(changes, key=lambda own: (-len(own.went_from), -len(own.came_to), own.document))


def _by_try(case: CaseEnd) -> list[set[str]]:
    return [
        {name for turn in attempt.turns for name in map(source_name, turn.sources) if name}
        for attempt in case.all_tries
        if attempt.answered and any(turn.latency_ms is not None for turn in attempt.turns)
    ]
