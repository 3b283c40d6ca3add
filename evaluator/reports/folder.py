"""A run's output folder: which files are ours, and writing them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Self

from filelock import BaseFileLock, FileLock, Timeout

from evaluator.analysis.summary import Analysis
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, write_atomically
from evaluator.core.text import digest, slug
from evaluator.log.events import CaseEnd, Run
from evaluator.log.reader import LOG_NAME, read_beside_log
from evaluator.reports.comment import render_comment
from evaluator.reports.pdf_process import PdfProcess
from evaluator.reports.summary import run_document
from evaluator.targets.base import FailureArtifacts

SUMMARY, JUNIT, COMMENT, HTML, PDF = REPORTS = (
    "summary.json",
    "junit.xml",
    "comment.md",
    "report.html",
    "report.pdf",
)

# Added to the reports of an earlier run when the next one is refused.
OLD = ".old"
LOCK = ".chatbot-eval.lock"

# For each suffix, a pattern that tells our file from another tool's file of the same name.
_SIGNATURES = {
    ".jsonl": rb'\A\{"event": ?"run_start"|\A\{"e[^\n]{0,18}\Z',
    ".json": rb'\A\{\s*"format": ?\d+,\s*"(name|summary|file)"',
    ".xml": rb'(?s)\A<\?xml [^>]*>\s*<testsuites name=.*(<property name="target"|"chatbot-evaluator")',
    ".md": "(?s)\\A### (✅|❌|⚠|🧩).*\n<sub>\\d".encode(),
    ".html": rb":root \{ --brand: #",
    ".pdf": rb"/Creator \(chatbot-evaluator\)|/BaseFont /MPDFAA\+FiraSans",
}
_SCREENSHOT = re.compile(r"screenshots/[\w-]*-[0-9a-f]{12}\.png")
_TRACE = re.compile(r"traces/[\w-]*-[0-9a-f]{12}\.zip")


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S")


def unused_path(path: Path) -> Path:
    """The path, or else the first numbered one that does not exist."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


def report_files(name: str, output: Path | None, inputs: Iterable[Path] = ()) -> tuple[Path, Path]:
    """Where a report's JSON and PDF go. Their folder is made."""
    folder = output or unused_path(Path("reports", f"{name}-{timestamp()}"))
    files = folder / f"{name}.json", folder / f"{name}.pdf"
    place, remedy = Place(display_path(folder)), "Choose another output folder."
    if {file.resolve() for file in files} & {path.resolve() for path in inputs}:
        raise InputError.at(place, f"holds a log that has the name of a report. {remedy}")
    _refuse_foreign(files)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError.at(place, f"cannot be used for the reports ({error.strerror}). {remedy}") from None
    return files


def stored_summary(path: Path) -> dict[str, Any] | None:
    """A log under another name, such as a kept baseline, is not the one that the summary is about."""
    if path.suffix != ".jsonl" or path.name == LOG_NAME:
        with suppress(ValueError):
            match json.loads(read_beside_log(path, SUMMARY) or b""):
                case {"verdict": "passed" | "failed" | "error", "reasons": list()} as summary:
                    return dict(summary)
    return None


