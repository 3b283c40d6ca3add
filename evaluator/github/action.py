"""The Action's three modes: run, merge and comment. Each publishes its result before the step fails."""

import os
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from evaluator import pipeline
from evaluator.analysis.reruns import RerunPlanner
from evaluator.analysis.summary import Baseline, analyse
from evaluator.core.errors import Exit, InputError, Problem, UnfinishedError, UnsetVariableError
from evaluator.core.process import crash_text
from evaluator.core.secrets import Redactor
from evaluator.github import artifacts
from evaluator.github.api import GitHubError, RestApi, RetryingClient
from evaluator.github.baseline import find_baseline, merge_parent
from evaluator.github.comments import find_pull_request
from evaluator.github.container import Workspace, install_requirements
from evaluator.github.inputs import Inputs
from evaluator.github.job import Job
from evaluator.github.publisher import NO_RESULT, Publisher, WorkflowCommands
from evaluator.log.events import Origin, Run, RunStart
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.reports.console import make_console, print_summary
from evaluator.reports.folder import OutputFolder
from evaluator.runner.plan import Plan
from evaluator.spec.loader import Purpose, SpecFile

# These run with secrets and a write token, whoever's commit set them off.
_PRIVILEGED_EVENTS = {"pull_request_target", "workflow_run"}


def run_action(environ: Mapping[str, str]) -> Exit:
    if workspace := environ.get("GITHUB_WORKSPACE"):
        os.chdir(workspace)
    commands = WorkflowCommands(environ)
    try:
        inputs = Inputs(environ)
    except InputError as error:
        commands.annotate("error", str(error))
        commands.write_outputs(NO_RESULT)
        return error.exit
    job = Job(environ)
    with RetryingClient() as client, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        redact = Redactor([inputs.token, job.runtime_token])
        publisher = Publisher(inputs, job, commands, client, RestApi(client, job, inputs.token), redact)
        return _Action(publisher, environ, Path(scratch)).perform()


def _variable_remedy(job: Job) -> str:
    if job.restricted:
        return "A fork's run gets no secrets or variables. Write a value that is no secret into the workflow."
    if job.from_dependabot:
        return (
            "Dependabot's run gets only Dependabot's secrets. "
            "Add the secret under Settings > Secrets and variables > Dependabot. Pass it in the step's `env`."
        )
    return "Pass it in the step's `env`."


