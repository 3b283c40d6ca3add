"""Publishing the result: outputs, annotations, the artifact, the job summary, the comment and the issue."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from evaluator.analysis.summary import Analysis
from evaluator.core.errors import InputError, Place, Problem, describe
from evaluator.core.files import display_path
from evaluator.core.metrics import PASS_RATE
from evaluator.core.secrets import Redactor
from evaluator.github.api import GitHubError, RestApi, RetryingClient
from evaluator.github.artifacts import Uploaded, shard_name, upload
from evaluator.github.comments import update_drift_issue, upsert_comment
from evaluator.github.inputs import OUTPUTS, Inputs
from evaluator.github.job import Job
from evaluator.reports.causes import distinct_members
from evaluator.reports.comment import render_comment, render_refusal
from evaluator.reports.console import escape_for_terminal
from evaluator.reports.findings import reasons, what_happened
from evaluator.reports.folder import SUMMARY, OutputFolder
from evaluator.reports.wording import headline

NO_RESULT = dict.fromkeys(OUTPUTS, "") | {"verdict": "error", "regressed": "false"}
# The runner shows no more annotations of one level for a step.
MAX_ANNOTATIONS = 10

# A place in a workbook is `book.xlsx[Sheet]`. An annotation needs the file's name alone.
_SHEET = re.compile(r"(?<=\.xls[xm])\[[^\[\]]*\]$", re.IGNORECASE)


class WorkflowCommands:
    """What a step tells the runner, on stdout and through the files that the runner names."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._summary_file = environ.get("GITHUB_STEP_SUMMARY")
        self._output_file = environ.get("GITHUB_OUTPUT")

    def annotate(self, level: Literal["error", "warning"], message: str, place: Place | None = None) -> None:
        where = {"file": _SHEET.sub("", place.file), "line": place.line} if place else {}
        properties = ",".join(f"{key}={_escape_property(str(part))}" for key, part in where.items() if part)
        command = f"{level} {properties}" if properties else level
        print(f"::{command}::{_escape(escape_for_terminal(message, 3000))}", flush=True)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Users' own steps may print the bot's words, and the runner obeys whatever looks like a command."""
        token = secrets.token_hex(16)
        print(f"::stop-commands::{token}", flush=True)
        try:
            yield
        finally:
            print(f"\n::{token}::", flush=True)

    def write_summary(self, markdown: str) -> None:
        _append(self._summary_file, markdown + "\n")

    def write_outputs(self, outputs: Mapping[str, str]) -> None:
        lines = (f"{name}={' '.join(value.splitlines())}\n" for name, value in outputs.items())
        _append(self._output_file, "".join(lines))


def _append(path: str | None, text: str) -> None:
    if path:
        try:
            with Path(path).open("a", encoding="utf-8", errors="replace") as file:
                file.write(text)
        except OSError as error:
            print(f"::warning::The runner's file {_escape(path)} cannot be written ({error.strerror}).")


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape(text).replace(":", "%3A").replace(",", "%2C")


@dataclass
class Publisher:
    """A request to GitHub that fails gives a warning here, and never changes the verdict."""

    inputs: Inputs
    job: Job
    commands: WorkflowCommands
    client: RetryingClient
    api: RestApi
    redact: Redactor

    def publish(self, analysis: Analysis, folder: OutputFolder) -> None:
        summary, run = analysis.summary, analysis.run
        # The outputs go first: a cancelled job has only seconds left.
        self.commands.write_outputs(_outputs(analysis) | {"summary": display_path(folder.path / SUMMARY)})
        self._annotate(analysis)
        text = self._post_result(analysis, self._upload(analysis, folder))
        if run.end and run.end.interrupted:
            return
        if summary.has_confirmed_problem or summary.recovered:
            self._update_drift_issue(summary.name, text, recovered=not summary.has_confirmed_problem)

    def publish_relayed(self, analysis: Analysis, artifact_url: str) -> None:
        """For `mode: comment`. The run itself has made its annotations and uploaded its artifact."""
        self.commands.write_outputs(_outputs(analysis) | {"summary": ""})
        self._post_result(analysis, Uploaded(self.inputs.artifact_name, artifact_url))

    def publish_problems(self, problems: Sequence[Problem]) -> None:
        """For a step without a result. It replaces the comment too, or an earlier verdict would stay."""
        self.commands.write_outputs(NO_RESULT)
        for problem in problems:
            self.commands.annotate("error", str(problem), problem.place)
        text = render_refusal(display_path(self.inputs.spec), problems)
        self._post(text)
        self._update_drift_issue(display_path(self.inputs.spec), text, recovered=False)

    def explain(self, failure: str, error: Exception, permission: str | None) -> str:
        """The failure, its cause and, if GitHub refused the token, the permission to add."""
        if not isinstance(error, GitHubError):
            return self.redact(f"{failure} ({describe(error)}).")
        remedy = ""
        if permission and error.forbidden:
            remedy = f" Give the job `permissions: {permission}`."
            if self.job.restricted and permission.endswith("write"):
                remedy = " A fork's token is read-only; a workflow with `mode: comment` can post."
        return self.redact(f"{failure} ({error}).{remedy}")

    def _upload(self, analysis: Analysis, folder: OutputFolder) -> Uploaded | None:
        shard, name = self.inputs.shard, self.inputs.artifact_name
        name = shard_name(name, shard) if shard else name
        uploaded = None
        with self._warn_on_error(
            f"The artifact was not uploaded; its files are in {display_path(folder.path)}"
        ):
            uploaded = upload(self.client, self.job, name, folder.path, folder.files(analysis.run))
        if uploaded and uploaded.name != name:
            problem = f"This run already has an artifact called {name}, so this one is {uploaded.name}."
            remedy = "Give each step its own `artifact-name`, or they share one baseline and one comment."
            if uploaded.name_clash and self.inputs.finds_baseline and analysis.run.start.regression == "fail":
                # The baseline may be the other step's, whose failures would excuse ours.
                raise InputError.at(None, f"{problem} {remedy}")
            self.commands.annotate("warning", f"{problem} {remedy}")
        return uploaded

    def _annotate(self, analysis: Analysis) -> None:
        summary = analysis.summary
        failed = summary.verdict != "passed"
        level: Literal["error", "warning"] = "error" if failed else "warning"
        if failed or summary.has_warnings:
            self.commands.annotate(level, f"{summary.name}: {headline(summary)}")
        if summary.shard and not failed:  # The merge job annotates a shard's failures.
            return
        failures = [own.failure for own in distinct_members(analysis) if own.failure.kind != "known_failure"]
        # Leave room for the headline, and for the three warnings about GitHub that may follow.
        for failure in failures[: MAX_ANNOTATIONS - (1 if failed else 4)]:
            case, why = failure.case, (text for text, _ in reasons(failure))
            message = " ".join([case.label, what_happened(analysis, failure), *why])
            self.commands.annotate(level, message, Place(case.file, case.line))

    def _post_result(self, analysis: Analysis, artifact: Uploaded | None) -> str:
        url = artifact.url if artifact else ""
        self.commands.write_outputs({"artifact-url": url or ""})
        links = {"Report": url, "Job": self.job.run_id and self.job.run_url}
        # A browser saves the artifact under this name. Without one, there is nothing to run a command on.
        analysis = replace(analysis, location=f"{artifact.name}.zip" if artifact else "")
        text = render_comment(analysis, {title: url for title, url in links.items() if url})
        self._post(text)
        return text

    def _post(self, text: str) -> None:
        """As the job summary and, on a pull request, as the comment."""
        self.commands.write_summary(text)
        if self.inputs.comment and self.job.origin.pull_request and not self.inputs.shard:
            failure = "The comment was not posted; the job summary has the same text"
            with self._warn_on_error(failure, "pull-requests: write"):
                relayed = self.inputs.mode == "comment"
                upsert_comment(self.api, self.job, self.inputs.artifact_name, text, relayed=relayed)

    def _update_drift_issue(self, name: str, text: str, *, recovered: bool) -> None:
        if self.inputs.drift_issue and self.job.watches_for_drift and not self.inputs.shard:
            with self._warn_on_error("The drift issue was not updated", "issues: write"):
                # Each set of tags has its own issue, since it runs other cases.
                key = [self.inputs.artifact_name, self.inputs.tags]
                update_drift_issue(self.api, key, name, text, recovered=recovered)

    @contextmanager
    def _warn_on_error(self, failure: str, permission: str | None = None) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A reply of an unexpected shape can raise anything.
            self.commands.annotate("warning", self.explain(failure, error, permission))


def _outputs(analysis: Analysis) -> dict[str, str]:
    summary = analysis.summary
    rate = summary.metrics[PASS_RATE].value
    return {
        "verdict": summary.verdict,
        "pass-rate": "" if rate is None else f"{rate:g}",
        "regressed": str(summary.regressed).lower(),
    }
