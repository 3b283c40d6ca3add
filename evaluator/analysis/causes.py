"""Grouping failures by what they share. Every report tells them by these causes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, get_args

from evaluator.analysis.failures import Failure, LoadFull
from evaluator.analysis.symptoms import Kind, Symptom, symptoms_of
from evaluator.analysis.verdict import Cause
from evaluator.core.cases import source_name
from evaluator.log.events import CaseEnd

# With more causes of one sort than this, the small ones are told as one.
MAX_ALIKE = 5
# The share of their cases from which a cause is not small.
LARGE = 1 / 3
# The share of a cause's cases that must have a tag, a document or a further symptom for it to be named.
MOST = 2 / 3
# The characters of the subjects that one title lists.
SUBJECTS_LENGTH = 60


class Member(NamedTuple):
    failure: Failure
    # The one that puts it in its group, and all that it has.
    symptom: Symptom
    symptoms: list[Symptom]
    # The first source of its answer, before and now.
    documents: set[str]


class Group(NamedTuple):
    cause: Cause
    # The first is the example.
    members: list[Member]

    @property
    def is_varied(self) -> bool:
        """Whether the title leaves open what is wrong in each case."""
        is_open = self.cause.kind == "check" or self.members[0].symptom.needs_reason
        return is_open or len({member.symptom.key for member in self.members}) > 1


def group_by_cause(failures: Sequence[Failure], cases: Sequence[CaseEnd], load_full: LoadFull) -> list[Group]:
    """What decided the verdict comes first, and then what more cases share. `cases` are all of the run's."""
    members = [_member(failure, load_full) for failure in failures]
    found = [
        sorted(group, key=lambda member: member.failure.urgency)
        for is_news in (True, False)
        for group in _merged(_grouped([own for own in members if own.failure.is_news == is_news]))
    ]
    found.sort(key=lambda group: (not group[0].failure.is_news, group[0].failure.urgency, -len(group)))
    tags = Counter(tag for case in cases for tag in set(case.tags))
    return [Group(_cause(group, tags, len(cases)), group) for group in found]


def _member(failure: Failure, load_full: LoadFull) -> Member:
    case, previous = load_full(failure.case)
    attempt, baseline = case.all_tries[failure.try_index], previous and previous.representative_try
    symptoms = [*{own.key: own for own in symptoms_of(failure, attempt, baseline)[::-1]}.values()][::-1]
    turns = (
        [attempt.turns[failure.turn_index], attempt.counterparts(baseline)[failure.turn_index]]
        if attempt.turns
        else []
    )
    documents = {source_name(turn.sources[0]) for turn in turns if turn and turn.sources}
    # A file of questions names the section that each was written from.
    documents.add(str(case.notes.get("source", "")).partition("#")[0])
    return Member(failure, symptoms[0], symptoms, documents - {""})


def _grouped(members: list[Member]) -> Iterator[list[Member]]:
    """Each failure goes with the symptom that most failures have."""
    having: dict[tuple[str, ...], dict[int, Symptom]] = defaultdict(dict)
    for index, member in enumerate(members):
        for symptom in member.symptoms:
            having[symptom.key][index] = symptom
    taken: set[int] = set()
    for key in sorted(having, key=lambda key: (-len(having[key]), get_args(Kind).index(key[0]))):
        free = {index: symptom for index, symptom in having[key].items() if index not in taken}
        distinct = {own.before or members[index].failure.case.asks or index for index, own in free.items()}
        if len(distinct) > 1 or not all(symptom.needs_company for symptom in free.values()):
            taken.update(free)
            yield [members[index]._replace(symptom=symptom) for index, symptom in free.items()]


def _merged(groups: Iterable[list[Member]]) -> Iterator[list[Member]]:
    """Many groups that differ only in their keyword, say, become one. A large one stays by itself."""
    alike: dict[tuple[str, str], list[list[Member]]] = defaultdict(list)
    for group in groups:
        alike[group[0].symptom.kind, group[0].symptom.title].append(group)
    for own in alike.values():
        size = sum(map(len, own))
        small = [group for group in own if len(group) <= LARGE * size] if len(own) > MAX_ALIKE else []
        yield from (group for group in own if not small or len(group) > LARGE * size)
        if small:
            yield [member for group in small for member in group]


def _cause(members: list[Member], tags: Counter[str], size_of_run: int) -> Cause:
    first, needed = members[0], max(2, MOST * len(members))
    is_regression = all(own.failure.kind in {"broke", "lasting", "unconfirmed"} for own in members)
    subjects = [*{own.symptom.key: own.symptom.subject for own in members}.values()]
    title = first.symptom.title_for(_listed(subjects), is_regression=is_regression)
    own_tags = Counter(tag for own in members for tag in dict.fromkeys(own.failure.case.tags))
    # A tag that most of the other cases have too says nothing.
    telling = [
        tag
        for tag, count in own_tags.items()
        if count >= needed and 2 * (tags[tag] - count) < size_of_run - len(members)
    ]
    tag = max(telling, key=lambda tag: (own_tags[tag], -tags[tag]), default=None)
    documents = Counter(name for own in members for name in sorted(own.documents) if name not in title)
    document, citing = max(documents.items(), key=lambda pair: pair[1], default=("", 0))
    return Cause(
        title=title,
        kind=first.symptom.kind,
        is_news=first.failure.is_news,
        cases=[own.failure.case.label for own in members],
        tags={tag: own_tags[tag]} if tag else {},
        documents={document: citing} if citing >= needed and first.symptom.kind != "source" else {},
        also=[own.title_for(own.subject, is_regression=is_regression) for own in _further(members, needed)],
    )


def _further(members: list[Member], needed: float) -> list[Symptom]:
    """One more symptom that most of them have, unless it only repeats the first in other words."""
    first = members[0]
    counts = Counter(symptom.key for own in members for symptom in own.symptoms)
    others = (
        symptom
        for symptom in first.symptoms
        if counts[symptom.key] >= needed and symptom.key != first.symptom.key
        if symptom.kind not in {"check", "same_answer"}
        if {symptom.kind, first.symptom.kind} != {"changed", "missing"}
    )
    return sorted(others, key=lambda symptom: get_args(Kind).index(symptom.kind))[:1]


def _listed(subjects: list[str]) -> str:
    shown = subjects[:1]
    for subject in subjects[1:3]:
        shown += [subject] if sum(map(len, [*shown, subject])) <= SUBJECTS_LENGTH else []
    rest = len(subjects) - len(shown)
    return ", ".join(shown) + (f" or {rest:,} other{'s' * (rest > 1)}" if rest else "")