class _Action(pipeline.Host):
    def __init__(self, publisher: Publisher, environ: Mapping[str, str], scratch: Path) -> None:
        super().__init__(publisher.redact, environ, make_console())
        self._publisher = publisher
        self._inputs = publisher.inputs
        self._job = publisher.job
        self._commands = publisher.commands
        self._api = publisher.api
        self._scratch = scratch
        # The runner ignores annotations while the pipeline runs, so these are written after it.
        self._warnings: list[str] = []
        self._workspace = Workspace()

    def perform(self) -> Exit:
        try:
            return self._comment() if self._inputs.mode == "comment" else self._evaluate()
        except InputError as error:
            self._publisher.publish_problems(error.problems)
            return error.exit
        except KeyboardInterrupt:
            self._commands.annotate("error", "The step was cancelled.")
            self._commands.write_outputs(NO_RESULT)
            return Exit.NOT_EVALUATED
        except Exception as error:
            self._publisher.publish_problems([Problem(None, crash_text(error, self._publisher.redact))])
            return Exit.NOT_EVALUATED
        finally:
            # Users' steps and hooks may have written anywhere.
            self._workspace.restore_owner(self._workspace.root)

    def _evaluate(self) -> Exit:
        inputs = self._inputs
        options = pipeline.RunOptions(
            inputs.spec,
            inputs.output,
            Path(inputs.baseline),
            inputs.tags,
            shard=str(inputs.shard or "") or None,
        )
        try:
            with self._commands.paused():
                if inputs.mode == "merge":
                    outcome = pipeline.merge(self._download_shards, options, self)
                else:
                    outcome = pipeline.run(options, self)
                self._workspace.restore_owner(outcome.folder.path)
                print_summary(self.console, outcome.analysis)
        finally:
            self._write_warnings()
        self._publisher.publish(outcome.analysis, outcome.folder)
        return outcome.analysis.summary.exit_code

    def _download_shards(self) -> list[Path]:
        try:
            return artifacts.download_shards(
                self._api, self._job.run_id, self._inputs.artifact_name, self._scratch
            )
        except GitHubError as error:
            problem = self._publisher.explain("The shards could not be fetched", error, "actions: read")
            raise UnfinishedError.at(None, problem) from None

    def _write_warnings(self) -> None:
        for warning in self._warnings:
            self._commands.annotate("warning", warning)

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
            self._publisher.publish_problems(error.problems)
            return Exit.PASSED
        except GitHubError as error:
            needed = "{actions: read, pull-requests: write}"
            self._commands.annotate("warning", self._publisher.explain("Nothing was posted", error, needed))
        self._commands.write_outputs(NO_RESULT)
        return Exit.PASSED

    def _comment_on_trigger(self) -> bool:
        """A fork wrote the artifact. Only its log is read, and GitHub says which pull request it is for."""
        trigger = self._job.trigger
        ran = trigger.get("conclusion") not in {"cancelled", "skipped", "action_required"}
        pull = find_pull_request(self._api, trigger) if ran else None
        if pull is None:
            print("That run did not evaluate the latest commit of an open pull request.")
            return False
        self._job.set_pull_request(pull)
        self._job.run_id = str(trigger["id"])
        name = self._inputs.artifact_name
        artifact = artifacts.list_for_run(self._api, trigger["id"]).get(name)
        if artifact is None and trigger.get("conclusion") == "success":
            print(f"That run passed and left no `{name}` artifact.")
            return False
        if artifact is None:
            raise InputError.at(None, f"The run left no `{name}` artifact. See why at {self._job.run_url}")
        run = read_run(artifacts.download(self._api, artifact, self._scratch), name, LongCaseStore())
        # It can only choose among the base branch's own runs.
        self._job.set_base_commit(run.start.origin.base_commit)
        run = replace(run, start=run.start.model_copy(update={"origin": self._job.origin}))
        analysis = analyse(run, self._find_baseline(run.start))
        self._write_warnings()
        self._publisher.publish_relayed(analysis, f"{self._job.run_url}/artifacts/{artifact['id']}")
        return True

    def load_spec(self, path: Path | None, purpose: Purpose) -> SpecFile:
        job = self._job
        if job.from_fork and job.event in _PRIVILEGED_EVENTS:
            risk = f"Under {job.event}, a fork's spec could send your secrets anywhere."
            raise InputError.at(None, f"{risk} Use the pull_request event, and `mode: comment` to post.")
        try:
            source = super().load_spec(path, purpose)
        except UnsetVariableError as error:
            raise InputError(*error.problems, Problem(None, _variable_remedy(job))) from None
        if self._inputs.requirements:
            install_requirements(self._inputs.requirements, self._scratch / "venv", self.redact)
        return source

    def origin(self, source: SpecFile) -> Origin:
        return self._job.origin

    def warms_up(self, options: pipeline.RunOptions, start: RunStart) -> bool:
        # Only `baseline: auto` carries the history on. Without it, every run would warm up again.
        return self._job.makes_baseline and self._inputs.finds_baseline and start.regression != "off"

    def merge_plan(self, options: pipeline.RunOptions, merged: Run, baseline: Baseline) -> Plan | None:
        """The shards have asked their own failures again, so a merge works without a checkout or a bot."""
        try:
            return super().merge_plan(options, merged, baseline)
        except InputError as error:
            planner = RerunPlanner(merged, baseline.run)
            if planner.next_round() and planner.gate.undecided_cases:
                self._warnings.append(f"New failures cannot be asked again. {error.problems[0]}")
        return None

    def folder_ready(self, folder: OutputFolder) -> None:
        self._workspace.restore_owner(folder.path)

    def baseline(self, options: pipeline.RunOptions, start: RunStart) -> Baseline:
        if self._inputs.mode == "merge":
            self._job.set_base_commit(start.origin.base_commit or self._job.origin.base_commit)
        return self._find_baseline(start)

    def _find_baseline(self, start: RunStart) -> Baseline:
        choice = self._inputs.baseline
        if choice.lower() in {"none", "false", "off"}:
            return Baseline()
        if not self._inputs.finds_baseline:
            return pipeline.stored_baseline(Path(choice))
        try:
            if self._job.merge_commit and not self._job.origin.base_commit:
                self._job.set_base_commit(merge_parent(self._api, self._job))
            return find_baseline(
                self._api, self._job, self._inputs.artifact_name, start.filter, self._scratch
            )
        except Exception as error:
            absence = self._publisher.explain("The baseline could not be fetched", error, "actions: read")
        # Going on could pass a break, or store a baseline that has lost the branch's history.
        needed = start.regression == "fail" or (start.regression != "off" and self._job.makes_baseline)
        if needed and self._job.api_url:  # Outside a runner, there is no baseline to miss.
            raise UnfinishedError.at(None, f"{absence} This run needs it. Run the job again.")
        self._warnings.append(absence)
        return Baseline(absence=absence)
