"""The `import` command."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

from rich.progress import Progress

from evaluator.checks.library import is_scored
from evaluator.checks.local_scorer import METHODS
from evaluator.checks.personal_data import Known, is_a_detail
from evaluator.checks.same_facts import SAME_FACTS
from evaluator.core.errors import Exit, InputError, Place, Problem
from evaluator.core.files import display_path
from evaluator.core.lists import split_list
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural, slug
from evaluator.datasets.importing.case_file import Case, CaseFile
from evaluator.datasets.importing.copies import MAX_TURNS, Group, key_of, merge_copies
from evaluator.datasets.importing.made_up import MadeUp
from evaluator.datasets.importing.spread import choose, worth
from evaluator.importers.logs.found import Found, Test
from evaluator.importers.logs.records import read_file
from evaluator.importers.logs.sessions import conversations
from evaluator.log.events import WARM_UP_BUDGET
from evaluator.reports.console import escape_for_terminal, make_console

# The most lines that are named for one problem.
MAX_PLACES = 20
# The default warm-up teaches `same_facts` about this many cases in one run.
MANY_CASES = WARM_UP_BUDGET // 10

_SAID_BY_THE_USER = ("goal", "persona")


def import_cases(
    redact: Redactor,
    files: Sequence[Path],
    output: Path,
    limit: int | None,
    keep: Sequence[str],
    encoding: str,
) -> Exit:
    for file in files:
        if not file.is_file() or (output.exists() and file.samefile(output)):
            problem = (
                "is the output too. Name another with -o."
                if file.is_file()
                else "is no file. Check the path."
            )
            raise InputError.at(Place(display_path(file)), problem)
    kept = _kept(keep)
    target, console, found = CaseFile(output), make_console(), Found()
    with Progress(console=console, transient=True, disable=not console.is_interactive) as bars:
        for file in files:
            _read(file, encoding, found, bars)
        found.name_empty_traces()
        existing = [*target.cases()]
        read = bars.track(conversations(found), description="Merging near-copies")
        groups, present = merge_copies(read, (key_of(questions) for _, questions in existing))
        ranked = choose(groups, limit) if limit else sorted(groups, key=worth, reverse=True)
        endings = {name.rpartition("-")[2] for name, _ in existing} | target.imported
        new = [
            own for own in ranked if endings.isdisjoint(own.hashes) and (own.test or own.key not in present)
        ]
        details: Counter[str] = Counter()
        cases = [
            _case(group, MadeUp(group.hashes[0], details, kept), found)
            for group in bars.track(new, description="Writing")
        ]
    errors = make_console(stderr=True)
    for title, problems in (("Left out", found.bad_lines), ("Not translated", found.untranslated)):
        for line in _problem_lines(problems):
            errors.print(f"{title}: {escape_for_terminal(line, 2000)}", soft_wrap=True)
    if not groups:
        remedy = "Give a log with the users' messages. A tracing tool records them only if you tell it to."
        raise InputError.at(Place(", ".join(map(display_path, files))), f"holds no conversation. {remedy}")
    if cases:
        target.add(cases, [own for group in new for own in group.hashes])
    total = sum(group.wordings.total() for group in groups)
    console.print(f"Read {plural(total, 'conversation')}, or {len(groups):,} without near-copies.")
    skipped = f" {len(ranked) - len(new):,} had been added before." * (len(new) < len(ranked))
    name = escape_for_terminal(display_path(output))
    console.print(f"Added {plural(len(cases), 'case')} to {name}.{skipped}", soft_wrap=True)
    for note in _notes(new, cases, details, name) if cases else ():
        console.print(note, soft_wrap=True)
    return Exit.PASSED


def _kept(given: Sequence[str]) -> Known:
    entries = [entry for text in given for entry in split_list(text)]
    if wrong := [entry for entry in entries if not is_a_detail(entry)]:
        raise InputError.at(None, f"--keep: `{wrong[0]}` is no address, @domain or number. Correct it.")
    return Known(entries, entries)


def _read(file: Path, encoding: str, found: Found, bars: Progress) -> None:
    task, shown = bars.add_task("Reading", total=100), 0

    def on_read(share: float) -> None:
        nonlocal shown
        if int(share * 100) > shown:
            bars.update(task, completed=(shown := int(share * 100)))

    read_file(file, encoding, found, on_read)
    bars.remove_task(task)


def _case(group: Group, made_up: MadeUp, found: Found) -> Case:
    test = group.test
    if test and test.is_written:
        questions, keys = [*group.questions], test.keys
    else:
        questions = [*map(made_up.replaced, group.questions)]
        keys = _without_details(test, made_up, found) if test else {}
    opening = normalize("NFC", questions[0] if questions else keys["goal"]).split()[:6]
    words = " ".join(word for word in opening if not re.search(r"[\d@]", word))
    case: Case = {"id": f"{slug(words, 40) or 'case'}-{group.hashes[0]}"}
    if questions[1:]:
        case["turns"] = [{"question": question} for question in questions]
    elif questions:
        case["question"] = questions[0]
    case |= keys if keys.keys() & {"reference", "expect", "goal"} else {SAME_FACTS.name: True} | keys
    case |= {"tags": ["disliked"], "x-disliked": group.disliked} if group.disliked else {}
    return case | {"x-asked": group.wordings.total()}


def _without_details(test: Test, made_up: MadeUp, found: Found) -> dict[str, Any]:
    """A detail that the user did not give cannot be made up: the bot would never say the new one."""
    keys: dict[str, Any] = {
        key: made_up.replaced(test.keys[key]) for key in _SAID_BY_THE_USER if key in test.keys
    }
    left_out = []

    def safe(parts: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, value in parts.items():
            if stranger := next(made_up.strangers(value), None):
                left_out.append(f"{name}: held {stranger.kind}")
                remedy = "If that is your company's own, delete the output and name it with `--keep`."
                problem = f"`{name}`: holds {stranger.kind} ({stranger.hint}). {remedy}"
                found.untranslated.append(Problem(test.place, problem))
            else:
                yield name, made_up.expected(value)

    keys |= safe({key: own for key, own in test.keys.items() if key not in (*keys, "expect")})
    keys |= {"expect": expect} if (expect := dict(safe(test.keys.get("expect", {})))) else {}
    return keys | ({"x-not-translated": left_out} if left_out else {})


def _problem_lines(problems: Sequence[Problem]) -> Iterator[str]:
    """One line for each file and message."""
    alike: dict[tuple[str, str], list[str]] = {}
    for problem in dict.fromkeys(problems):
        alike.setdefault((problem.place.file if problem.place else "", problem.message), []).append(
            str(problem.place)
        )
    for (_, message), places in alike.items():
        more = f" and {len(places) - MAX_PLACES:,} more" * (len(places) > MAX_PLACES)
        yield f"{', '.join(places[:MAX_PLACES])}{more}: {message}"


def _notes(groups: Sequence[Group], cases: Sequence[Case], details: Counter[str], name: str) -> Iterator[str]:
    if not all(group.test and group.test.is_written for group in groups):
        kinds = ", ".join(f"{kind} ({number:,})" for kind, number in details.items())
        yield f"Replaced by made-up ones: {kinds}." if kinds else "No personal details were recognised."
        unknown = "Names, postal addresses, birth dates, passwords, and order or customer numbers"
        yield f"{unknown} are not recognised. Read the file before you commit it."
    if any(group.test and group.test.is_written for group in groups):
        yield "promptfoo's tests are copied as you wrote them, with any addresses and numbers."
    if disliked := sum(bool(group.disliked) for group in groups):
        yield f"Tagged `disliked`: {plural(disliked, 'case')}. Write down what the bot should say there."
    if long := sum(len(group.questions) == MAX_TURNS for group in groups):
        yield f"{plural(long, 'case')} reached the limit of {MAX_TURNS} turns. Later turns are left out."
    scored = {check for case in cases for check in case.get("expect", ()) if is_scored(check)}
    if any("goal" in case for case in cases) or not scored <= METHODS.keys():
        yield "Some cases need a `judge` in the spec."
    elif scored or any("reference" in case for case in cases):
        yield "Some cases need the `local` extra, or a `judge` in the spec."
    if len(cases) > MANY_CASES:
        yield "That many take long to run. For a first gate, delete the file and import with `--limit 100`."
    yield "\nIf the spec does not name the file yet, add this under `suites`:"
    yield f"  - name: imported\n    fixtures: {name}"
    if any(SAME_FACTS.name in case for case in cases):
        yield "`same_facts` learns from `chatbot-eval run --warm-up`, or from the Action's next run on main."