def _is_ours(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        suffix = Path(path.name.removesuffix(OLD)).suffix
        content = file.read(-1 if suffix == ".pdf" else 100_000)
        return not content or bool(re.search(_SIGNATURES[suffix], content))
    return False


def _refuse_foreign(paths: Iterable[Path]) -> None:
    if foreign := [path for path in paths if path.is_file() and not _is_ours(path)]:
        problem = f"holds {', '.join(path.name for path in foreign)}, which we did not write."
        remedy = "Move that away, or choose another output folder."
        raise InputError.at(Place(display_path(foreign[0].parent)), f"{problem} {remedy}")


def _screenshot_paths(cases: Iterable[CaseEnd]) -> Iterator[str]:
    """Only paths of our own pattern, because a log from elsewhere could name any file."""
    return (case.screenshot for case in cases if case.screenshot and _SCREENSHOT.fullmatch(case.screenshot))


def _read_screenshot(folder: Path, name: str) -> bytes | None:
    path = folder / name
    return path.read_bytes() if _SCREENSHOT.fullmatch(name) and path.is_file() else None


class OutputFolder:
    """A context manager that locks the folder against other runs.

    If the run is refused, it renames the reports of an earlier run, so that no CI step reads them.
    """

    def __init__(self, path: Path | None) -> None:
        self._named_by_user = path is not None
        self.path = path or unused_path(Path("reports", timestamp()))
        self._lock: BaseFileLock | None = None
        self._prepared = False
        self.pdf_process = PdfProcess()

    def __enter__(self) -> Self:
        self.pdf_process.start()  # Before the lock is taken, which it would otherwise hold too.
        if self._named_by_user and self.path.is_dir():
            self._acquire()
        return self

    def __exit__(self, *_: object) -> None:
        self.pdf_process.stop()
        with suppress(OSError):
            for path in (self.path / name for name in REPORTS if self._lock and not self._prepared):
                if _is_ours(path):
                    path.replace(path.with_name(path.name + OLD))
        self._release()

    def _acquire(self) -> None:
        lock = FileLock(self.path / LOCK, timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            problem = "is in use by another run. Wait for that one, or choose another output folder."
            raise InputError.at(Place(display_path(self.path)), problem) from None
        except (OSError, NotImplementedError):  # Not every file system has locks.
            pass
        self._lock = lock

    def _release(self) -> None:
        lock, self._lock = self._lock, None
        if lock:
            with suppress(OSError):
                (self.path / LOCK).unlink()
            lock.release()

    def continue_in(self, path: Path) -> None:
        """For a run that finishes the one in that folder. If it is refused, that run's reports stay."""
        self.path, self._prepared = path, True
        self._acquire()

    @property
    def log(self) -> Path:
        return self.path / LOG_NAME

    @property
    def has_verdict(self) -> bool:
        return (self.path / SUMMARY).exists() or (self.path / f"{SUMMARY}{OLD}").exists()

    def _create(self) -> None:
        """Two runs that start in the same second get a folder each."""
        while not self._lock:
            try:
                self.path.mkdir(parents=True, exist_ok=self._named_by_user)
            except FileExistsError:
                if self._named_by_user or not self.path.exists():
                    raise
                self.path = unused_path(Path("reports", timestamp()))
            else:
                self._acquire()

    def holds(self, run: Path) -> bool:
        """Whether `run` is this folder or its log."""
        return self.log.exists() and self.log.resolve() in (run.resolve(), run.resolve() / LOG_NAME)

    def prepare(self, baseline: Path | None, replayed: Path | None = None, kept: Run | None = None) -> None:
        """Clear an earlier run's files, so that none of them can pass for this run's.

        A log that this run reads is renamed. `kept` is the run to resume: its screenshots and traces stay,
        and so does its log until the new one replaces it.
        """
        named = {name for case in (kept.cases if kept else ()) for name in (case.screenshot, case.trace)}
        artifacts = (path for path in self._old_artifacts() if f"{path.parent.name}/{path.name}" not in named)
        try:
            self._create()
            reports = [self.path / f"{name}{end}" for name in REPORTS for end in ("", OLD)]
            _refuse_foreign([self.log, *reports])
            self._prepared = True
            for role, run in (("baseline", baseline), ("replayed", replayed)):
                if run and self.holds(run):
                    self.log.rename(unused_path(self.path / f"{role}-{timestamp()}.jsonl"))
            for path in (*reports, *artifacts):
                path.unlink(missing_ok=True)
            if kept is None:
                self.log.unlink(missing_ok=True)  # Truncating it would also empty its hard links.
                self.log.touch()
        except OSError as error:
            problem = f"cannot be used for the reports ({error.strerror}). Choose another output folder."
            raise InputError.at(Place(display_path(self.path)), problem) from None

    def _old_artifacts(self) -> Iterator[Path]:
        for folder, ours in (("screenshots", _SCREENSHOT), ("traces", _TRACE)):
            yield from (
                path for path in self.path.glob(f"{folder}/*") if ours.fullmatch(f"{folder}/{path.name}")
            )

    def save_artifacts(self, case: CaseEnd, title: str, artifacts: FailureArtifacts) -> None:
        """Save a failed case's screenshot and trace, and record their paths in the case."""
        stem = f"{slug(title, 50)}-{digest(case.key)}"
        if artifacts.screenshot:
            case.screenshot = f"screenshots/{stem}.png"
            self._save(case.screenshot, artifacts.screenshot)
        if artifacts.trace:
            case.trace = f"traces/{stem}.zip"
            self._save(case.trace, artifacts.trace)

    def copy_screenshots(self, run: Path, cases: Iterable[CaseEnd]) -> None:
        for name in _screenshot_paths(cases):
            if image := read_beside_log(run, name):
                self._save(name, image)

    def _save(self, name: str, image: bytes) -> None:
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_bytes(image)

    def write_reports(self, analysis: Analysis, font: Path | None) -> None:
        from evaluator.reports.html import render_html
        from evaluator.reports.junit import render_junit

        screenshots, branding = partial(_read_screenshot, self.path.absolute()), analysis.run.start.branding
        pdf = self.pdf_process.draw(run_document(analysis, "pdf"), branding, font, HTML, screenshots)
        self._write(JUNIT, render_junit(analysis))
        self._write(COMMENT, [render_comment(analysis)])
        self._write(HTML, render_html(analysis, screenshots))
        self._write(PDF, [pdf()])
        # The summary comes last, so that its presence means that all reports were written.
        self._write(SUMMARY, [analysis.summary.model_dump_json(indent=2), "\n"])

    def _write(self, name: str, parts: Iterable[str | bytes]) -> None:
        with write_atomically(self.path / name) as file:
            file.writelines(part.encode() if isinstance(part, str) else part for part in parts)

    def files(self, run: Run) -> list[Path]:
        """What this run wrote, but not its traces, which hold credentials."""
        names = (LOG_NAME, *REPORTS, *_screenshot_paths(run.cases))
        return [path for name in names if (path := self.path / name).is_file()]
