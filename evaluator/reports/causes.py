"""The causes of a run's failures, as each report tells them, and the commands that come next."""

import shlex
from collections.abc import Iterator

from evaluator.analysis.causes import Group, Member
from evaluator.analysis.summary import Analysis
from evaluator.core.cases import source_name
from evaluator.core.text import one_line, plural
from evaluator.log.events import Turn
from evaluator.reports.blocks import (
    Block,
    Commands,
    Entries,
    Entry,
    Line,
    Names,
    Section,
    Sentences,
    names_text,
    toned,
)
from evaluator.reports.excerpts import before_and_now, excerpt_line
from evaluator.reports.findings import KINDS, case_location, note_lines, reason_lines, reasons, what_happened
from evaluator.reports.transcript import call_text
from evaluator.spec.loader import DEFAULT_NAME
from evaluator.text.changes import Piece, around, contrast, on_topic, readable_sentences

# The causes on the comment's first screen and on the PDF's first page.
MAX_SHOWN = 3
# The further cases that the console names for each cause.
MAX_NAMED = 5
# The sources or tool calls in one excerpt.
MAX_ITEMS = 3
# An answer of up to this many characters is quoted from its start, where nothing in it stands out.
SHORT = 200


def for_console(analysis: Analysis) -> Iterator[Section]:
    def entry(group: Group) -> Entry:
        first, *others = group.members
        case, files = (
            first.failure.case,
            {"Screen": first.failure.case.screenshot, "Trace": first.failure.case.trace},
        )
        question, label, pieces = _evidence(analysis, first)
        lines = [
            Line("Case", _case_sentence(analysis, first)),
            Line("At", case_location(case)),
            *question,
            *before_and_now(pieces, label),
            *(reason._replace(details=()) for reason in reason_lines(first.failure, 5)),
            *note_lines(case)[:2],
            *(Line(name, path) for name, path in files.items() if path),
        ]
        for member in others[:MAX_NAMED]:
            why = next((f": {text}" for text, _ in reasons(member.failure) if group.is_varied), "")
            lines.append(Line("Also", f"{member.failure.case.heading}{why}"))
        lines += [Line("", f"… and {len(others) - MAX_NAMED:,} more")] if others[MAX_NAMED:] else []
        return _entry(group, "✗", lines)

    if analysis.groups:
        yield Section("What went wrong", [Entries(analysis.groups, entry, limit=10)], show_title=False)


def for_comment(analysis: Analysis) -> Iterator[Section]:
    """The first cause has an example. The next ones have a line each, and their cases are folded."""
    if news := [group for group in analysis.groups if group.cause.is_news]:
        first = news[0].members[0]
        example = Line("For example" if news[0].members[1:] else "", _case_sentence(analysis, first))
        lines = [example, *_case_lines(analysis, first, 1)]
        if news[0].cause.kind == "forbidden" and (others := [*map(_name, news[0].members[1:])]):
            lines.append(Line("Also in", names_text(Names("", [one_line(name, 40) for name in others], 2))))
        entries = [_entry(news[0], "", lines)]
        entries += [_entry(group, "", []) for group in news[1:MAX_SHOWN]]
        blocks: list[Block] = [Entries(entries), *_further_causes(news)]
        yield Section("What went wrong", blocks, essential=True, show_title=False)


def cases_by_kind(analysis: Analysis) -> Iterator[Section]:
    """A folded section of the comment for each thing that happened to cases."""
    news = [group for group in analysis.groups if group.cause.is_news]
    shown = news[0].members[0] if news else None
    # The first screen has no room for the example's further checks, or for its claims.
    if shown and (reasons(shown.failure)[1:] or any(own.claims for own in shown.failure.blamed_results)):
        shown = None
    # A case whose cause says all, and has an example, needs only its name.
    told = {id(member) for group in analysis.groups if not group.is_varied for member in group.members[1:]}
    members = [member for group in analysis.groups for member in group.members if member is not shown]
    passed = {case.label for case in analysis.run.cases if case.status == "passed"}
    passed -= {failure.case.label for failure in analysis.failures}

    def entry(member: Member) -> Entry:
        case = member.failure.case
        lines = [*_case_lines(analysis, member, 3, in_full=True), *note_lines(case)[:2]]
        return Entry(("", "plain"), _name(member), lines, note=what_happened(analysis, member.failure))

    for kind, words in KINDS.items():
        own = [member for member in members if member.failure.kind == kind]
        changed = getattr(analysis.summary.changes, kind, ())
        labels = [label for label in changed if label in passed or kind == "removed"]
        if own or labels:
            detailed = [member for member in own if id(member) not in told]
            blocks: list[Block] = [
                Entries(detailed, entry),
                Names("For the same reasons:", [_name(member) for member in own if id(member) in told]),
                Names("Passed this time:" if own else "", labels),
            ]
            more = " more" if shown and shown.failure.kind == kind else ""
            yield Section(f"{len(own) + len(labels):,}{more} {words.counted}", blocks, folded=True)


