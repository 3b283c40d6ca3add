"""The `questions` command: its checks of the input, and what it tells the user."""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from evaluator.core.errors import Exit, InputError, Place, Problem
from evaluator.core.files import EncodingError, display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import plural
from evaluator.datasets.questions.generator import Limits, QuestionGenerator
from evaluator.datasets.questions.question_file import ID, QUESTION, QuestionFile
from evaluator.datasets.questions.sections import Section, read_sections
from evaluator.datasets.sheet import read_sheet, sheet_path
from evaluator.importers.report_settings import NO_JUDGE, load_review_settings
from evaluator.reports.console import escape_for_terminal, make_console, print_problems
from evaluator.suites.tables.files import validate_writable, write_table
from evaluator.suites.tables.table import Table


def write_questions(
    redact: Redactor,
    docs: Path,
    spec: Path | None,
    file_name: str,
    encoding: str,
    count: int | None,
    per_section: int,
    unanswerable: int,
    roles: bool,
    force: bool,
) -> Exit:
    path, console = sheet_path(file_name), make_console()

    def say(text: str) -> None:
        console.print(escape_for_terminal(redact(text), 1000), soft_wrap=True)

    # A text says why there is no judge.
    judge = load_review_settings(spec, os.environ, redact).judge
    sections = read_sections(docs, encoding, roles=roles)
    _validate_path(path, force=force)
    if isinstance(judge, str) and judge != NO_JUDGE and path.exists():
        problem = "was not updated, because questions from headings would replace the judge's."
        raise InputError.at(
            Place(display_path(path)), f"{problem} {redact(judge)} Set it, or remove `judge`."
        )
    if isinstance(judge, str) and unanswerable:
        raise InputError.at(None, f"--unanswerable needs a judge. {redact(judge)}")
    file = QuestionFile(_read_existing(path, encoding, say), sections, redact.identifier)
    generator = QuestionGenerator(file, sections, Limits(count, per_section, unanswerable))
    pages = {section.file for section in sections}
    say(f"Read {plural(len(sections), 'section')} in {plural(len(pages), 'file')}.")
    if isinstance(judge, str):
        say(f"{judge} Without one, the questions are derived from headings and FAQ entries.")
        generator.add_from_headings()
    else:
        say(f"Asking {judge.model}. The questions are model-written: read them before you rely on them.")
        generator.add_from_judge(judge, redact)
    for line in _describe_work(generator):
        say(line)
    table = file.table()
    if table.rows:
        if any(row.has_user_cells for row in file.stale):
            say(f"Some rows lose their collected answers, so the old file is saved as {_back_up(path)}.")
        write_table(table)
        for line in _describe_file(file, sections, path, unanswerable):
            say(line)
    return _report_failures(generator, path, redact, written=bool(table.rows))


def _report_failures(generator: QuestionGenerator, path: Path, redact: Redactor, *, written: bool) -> Exit:
    problems = [
        Problem(Place(redact(section.location)), f"the judge failed on this section. {redact(reason)}")
        for section, reason in generator.failed.items()
    ]
    if not written:
        problem = "was not written, as no question was usable. Check the judge, or try a stronger model."
        problems.insert(0, Problem(Place(display_path(path)), problem))
    elif problems:
        failed = plural(len(problems), "section")
        make_console().print(f"The judge failed on {failed}. Run again with --force to retry.")
    print_problems(make_console(stderr=True), problems)
    return Exit.NOT_EVALUATED if problems else Exit.PASSED


def _validate_path(path: Path, *, force: bool) -> None:
    """This comes first, so that nothing is spent on questions that cannot be saved."""
    place, folder = Place(display_path(path)), next(filter(os.path.exists, path.resolve().parents))
    if os.path.isdir(path) or not (folder.is_dir() and os.access(folder, os.W_OK)):  # noqa: PTH112
        raise InputError.at(place, "cannot be written. Name another file with --file-name.")
    if os.path.lexists(path) and not force:
        raise InputError.at(place, "exists. Update it with --force, or name another with --file-name.")


def _read_existing(path: Path, encoding: str, say: Callable[[str], None]) -> Table:
    if not (path.exists() and path.stat().st_size):
        return Table(path, [], [])
    try:
        sheet = read_sheet(path, encoding)
    except EncodingError:
        raise
    except InputError as error:
        say(f"The old file cannot be read, so it is saved as {_back_up(path)} and replaced. {error}")
        return Table(path, [], [])
    validate_writable(sheet)
    return sheet


def _back_up(path: Path) -> str:
    candidates = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
    copy = next(candidate for candidate in candidates if not candidate.exists())
    try:
        shutil.copy(path, copy)
    except OSError as error:
        problem = f"cannot be copied ({error.strerror}). Check its permissions and the disk."
        raise InputError.at(Place(display_path(path)), problem) from None
    return display_path(copy)


def _describe_work(generator: QuestionGenerator) -> Iterator[str]:
    if (usage := generator.usage).calls:
        cost = "" if usage.cost is None else f", ${usage.cost:.2f}"
        tokens = usage.input_tokens + usage.output_tokens
        yield f"Judge: {plural(usage.calls, 'call')}, {plural(tokens, 'token')}{cost}."
    if rejected := [f"{number:,} {reason}" for reason, number in generator.rejected.most_common() if number]:
        yield f"Left out: {', '.join(rejected)}."
    if generator.unsupported_facts:
        yield f"Left out {plural(generator.unsupported_facts, 'fact')} that the passage does not support."


def _describe_file(
    file: QuestionFile, sections: Sequence[Section], path: Path, unanswerable: int
) -> Iterator[str]:
    for row in file.stale:
        verb = "Rewrote" if row.cells[ID] in file.ids else "Dropped"
        loss = " and lost its other cells" if row.has_user_cells else ""
        cause = f"{row.old_location} has changed or gone"
        yield f"{verb} {row.cells[ID]}{loss}, as {cause}: {row.cells[QUESTION]}"
    rows = [*file.kept, *file.added]
    covered = len({row.section for row in rows} - {None})
    yield (
        f"Wrote {plural(len(rows), 'question')} to {display_path(path)}: {len(file.added):,} new, "
        f"{len(file.kept):,} kept. They cover {covered:,} of {plural(len(sections), 'section')}."
    )
    if unanswerable:
        found = sum(row.unanswerable for row in rows)
        yield f"Unanswerable: {found:,} of the {unanswerable:,} that were asked for."
    yield f"To run them, add a suite with `fixtures: {display_path(path)}` to your spec."
