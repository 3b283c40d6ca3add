"""A run's output folder: which files are ours, and writing them."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from evaluator.analysis.summary import Analysis
from evaluator.core.errors import InputError, Place
from evaluator.core.events import CaseEnd, Run
from evaluator.core.text import digest, slug
from evaluator.runner.log import LOG_NAME, read_beside_log
from evaluator.spec.files import shown
from evaluator.targets.base import Remains

SUMMARY, JUNIT, COMMENT, HTML, PDF = REPORTS = (
    "summary.json",
    "junit.xml",
    "comment.md",
    "report.html",
    "report.pdf",
)

_SCREENSHOT = re.compile(r"screenshots/[\w-]*-[0-9a-f]{12}\.png")
_TRACE = re.compile(r"traces/[\w-]*-[0-9a-f]{12}\.zip")


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S")


def unused(path: Path) -> Path:
    """The path, or else the first numbered one that does not exist."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


def _screenshots(cases: Iterable[CaseEnd]) -> Iterator[str]:
    """A log may come from elsewhere, and so may name any path."""
    return (case.screenshot for case in cases if case.screenshot and _SCREENSHOT.fullmatch(case.screenshot))


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.log = path / LOG_NAME

    def holds(self, run: Path) -> bool:
        return self.log.exists() and self.log.resolve() in (run.resolve(), run.resolve() / LOG_NAME)

    def prepare(self, baseline: Path | None) -> None:
        """Clear an earlier run's files, so that none of them can pass for this run's."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            if baseline and self.holds(baseline):
                self.log.rename(unused(self.path / f"baseline-{timestamp()}.jsonl"))
            for path in (*(self.path / name for name in REPORTS), *self._old_remains()):
                path.unlink(missing_ok=True)
            self.log.write_bytes(b"")
        except OSError as error:
            problem = f"cannot be used for the reports ({error.strerror}). Choose another output folder."
            raise InputError.at(Place(shown(self.path)), problem) from None

    def _old_remains(self) -> Iterator[Path]:
        for folder, ours in (("screenshots", _SCREENSHOT), ("traces", _TRACE)):
            yield from (
                path for path in self.path.glob(f"{folder}/*") if ours.fullmatch(f"{folder}/{path.name}")
            )

    def keep(self, case: CaseEnd, title: str, remains: Remains) -> None:
        """Save the files, and name them in the case."""
        stem = f"{slug(title, 50)}-{digest(case.key)}"
        if remains.screenshot:
            case.screenshot = f"screenshots/{stem}.png"
            self._save(case.screenshot, remains.screenshot)
        if remains.trace:
            case.trace = f"traces/{stem}.zip"
            self._save(case.trace, remains.trace)

    def copy_screenshots(self, run: Path, cases: Iterable[CaseEnd]) -> None:
        for name in _screenshots(cases):
            if image := read_beside_log(run, name):
                self._save(name, image)

    def _save(self, name: str, image: bytes) -> None:
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_bytes(image)

    def write_reports(self, analysis: Analysis, font: Path | None) -> None:
        from evaluator.reports.comment import render_comment
        from evaluator.reports.html import render_html
        from evaluator.reports.junit import render_junit
        from evaluator.reports.pdf.report import render_pdf

        (self.path / SUMMARY).write_bytes(analysis.summary.model_dump_json(indent=2).encode() + b"\n")
        (self.path / JUNIT).write_bytes(render_junit(analysis))
        (self.path / COMMENT).write_bytes(render_comment(analysis).encode())
        (self.path / HTML).write_bytes(render_html(analysis, self._screenshot).encode())
        (self.path / PDF).write_bytes(render_pdf(analysis, self._screenshot, font))

    def _screenshot(self, name: str) -> bytes | None:
        path = self.path / name
        return path.read_bytes() if _SCREENSHOT.fullmatch(name) and path.is_file() else None

    def files(self, run: Run) -> list[Path]:
        """What this run wrote, but not its traces, which hold credentials."""
        names = (LOG_NAME, *REPORTS, *_screenshots(run.cases))
        return [path for name in names if (path := self.path / name).is_file()]
