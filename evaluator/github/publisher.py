"""Telling GitHub the result. A failure of GitHub's is a warning here, and never changes the verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from evaluator.analysis.summary import Analysis
from evaluator.core.errors import InputError, Place, Problem, describe
from evaluator.core.files import display_path
from evaluator.core.metrics import PASS_RATE
from evaluator.core.secrets import Redactor
from evaluator.github.api import GitHubError, Http, Rest
from evaluator.github.artifacts import shard_name
from evaluator.github.channels import MAX_ANNOTATIONS, Channels
from evaluator.github.comments import post_or_update
from evaluator.github.drift_issue import DriftIssue
from evaluator.github.inputs import OUTPUTS, Inputs
from evaluator.github.job import Job
from evaluator.github.upload import upload
from evaluator.reports import content as story
from evaluator.reports.comment import render_comment, render_refusal
from evaluator.reports.folder import SUMMARY, OutputFolder

NO_RESULT = dict.fromkeys(OUTPUTS, "") | {"verdict": "error", "regressed": "false"}

Result = TypeVar("Result")


@dataclass
class Publisher:
    inputs: Inputs
    job: Job
    channels: Channels
    http: Http
    rest: Rest
    redact: Redactor

    def result(self, analysis: Analysis, folder: OutputFolder) -> None:
        """The outputs go first: a cancelled job has only seconds left."""
        summary, run = analysis.summary, analysis.run
        self.channels.write_outputs(_outputs(analysis) | {"summary": display_path(folder.path / SUMMARY)})
        self._annotate(analysis)
        text = self._report(analysis, self._upload(analysis, folder))
        if summary.shard or (run.end and run.end.interrupted):
            return
        if summary.alarming:
            self._on_drift_issue(lambda issue: issue.open_or_update(summary.name, text))
        elif summary.recovered:
            self._on_drift_issue(lambda issue: issue.close(text))

    def foreign_result(self, analysis: Analysis, artifact_url: str) -> None:
        """For a run that another workflow made, annotated and uploaded."""
        self.channels.write_outputs(_outputs(analysis) | {"summary": ""})
        self._report(analysis, artifact_url)

    def refusal(self, problems: Sequence[Problem]) -> None:
        """Also replaces the comment, so that an earlier commit's verdict does not stand."""
        self.channels.write_outputs(NO_RESULT)
        for problem in problems:
            self.channels.annotate("error", str(problem), problem.place)
        text = render_refusal(display_path(self.inputs.spec), problems)
        self._tell(text)
        if not self.inputs.shard:
            self._on_drift_issue(lambda issue: issue.open_or_update(display_path(self.inputs.spec), text))

    def explain(self, failure: str, error: Exception, permission: str | None) -> str:
        if not isinstance(error, GitHubError):
            return self.redact(f"{failure} ({describe(error)}).")
        remedy = ""
        if permission and error.forbidden:
            remedy = f" Give the job `permissions: {permission}`."
            if self.job.restricted and permission.endswith("write"):
                remedy = " A fork's token is read-only; a workflow with `mode: comment` can post."
        return self.redact(f"{failure} ({error}).{remedy}")

    def _upload(self, analysis: Analysis, folder: OutputFolder) -> str | None:
        shard, wanted = self.inputs.shard, self.inputs.artifact_name
        wanted = shard_name(wanted, shard) if shard else wanted
        uploaded = self._attempt(
            f"The artifact was not uploaded; its files are in {display_path(folder.path)}",
            partial(upload, self.http, self.job, wanted, folder.path, folder.files(analysis.run)),
        )
        if uploaded and uploaded.name != wanted:
            problem = f"This run already has an artifact called {wanted}, so this one is {uploaded.name}."
            remedy = "Give each step its own `artifact-name`, or they share one baseline and one comment."
            if uploaded.contested and self.inputs.finds_baseline and analysis.run.start.regression == "fail":
                # The other step's failures would excuse ours.
                raise InputError.at(None, f"{problem} {remedy}")
            self.channels.annotate("warning", f"{problem} {remedy}")
        return uploaded.url if uploaded else None

    def _annotate(self, analysis: Analysis) -> None:
        summary = analysis.summary
        failed = summary.verdict != "passed"
        if failed or summary.doubtful:
            self.channels.annotate(
                "error" if failed else "warning", f"{summary.name}: {story.headline(summary)}"
            )
        if summary.shard and not failed:  # The merge annotates its failures.
            return
        # Warnings about GitHub may follow, and need room.
        findings = [finding for finding in story.findings(analysis) if finding.kind != "known_failure"]
        for finding in findings[: MAX_ANNOTATIONS - (1 if failed else 4)]:
            message = " ".join([finding.case.label, finding.history, *finding.reasons])
            place = Place(finding.case.file, finding.case.line)
            self.channels.annotate("error" if failed else "warning", message, place)

    def _report(self, analysis: Analysis, artifact_url: str | None) -> str:
        self.channels.write_outputs({"artifact-url": artifact_url or ""})
        links = {"Report": artifact_url, "Job": self.job.run_id and self.job.run_url}
        text = render_comment(analysis, {title: url for title, url in links.items() if url})
        self._tell(text)
        return text

    def _tell(self, text: str) -> None:
        self.channels.write_summary(text)
        if self.inputs.comment and self.job.origin.pull_request and not self.inputs.shard:
            relayed = self.inputs.mode == "comment"
            self._attempt(
                "The comment was not posted; the job summary has the same text",
                partial(
                    post_or_update, self.rest, self.job, self.inputs.artifact_name, text, relayed=relayed
                ),
                "pull-requests: write",
            )

    def _on_drift_issue(self, work: Callable[[DriftIssue], None]) -> None:
        if self.inputs.drift_issue and self.job.watches_for_drift:
            # A run of other tags says nothing about these cases.
            issue = DriftIssue(self.rest, [self.inputs.artifact_name, self.inputs.tags])
            self._attempt("The drift issue was not updated", partial(work, issue), "issues: write")

    def _attempt(
        self, failure: str, work: Callable[[], Result], permission: str | None = None
    ) -> Result | None:
        try:
            return work()
        except Exception as error:  # An odd reply is as much GitHub's fault as an outage.
            self.channels.annotate("warning", self.explain(failure, error, permission))
            return None


def _outputs(analysis: Analysis) -> dict[str, str]:
    summary = analysis.summary
    rate = summary.metrics[PASS_RATE].value
    return {
        "verdict": summary.verdict,
        "pass-rate": "" if rate is None else f"{rate:g}",
        "regressed": str(summary.regressed).lower(),
    }
