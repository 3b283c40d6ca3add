"""The Action: fetch the baseline, run, publish, and only then fail."""

import contextlib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import httpx

from evaluator.analysis.summary import Analysis, Baseline
from evaluator.core.errors import Exit, InputError, Place, Problem, describe
from evaluator.core.metrics import PASS_RATE
from evaluator.core.process import crash_text
from evaluator.core.secrets import Redactor
from evaluator.github import artifacts
from evaluator.github.api import GitHubError, Rest, new_client
from evaluator.github.baseline import find_baseline
from evaluator.github.channels import Channels
from evaluator.github.comments import post_or_update
from evaluator.github.context import OUTPUTS, Inputs, Job
from evaluator.pipeline import evaluate
from evaluator.reports import story
from evaluator.reports.comment import render_comment, render_refusal
from evaluator.reports.console import make_console, print_summary, progress
from evaluator.reports.folder import SUMMARY, OutputFolder
from evaluator.runner.log import read_run
from evaluator.runner.plan import Plan, make_plan
from evaluator.runner.selection import Selection
from evaluator.spec.files import shown
from evaluator.spec.loader import load_spec

# The runner shows no more annotations of one level for a step.
MAX_ANNOTATIONS = 10

_NO_RESULT = dict.fromkeys(OUTPUTS, "") | {"verdict": "error", "regressed": "false"}

Result = TypeVar("Result")


def run_action(environ: Mapping[str, str]) -> Exit:
    if workspace := environ.get("GITHUB_WORKSPACE"):
        os.chdir(workspace)
    channels = Channels(environ)
    try:
        inputs = Inputs.read(environ)
    except InputError as error:
        channels.annotate("error", str(error))
        channels.write_outputs(_NO_RESULT)
        return Exit.BAD_INPUT
    with new_client() as client:
        return _Action(inputs, Job.read(environ), channels, client).run(environ)


class _Action:
    def __init__(self, inputs: Inputs, job: Job, channels: Channels, client: httpx.Client) -> None:
        self._inputs = inputs
        self._job = job
        self._channels = channels
        self._client = client
        self._rest = Rest(client, job.api_url, job.repository, inputs.token)
        self._folder = OutputFolder(inputs.output)
        self._redact = Redactor([inputs.token, job.runtime_token])

    def run(self, environ: Mapping[str, str]) -> Exit:
        try:
            analysis = self._evaluate(environ)
        except InputError as error:
            self._refuse(error.problems)
            return Exit.BAD_INPUT
        except (Exception, KeyboardInterrupt) as error:
            self._refuse([Problem(None, crash_text(error, self._redact))])
            return Exit.NOT_EVALUATED
        self._publish(analysis)
        return analysis.summary.exit_code

    def _evaluate(self, environ: Mapping[str, str]) -> Analysis:
        if self._job.event == "pull_request_target" and self._job.from_fork:
            risk = "Under pull_request_target, a fork's spec could send your secrets anywhere."
            raise InputError.at(None, f"{risk} Use the pull_request event.")
        source = load_spec(self._inputs.spec, environ, [self._inputs.token, self._job.runtime_token])
        self._redact = Redactor(source.secrets)
        with self._channels.commands_paused():
            plan = make_plan(source, Selection(self._inputs.tags))
        baseline = self._baseline(plan)
        self._folder.prepare(Path(self._inputs.baseline))
        console = make_console()
        with self._channels.commands_paused():
            with progress(console, plan.size, plain=True) as on_case:
                analysis = evaluate(plan, self._folder, baseline, self._job.origin, on_case)
            print_summary(console, analysis)
        return analysis

    def _baseline(self, plan: Plan) -> Baseline:
        choice = self._inputs.baseline
        if choice.lower() in {"none", "false", "off"}:
            return Baseline()
        try:
            if choice.lower() != "auto":
                return Baseline(read_run(Path(choice)), choice)
            return find_baseline(self._rest, self._job, self._inputs.artifact_name, plan.filter)
        except InputError as error:
            absence = f"The baseline {error}"
        except Exception as error:
            absence = self._explain("The baseline could not be fetched", error, "actions: read")
        self._channels.annotate("warning", absence)
        return Baseline(absence=absence)

    def _publish(self, analysis: Analysis) -> None:
        summary, files = analysis.summary, self._folder.files(analysis.run)
        _give_to_workspace_owner(files)
        url = self._attempt(
            f"The artifact was not uploaded; its files are in {shown(self._folder.path)}",
            lambda: artifacts.upload(
                self._client, self._job, self._inputs.artifact_name, self._folder.path, files
            ),
        )
        links = ({"Report": url} if url else {}) | ({"Job": self._job.run_url} if self._job.run_id else {})
        self._tell(render_comment(analysis, links))
        rate = summary.metrics[PASS_RATE].value
        self._channels.write_outputs(
            {
                "verdict": summary.verdict,
                "pass-rate": "" if rate is None else f"{rate:g}",
                "regressed": str(summary.regressed).lower(),
                "summary": shown(self._folder.path / SUMMARY),
                "artifact-url": url or "",
            }
        )
        failed = summary.verdict != "passed"
        if failed:
            self._channels.annotate("error", f"{summary.name}: {story.headline(summary)}")
        for finding in story.findings(analysis)[: MAX_ANNOTATIONS - 1]:
            message = " ".join([finding.case.label, finding.history, *finding.reasons])
            self._channels.annotate(
                "error" if failed else "warning", message, Place(finding.case.file, finding.case.line)
            )

    def _refuse(self, problems: Sequence[Problem]) -> None:
        """Also replaces the comment, so that an earlier commit's verdict does not stand."""
        for problem in problems:
            self._channels.annotate("error", str(problem), problem.place)
        self._tell(render_refusal(shown(self._inputs.spec), problems))
        self._channels.write_outputs(_NO_RESULT)

    def _tell(self, markdown: str) -> None:
        self._channels.write_summary(markdown)
        if self._inputs.comment and (number := self._job.origin.pull_request):
            self._attempt(
                "The comment was not posted; the job summary has the same text",
                lambda: post_or_update(self._rest, number, self._inputs.artifact_name, markdown),
                "pull-requests: write",
            )

    def _attempt(
        self, failure: str, work: Callable[[], Result], permission: str | None = None
    ) -> Result | None:
        try:
            return work()
        except Exception as error:  # An outage or an odd reply must not change the verdict.
            self._channels.annotate("warning", self._explain(failure, error, permission))
            return None

    def _explain(self, failure: str, error: Exception, permission: str | None) -> str:
        known = isinstance(error, GitHubError)
        text = f"{failure} ({error if known else describe(error)})."
        if permission and getattr(error, "status", None) in {403, 404} and "rate limit" not in text.lower():
            read_only = self._job.from_fork and permission.endswith("write")
            text += (
                " A fork's token is read-only."
                if read_only
                else f" Give the job `permissions: {permission}`."
            )
        return self._redact(text)


def _give_to_workspace_owner(files: Sequence[Path]) -> None:
    """A container action runs as root, and later steps could not change or remove root's files."""
    workspace = Path.cwd()
    owner = workspace.stat()
    for path in {path for file in files for path in (file.absolute(), *file.absolute().parents)}:
        if path != workspace and path.is_relative_to(workspace):
            with contextlib.suppress(OSError):
                os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
