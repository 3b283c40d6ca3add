"""A stand-in for GitHub's runner: it starts the entry point, and reads what it hands back."""

import json
import multiprocessing.forkserver
import os
import re
import runpy
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import count

import pytest

from support.github import MERGE_COMMIT, PULL_REQUEST, REPOSITORY, TOKEN, runtime_token
from support.openapi import event_violations
from support.project import ROOT, Outcome


@dataclass
class StepOutcome(Outcome):
    outputs: dict
    job_summary: str

    @property
    def commands(self):
        """The workflow commands that a runner would obey."""
        obeyed, resume = [], None
        for line in re.split(r"[\r\n]", self.output):
            if resume:
                resume = None if line.strip() == resume else resume
            elif line.lstrip().startswith("::stop-commands::"):
                resume = f"::{line.rpartition('::')[2]}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                obeyed.append(line)
        return obeyed


class Runner:
    # Whether a step starts its own interpreter. Otherwise it is forked from one that has made the imports.
    new_interpreter = False

    def __init__(self, github, workspace, scratch):
        self.github, self.workspace, self.scratch = github, workspace, scratch
        self._jobs = count(1)

    def push(self, **inputs):
        return self.step(self.github.start_run("push", "main"), **inputs)

    def pull_request(self, **inputs):
        return self.step(self.github.start_run("pull_request", "feature"), **inputs)

    def schedule(self, **inputs):
        return self.step(self.github.start_run("schedule", "main"), **inputs)

    def after(self, run, conclusion="failure", **inputs):
        """A step of a workflow that the end of `run` triggers."""
        trigger = run | {"conclusion": conclusion}
        return self.step(self.github.start_run("workflow_run", "main"), trigger=trigger, **inputs)

    def step(self, run, *, environment=None, meanwhile=None, **inputs):
        """`meanwhile` is called with the running process."""
        command, environ = self.command(self.variables(run, **inputs) | (environment or {}))
        start = self._spawn if self.new_interpreter else self._fork
        code, stdout, stderr = start(command, environ, meanwhile or (lambda process: None))
        assert stderr == b""
        # pytest shows this if the test fails.
        print(f"Step of a {run['event']} (exit code {code})\n{stdout.decode()[-20_000:]}")
        return StepOutcome(
            code,
            stdout.decode(),
            self.workspace / inputs.get("output_dir", "chatbot-eval-results"),
            dict(line.split("=", 1) for line in (self.scratch / "outputs").read_text().splitlines()),
            (self.scratch / "summary").read_text(encoding="utf-8"),
        )

    def variables(self, run, *, base_sha="0" * 40, trigger=None, **inputs):
        """The environment of a step in a new job. The files that it names are written too."""
        event, outputs, summary = (self.scratch / name for name in ("event.json", "outputs", "summary"))
        event.write_text(json.dumps(self._event(run, base_sha, trigger)))
        outputs.write_text("")
        summary.write_text("")
        is_pull = run["event"].startswith("pull_request")
        given = {"github_token": TOKEN} | inputs
        return {
            **{f"INPUT_{name.upper().replace('_', '-')}": value for name, value in given.items()},
            "GITHUB_WORKSPACE": str(self.workspace),
            "GITHUB_SERVER_URL": "https://github.localhost",
            "GITHUB_API_URL": self.github.api.url,
            "GITHUB_GRAPHQL_URL": f"{self.github.api.url}/graphql",
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": str(run["id"]),
            "GITHUB_RUN_ATTEMPT": "1",
            "GITHUB_EVENT_NAME": run["event"],
            "GITHUB_EVENT_PATH": str(event),
            "GITHUB_REF_NAME": f"{PULL_REQUEST}/merge" if is_pull else run["head_branch"],
            "GITHUB_SHA": MERGE_COMMIT if is_pull else run["head_sha"],
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_STEP_SUMMARY": str(summary),
            "ACTIONS_RESULTS_URL": f"{self.github.api.url}/",
            "ACTIONS_RUNTIME_TOKEN": runtime_token(run["id"], f"job-{next(self._jobs)}"),
        }

    def command(self, variables):
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "ACTIONS_", "INPUT_"))
        }
        return [sys.executable, ROOT / "entrypoint.py"], inherited | variables

    def _fork(self, command, environ, meanwhile):
        streams = [self.scratch / "stdout", self.scratch / "stderr"]
        with forked(command[-1], environ=environ, folder=self.scratch, streams=streams) as process:
            meanwhile(process)
        return process.exitcode, *(stream.read_bytes() for stream in streams)

    def _spawn(self, command, environ, meanwhile):
        with subprocess.Popen(
            command, env=environ, cwd=self.scratch, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        ) as process:
            try:
                meanwhile(process)
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        return process.returncode, stdout, stderr

    def _event(self, run, base_sha, trigger):
        payload = {"repository": {"default_branch": "main"}}
        match run["event"]:
            case "pull_request" | "pull_request_target":
                name = "pull-request-synchronize"
                payload["pull_request"] = {
                    "number": PULL_REQUEST,
                    "head": {
                        "ref": run["head_branch"],
                        "sha": run["head_sha"],
                        "repo": run["head_repository"],
                    },
                    "base": {"ref": "main", "sha": base_sha, "repo": run["repository"]},
                }
            case "merge_group":
                name = "merge-group-checks-requested"
                payload["merge_group"] = {"base_ref": "refs/heads/main", "base_sha": base_sha}
            case "workflow_run":
                name = "workflow-run-completed"
                payload["workflow_run"] = trigger
            case "schedule":
                return {}
            case _:
                name = run["event"].replace("_", "-")
        assert event_violations(name, payload) == []
        return payload


@cache
def _fork_server():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["support.preload", __name__])
    with pytest.MonkeyPatch.context() as patch:
        # The server does not inherit sys.path.
        patch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(ROOT / "tests")]))
        multiprocessing.forkserver.ensure_running()
    return context


@contextmanager
def forked(script, *arguments, environ, folder, streams=(os.devnull, os.devnull)):
    """Run a script in a process of its own, which has made our imports. Leaving the `with` waits for it."""
    argv = [str(script), *arguments]
    process = _fork_server().Process(target=_run_script, args=(argv, dict(environ), folder, streams))
    process.start()
    try:
        yield process
        process.join(300)
        assert process.exitcode is not None, f"{script} did not end"
    finally:
        process.kill()


def _run_script(argv, environ, folder, streams):
    os.environ.clear()
    os.environ.update(environ)
    os.chdir(folder)
    sys.argv = argv
    for number, stream in enumerate(streams, 1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), number)
    runpy.run_path(argv[0], run_name="__main__")
