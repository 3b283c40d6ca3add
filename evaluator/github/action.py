"""The Action's three modes. Each publishes what it has, and only then fails."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from evaluator import pipeline
from evaluator.analysis.asking import Asker
from evaluator.analysis.summary import Analysis, Baseline, analyse
from evaluator.core.errors import (
    Exit,
    InputError,
    NothingToMergeError,
    Problem,
    UnfinishedError,
    UnsetVariableError,
)
from evaluator.core.process import crash_text
from evaluator.core.secrets import Redactor
from evaluator.github import artifacts, requirements
from evaluator.github.api import GitHubError, Http, Rest
from evaluator.github.baseline import find_baseline, merge_parent
from evaluator.github.channels import Channels
from evaluator.github.comments import find_pull_request
from evaluator.github.inputs import Inputs
from evaluator.github.job import Job
from evaluator.github.publisher import NO_RESULT, Publisher
from evaluator.github.workspace import Workspace
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.reports.console import make_console, print_round, print_summary, progress
from evaluator.reports.folder import OutputFolder
from evaluator.runner.plan import make_plan
from evaluator.runner.plan_model import Plan
from evaluator.runner.selection import Selection
from evaluator.runner.shards import merge_logs, refuse_other_cases
from evaluator.spec.loader import load_spec

# These run with secrets and a write token, whoever's commit set them off.
_PRIVILEGED_EVENTS = {"pull_request_target", "workflow_run"}


def run_action(environ: Mapping[str, str]) -> Exit:
    if workspace := environ.get("GITHUB_WORKSPACE"):
        os.chdir(workspace)
    channels = Channels(environ)
    try:
        inputs = Inputs.read(environ)
    except InputError as error:
        channels.annotate("error", str(error))
        channels.write_outputs(NO_RESULT)
        return error.exit
    job = Job.read(environ)
    with Http() as http, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        redact = Redactor([inputs.token, job.runtime_token])
        publisher = Publisher(inputs, job, channels, http, Rest(http, job, inputs.token), redact)
        return _Step(publisher, environ, Path(scratch)).perform()


def _variable_remedy(job: Job) -> str:
    if job.restricted:
        return "A fork's run gets no secrets or variables. Write a value that is no secret into the workflow."
    if job.from_dependabot:
        return (
            "Dependabot's run gets only Dependabot's secrets. "
            "Add the secret under Settings > Secrets and variables > Dependabot. Pass it in the step's `env`."
        )
    return "Pass it in the step's `env`."


class _Step:
    def __init__(self, publisher: Publisher, environ: Mapping[str, str], scratch: Path) -> None:
        self._publisher = publisher
        self._inputs = publisher.inputs
        self._channels = publisher.channels
        self._rest = publisher.rest
        self._environ = environ
        self._scratch = scratch
        self._folder = OutputFolder(self._inputs.output)
        self._workspace = Workspace()
        self._console = make_console()

    @property
    def _job(self) -> Job:
        return self._publisher.job

    def perform(self) -> Exit:
        try:
            with self._folder if self._inputs.mode != "comment" else nullcontext():
                return {"run": self._run, "merge": self._merge, "comment": self._comment}[self._inputs.mode]()
        except InputError as error:
            self._publisher.refusal(error.problems)
            return error.exit
        except KeyboardInterrupt:
            self._channels.annotate("error", "The step was cancelled.")
            self._channels.write_outputs(NO_RESULT)
            return Exit.NOT_EVALUATED
        except Exception as error:
            self._publisher.refusal([Problem(None, crash_text(error, self._publisher.redact))])
            return Exit.NOT_EVALUATED
        finally:
            # Users' steps and hooks may have written anywhere.
            self._workspace.hand_over(self._workspace.root)

    def _run(self) -> Exit:
        plan = self._plan(Selection(self._inputs.tags, shard=self._inputs.shard))
        regression = plan.source.spec.regression
        baseline, on_round = self._baseline(plan.filter, regression), partial(print_round, self._console)
        # Only `auto` carries a history on. Without that, every run would warm up anew.
        warm_up = self._job.makes_baseline and self._inputs.finds_baseline and regression != "off"
        self._prepare_folder()
        with self._channels.commands_paused(), progress(self._console, plan.size, plain=True) as on_case:
            analysis = pipeline.evaluate(
                plan, self._folder, baseline, self._job.origin, on_case, on_round=on_round, warm_up=warm_up
            )
        return self._conclude(analysis)

    def _merge(self) -> Exit:
        try:
            zips = artifacts.download_shards(
                self._rest, self._job.run_id, self._inputs.artifact_name, self._scratch
            )
        except GitHubError as error:
            problem = self._publisher.explain("The shards could not be fetched", error, "actions: read")
            raise NothingToMergeError.at(None, problem) from None
        merged = merge_logs(zips)
        self._publisher.job = self._job.merged_onto(
            merged.run.start.origin.base_commit or self._job.origin.base_commit
        )
        baseline = self._baseline(merged.run.start.filter, merged.run.start.regression)
        plan = None
        try:
            plan = self._plan(Selection())
        except InputError as error:
            # The shards have asked their own failures again, so this job needs no checkout and no bot.
            asker = Asker(merged.run, baseline.run)
            if asker.next_round() and asker.gate.undecided:
                self._channels.annotate("warning", f"New failures cannot be asked again. {error.problems[0]}")
        if plan:
            refuse_other_cases(merged.run, plan)
        self._prepare_folder()
        with self._channels.commands_paused():
            analysis = pipeline.merge(
                merged, self._folder, baseline, plan, partial(print_round, self._console)
            )
        return self._conclude(analysis)

    def _comment(self) -> Exit:
        """Posts for a run whose token could not. The verdict was that run's to give, so this one passes."""
        if not self._job.trigger:
            raise InputError.at(
                None, "`mode: comment` needs the workflow_run event. Change the workflow's `on`."
            )
        try:
            if self._comment_on_trigger():
                return Exit.PASSED
        except InputError as error:
            self._publisher.refusal(error.problems)
            return Exit.PASSED
        except GitHubError as error:
            needed = "{actions: read, pull-requests: write}"
            self._channels.annotate("warning", self._publisher.explain("Nothing was posted", error, needed))
        self._channels.write_outputs(NO_RESULT)
        return Exit.PASSED

    def _comment_on_trigger(self) -> bool:
        """A fork wrote the artifact. Only its log is read, and GitHub says which pull request it is for."""
        trigger = self._job.trigger
        ran = trigger.get("conclusion") not in {"cancelled", "skipped", "action_required"}
        pull = find_pull_request(self._rest, trigger) if ran else None
        if pull is None:
            print("That run did not evaluate the latest commit of an open pull request.")
            return False
        self._publisher.job = replace(self._job.for_pull_request(pull), run_id=str(trigger["id"]))
        name = self._inputs.artifact_name
        artifact = artifacts.of_run(self._rest, trigger["id"]).get(name)
        if artifact is None and trigger.get("conclusion") == "success":
            print(f"That run passed and left no `{name}` artifact.")
            return False
        if artifact is None:
            raise InputError.at(None, f"The run left no `{name}` artifact. See why at {self._job.run_url}")
        run = read_run(artifacts.download(self._rest, artifact, self._scratch), name, LongCaseStore())
        # It can only choose among the base branch's own runs.
        self._publisher.job = self._job.merged_onto(run.start.origin.base_commit)
        run = replace(run, start=run.start.model_copy(update={"origin": self._job.origin}))
        analysis = analyse(run, self._baseline(run.start.filter, run.start.regression))
        self._publisher.foreign_result(analysis, f"{self._job.run_url}/artifacts/{artifact['id']}")
        return True

    def _plan(self, selection: Selection) -> Plan:
        job = self._job
        if job.from_fork and job.event in _PRIVILEGED_EVENTS:
            risk = f"Under {job.event}, a fork's spec could send your secrets anywhere."
            raise InputError.at(None, f"{risk} Use the pull_request event, and `mode: comment` to post.")
        try:
            source = load_spec(self._inputs.spec, self._environ, self._publisher.redact)
        except UnsetVariableError as error:
            raise InputError(*error.problems, Problem(None, _variable_remedy(job))) from None
        if self._inputs.requirements:
            requirements.install(self._inputs.requirements, self._scratch / "venv", self._publisher.redact)
        with self._channels.commands_paused():
            return make_plan(source, selection)

    def _baseline(self, own_filter: str | None, regression: str) -> Baseline:
        choice = self._inputs.baseline
        if choice.lower() in {"none", "false", "off"}:
            return Baseline()
        if not self._inputs.finds_baseline:
            return pipeline.stored_baseline(Path(choice))
        try:
            if self._job.merge_commit and not self._job.origin.base_commit:
                self._publisher.job = self._job.merged_onto(merge_parent(self._rest, self._job))
            return find_baseline(self._rest, self._job, self._inputs.artifact_name, own_filter, self._scratch)
        except Exception as error:
            absence = self._publisher.explain("The baseline could not be fetched", error, "actions: read")
        # Going on could pass a break, or store a baseline that has lost the branch's history.
        needed = regression == "fail" or (regression != "off" and self._job.makes_baseline)
        if needed and self._job.api_url:  # Outside a runner, there is no baseline to miss.
            raise UnfinishedError.at(None, f"{absence} This run needs it. Run the job again.")
        self._channels.annotate("warning", absence)
        return Baseline(absence=absence)

    def _prepare_folder(self) -> None:
        self._folder.prepare(Path(self._inputs.baseline))
        self._workspace.hand_over(self._folder.path)

    def _conclude(self, analysis: Analysis) -> Exit:
        self._workspace.hand_over(self._folder.path)
        with self._channels.commands_paused():
            print_summary(self._console, analysis)
        self._publisher.result(analysis, self._folder)
        return analysis.summary.exit_code
