"""Joining logged calls into conversations."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from evaluator.importers.logs.found import Call, Found, Test
from evaluator.importers.logs.votes import dislike_test


class Conversation(NamedTuple):
    questions: tuple[str, ...]
    is_disliked: bool
    # Set where somebody wrote expectations for it.
    test: Test | None = None


def conversations(found: Found) -> Iterator[Conversation]:
    """The tests come first."""
    logged = chain((call.votes for call in found.calls), (test.votes for test in found.tests))
    is_bad = dislike_test(chain.from_iterable(chain(logged, found.votes.values())))
    for test in found.tests:
        is_disliked = any(map(is_bad, test.votes))
        if is_disliked and test.is_copied:
            del test.keys["reference"]
        yield Conversation(test.questions, is_disliked, test if test.keys else None)
    traces: dict[object, list[Call]] = defaultdict(list)
    for number, call in enumerate(found.calls):
        traces[call.trace or number].append(call)
    sessions: dict[object, list[Call]] = defaultdict(list)
    for key, calls in traces.items():
        # The outermost call has the user's own words. One further in may have a prompt around them.
        outer = min(calls, key=lambda call: (not call.is_root, call.time))
        session = next(filter(None, (call.session for call in calls)), "")
        apart = (*found.votes.get(outer.trace, ()), *found.votes.get(session, ()))
        votes = (*apart, *(vote for call in calls for vote in call.votes))
        sessions[session or (key,)].append(outer._replace(votes=votes))
    for calls in sessions.values():
        questions: tuple[str, ...] = ()
        # Beside messages that are marked as the user's, those under a name are the bot's.
        is_marked = any(call.speaker == "user" for call in calls)
        own = (call for call in calls if not (is_marked and call.speaker == "named"))
        for call in sorted(own, key=lambda call: call.time):
            questions = _joined(questions, call.questions)
        if questions:
            yield Conversation(questions, any(is_bad(vote) for call in calls for vote in call.votes))


def _joined(so_far: tuple[str, ...], sent: tuple[str, ...]) -> tuple[str, ...]:
    """A request may repeat all of the earlier messages, the latest few, or none."""
    overlaps = range(min(len(so_far), len(sent)), 0, -1)
    return so_far + sent[next((size for size in overlaps if so_far[-size:] == sent[:size]), 0) :]