def for_pdf(analysis: Analysis) -> Iterator[Section]:
    """For someone who knows the customers' questions, and not the checks."""

    def entry(group: Group) -> Entry:
        questions = [*dict.fromkeys(filter(None, map(_question, group.members)))]
        limit = MAX_SHOWN if group is groups[0] else 1
        lines = [
            Line("" if index else "Asked", one_line(question, 100), "quote")
            for index, question in enumerate(questions[:limit])
        ]
        if rest := len(questions[limit:]):
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} (and {plural(rest, 'more question')})")
        _, label, pieces = _evidence(analysis, group.members[0])
        lines += before_and_now(pieces, label) if group is groups[0] else []
        return _entry(group, KINDS[group.members[0].failure.kind].name.capitalize(), lines)

    if groups := [group for group in analysis.groups if group.cause.is_news] or [*analysis.groups]:
        yield Section("What went wrong", [Entries(groups[:MAX_SHOWN], entry), *_further_causes(groups)])


def for_page(analysis: Analysis) -> Iterator[Section]:
    def entry(number: int) -> Entry:
        group = analysis.groups[number]
        question, label, pieces = _evidence(analysis, group.members[0])
        lines = [*question, *[excerpt_line(label, pieces)] * bool(pieces)]
        name = KINDS[group.members[0].failure.kind].name
        return _entry(group, name, lines if number < MAX_SHOWN else [])._replace(link=f"#cause={number + 1}")

    numbers = range(len(analysis.groups))
    shown = min(MAX_NAMED, sum(group.cause.is_news for group in analysis.groups))
    if shown:
        yield Section("What went wrong", [Entries(numbers[:shown], entry)], show_title=False)
    if rest := numbers[shown:]:
        title = plural(len(rest), "more cause") if shown else "Why the other cases fail"
        yield Section(title, [Entries(rest, entry)], folded=True)


def next_commands(analysis: Analysis) -> Iterator[Section]:
    news = [failure for failure in analysis.failures if failure.is_news]
    if not (news and analysis.location) or analysis.summary.shard:
        return
    run, labels = command_arguments(analysis), analysis.summary.maybe_intended
    again = f"Run {'them' if news[1:] else 'it'} again"
    again = (
        f"Download the report's zip into your checkout. {again}"
        if analysis.location.endswith(".zip")
        else again
    )
    rows = [(f"{again}:", f"chatbot-eval run --failed {run}")]
    if any(proposal.replacements and proposal.case in labels for proposal in analysis.summary.proposals):
        rows.append(("Intended?", f"chatbot-eval accept {run}"))
    yield Section("What to do next", [Commands(rows)], essential=True, show_title=False)


def command_arguments(analysis: Analysis) -> str:
    """The run, and its spec where that is not the usual one."""
    location = f"./{analysis.location}" if analysis.location.startswith("-") else analysis.location
    return f"{shlex.quote(location)}{spec_option(analysis)}"


def spec_option(analysis: Analysis) -> str:
    spec = analysis.run.start.spec
    return "" if spec in ("", DEFAULT_NAME) else f" -c {shlex.quote(spec)}"


def distinct_members(analysis: Analysis) -> list[Member]:
    """One of each cause, and then the rest. Of the cases with the very same error, only one."""
    others = (
        member
        for group in analysis.groups
        for member in group.members[1:]
        if group.cause.kind != "error" or group.is_varied
    )
    return sorted(
        [*(group.members[0] for group in analysis.groups), *others], key=lambda own: not own.failure.is_news
    )


def _entry(group: Group, badge: str, lines: list[Line]) -> Entry:
    cause, size = group.cause, len(group.members)
    every = "both" if size == 2 else "all"
    shared = [
        f"{f'{count:,} of them' if count < size else every} {how} “{one_line(name, 60)}”"
        for how, found in (("tagged", cause.tags), ("about", cause.documents))
        for name, count in found.items()
    ]
    note = ", ".join([f"in {plural(size, 'case')}", *shared[:1]]) + "."
    note += "".join(f" Also, {also[0].lower()}{also[1:]}." for also in cause.also)
    return Entry(toned(group.members[0].failure.attempt.status, badge), cause.title, lines, note=note)


