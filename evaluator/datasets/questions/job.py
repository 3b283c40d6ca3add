"""What `questions` does, and what it tells the user."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path

from evaluator.core.errors import Exit, InputError, Place, Problem
from evaluator.core.files import EncodingError, display_path
from evaluator.core.text import plural
from evaluator.datasets.questions.book import Book
from evaluator.datasets.questions.filling import Counts, Filling
from evaluator.datasets.questions.sections import Section, read_sections
from evaluator.datasets.sheet import ID, QUESTION, read_sheet
from evaluator.reports.console import escape_for_terminal, make_console, print_problems
from evaluator.spec.review import NO_JUDGE, ReviewSettings
from evaluator.suites.tables.files import validate_writable, write_table
from evaluator.suites.tables.table import Table


def write_questions(
    docs: Path,
    path: Path,
    settings: ReviewSettings,
    counts: Counts,
    encoding: str,
    *,
    roles: bool,
    force: bool,
) -> Exit:
    redact, console, judge = settings.redact, make_console(), settings.judge

    def say(text: str) -> None:
        console.print(escape_for_terminal(redact(text), 1000), soft_wrap=True)

    sections = read_sections(docs, encoding, roles=roles)
    _vet(path, force=force)
    if isinstance(judge, str) and judge != NO_JUDGE and path.exists():
        problem = "would have its questions replaced by plain ones."
        raise InputError.at(
            Place(display_path(path)), f"{problem} {redact(judge)} Set it, or remove the `judge`."
        )
    if isinstance(judge, str) and counts.unanswerable:
        raise InputError.at(None, f"--unanswerable needs a judge. {redact(judge)}")
    book = Book(_old_sheet(path, encoding, say), sections, redact.identifier)
    filling = Filling(book, sections, counts)
    say(f"Read {plural(len(sections), 'section')} in {plural(len({one.file for one in sections}), 'file')}.")
    if isinstance(judge, str):
        say(f"{judge} Without one, the questions are plain ones, derived from headings and FAQ entries.")
        filling.from_headings()
    else:
        say(f"Asking {judge.model}. The questions are model-written: read them before you rely on them.")
        filling.from_judge(judge, redact)
    sheet = book.sheet()
    if sheet.rows:
        if any(map(book.has_other_cells, book.stale)):
            say(f"Some rows lose their collected answers, so the old file is saved as {_backed_up(path)}.")
        write_table(sheet)
    for line in (*_costs(filling), *(_changes(book, sections, path, counts) if sheet.rows else ())):
        say(line)
    problems = [
        Problem(Place(redact(section.place)), f"the judge failed on this section. {redact(reason)}")
        for section, reason in filling.failed.items()
    ]
    if not sheet.rows:
        remedy = "Check the judge, or try a stronger model."
        problems.insert(
            0, Problem(Place(display_path(path)), f"was not written, as there is no question. {remedy}")
        )
    elif problems:
        say(
            f"The judge failed on {plural(len(problems), 'section')}. Run again with --force to fill them in."
        )
    print_problems(make_console(stderr=True), problems)
    return Exit.NOT_EVALUATED if problems else Exit.PASSED


def _vet(path: Path, *, force: bool) -> None:
    """Before the judge is paid."""
    place, folder = Place(display_path(path)), next(filter(os.path.exists, path.resolve().parents))
    if os.path.isdir(path) or not (folder.is_dir() and os.access(folder, os.W_OK)):  # noqa: PTH112
        raise InputError.at(place, "cannot be written. Name another file with --file-name.")
    if os.path.lexists(path) and not force:
        raise InputError.at(place, "exists. Update it with --force, or name another with --file-name.")


def _old_sheet(path: Path, encoding: str, say: Callable[[str], None]) -> Table:
    if not (path.exists() and path.stat().st_size):
        return Table(path, [], [])
    try:
        sheet = read_sheet(path, encoding)
    except EncodingError:
        raise
    except InputError as error:
        say(f"No row can be kept, and the old file is saved as {_backed_up(path)}. {error}")
        return Table(path, [], [])
    validate_writable(sheet)
    return sheet


def _backed_up(path: Path) -> str:
    copy = next(one for n in count(1) if not (one := path.with_name(f"{path.name}.{n}.bak")).exists())
    try:
        shutil.copy(path, copy)
    except OSError as error:
        problem = f"cannot be copied ({error.strerror}). Check its permissions and the disk."
        raise InputError.at(Place(display_path(path)), problem) from None
    return display_path(copy)


def _costs(filling: Filling) -> Iterator[str]:
    if (usage := filling.usage).calls:
        cost = "" if usage.cost is None else f", ${usage.cost:.2f}"
        tokens = usage.input_tokens + usage.output_tokens
        yield f"Judge: {plural(usage.calls, 'call')}, {plural(tokens, 'token')}{cost}."
    if rejected := +filling.rejected:
        yield f"Left out: {', '.join(f'{number:,} {reason}' for reason, number in rejected.most_common())}."


def _changes(book: Book, sections: Sequence[Section], path: Path, counts: Counts) -> Iterator[str]:
    for row in book.stale:
        verb = "Rewrote" if book.has(row.cells[ID]) else "Dropped"
        loss = ", without its other cells" if verb == "Rewrote" else ", with its other cells"
        yield (
            f"{verb} {row.cells[ID]}{loss * book.has_other_cells(row)}, "
            f"as {row.former} has changed or gone: {row.cells[QUESTION]}"
        )
    rows = [*book.kept, *book.added]
    covered = len({row.section for row in rows} - {None})
    yield (
        f"Wrote {plural(len(rows), 'question')} to {display_path(path)}: {len(book.added):,} new, "
        f"{len(book.kept):,} kept. They cover {covered:,} of {plural(len(sections), 'section')}."
    )
    if counts.unanswerable:
        found = sum(row.unanswerable for row in rows)
        yield f"Unanswerable: {found:,} of the {counts.unanswerable:,} that were asked for."
    yield f"To run them, give a suite of your spec `fixtures: {display_path(path)}`."