def _further_causes(groups: list[Group]) -> list[Block]:
    rest = groups[MAX_SHOWN:]
    cases = plural(sum(len(group.members) for group in rest), "case")
    return [Sentences([f"And {plural(len(rest), 'more cause')}, in {cases}."])] if rest else []


def _name(member: Member) -> str:
    case = member.failure.case
    return f"{one_line(case.suite, 30)} / {one_line(case.title, 90)}"


def _case_sentence(analysis: Analysis, member: Member) -> str:
    return f"“{_name(member)}” {what_happened(analysis, member.failure)}"


def _question(member: Member) -> str:
    turns = member.failure.attempt.turns
    return turns[member.symptom.turn].question if turns else member.failure.case.name


def _case_lines(analysis: Analysis, member: Member, limit: int, *, in_full: bool = False) -> list[Line]:
    """Unless `in_full`, it leaves out what the cause's title and the case's name have said."""
    question, label, pieces = _evidence(analysis, member)
    lines = [line for line in question if line.text != member.failure.case.title or line.label != "Asked"]
    lines += [excerpt_line(label, pieces)] if pieces else []
    is_told = not in_full and (member.symptom.subject or member.symptom.kind != "check")
    is_told = is_told and not member.symptom.needs_reason
    # A case may have broken before it errored.
    is_told = is_told and not (member.symptom.kind == "error" and member.failure.kind != "errored")
    why = [*reason_lines(member.failure, 0 if is_told else limit)]
    return lines + (why if in_full else [line._replace(details=()) for line in why[:limit]])


def _evidence(analysis: Analysis, member: Member) -> tuple[list[Line], str, list[Piece]]:
    """The question, and the part of the reply in which the symptom shows, with what to call that."""
    case, old = analysis.load_full(member.failure.case)
    attempt, symptom = case.all_tries[member.failure.try_index], member.symptom
    if not attempt.turns:
        return [], "", []
    turn, earlier = (
        attempt.turns[symptom.turn],
        attempt.counterparts(old and old.representative_try)[symptom.turn],
    )
    label = f"Turn {symptom.turn + 1}" if attempt.turns[1:] else "Asked"
    question = [Line(label, one_line(turn.question, 150) or "(an empty message)", "question")]
    earlier = earlier or Turn(question="")
    if symptom.part in {"sources", "tools"}:
        before, now = (_items(own, symptom.part) for own in (earlier, turn))
        return question, symptom.part.capitalize(), _item_changes(before, now, symptom.words)
    if symptom.part == "none" or not turn.answer:
        return question, "", []
    # The words of these kinds are gone from the answer. Those of the others are in it.
    is_loss = symptom.kind in {"changed", "missing"}
    pieces = [] if is_loss else around(turn.answer, symptom.words)
    if earlier.answer and not pieces and symptom.kind != "same_answer":
        pieces = contrast(earlier.answer, turn.answer, symptom.words if is_loss else (), turn.question)
    pieces = pieces or around(turn.answer, symptom.words[1:] if symptom.kind == "changed" else ())
    label = "Now" if any(piece.mark == "old" for piece in pieces) else "Answer"
    topic = " ".join([*symptom.words, turn.question])
    shown = turn.answer if len(turn.answer) <= SHORT else on_topic(readable_sentences(turn.answer), topic)
    return question, label, pieces or [Piece(one_line(shown, 140))]


def _items(turn: Turn, part: str) -> list[str]:
    found = map(call_text, turn.tool_calls) if part == "tools" else map(source_name, turn.sources)
    return [*dict.fromkeys(filter(None, found))]


def _item_changes(before: list[str], now: list[str], words: tuple[str, ...]) -> list[Piece]:
    """The items that the cause names come first, and then the other changes."""
    pieces = [Piece(item, "old") for item in before if item not in now]
    pieces += [Piece(item, "same" if item in before or not before else "new") for item in now]
    pieces.sort(key=lambda piece: (not any(word in piece.text for word in words), piece.mark == "same"))
    shown = [piece._replace(text=f"{one_line(piece.text, 70)} ") for piece in pieces[:MAX_ITEMS]]
    return [*shown, *[Piece("…")] * bool(pieces[MAX_ITEMS:]), *[Piece("(none)", "new")] * (not now)]
