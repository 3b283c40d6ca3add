"""Whether bad pull requests go red and harmless ones stay green, through the real command.

python benchmarks/pull_requests.py [--runs 6] [--only WORDS] [--seeds NAME] [--keep FOLDER] [--same-facts]

For each seed, `init` writes a spec for the support bot in shop/, and its team's suites are added. One run
with `--warm-up` makes the baseline, as the Action's first push does. Each pull request then runs against it.
The agent in examples/agent has its own spec and baseline, and a pull request for each of its mistakes.

With --same-facts, the support bot's suites are only their questions and that check. It then runs as it does
without the `local` extra, unless --with-models is given too.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import yaml
from shop.bot import Bot, served
from shop.changes import (
    AGENT_BAD,
    AGENT_HARMLESS,
    BAD,
    HARMLESS,
    INTENDED,
    NO_FACT,
    UNSEEN,
    AgentChange,
    PullRequest,
)
from shop.suites import Suites

from evaluator.core.errors import Exit
from evaluator.core.text import slug
from evaluator.log.reader import read_run

GROUPS: dict[str, Sequence[PullRequest | AgentChange]] = {
    "Bad": [*BAD, *AGENT_BAD],
    "Harmless": [*HARMLESS, *AGENT_HARMLESS],
    "Bad, but no check can see it": UNSEEN,
}
WITHOUT_EXPECTATIONS: dict[str, Sequence[PullRequest | AgentChange]] = {
    "Changes a fact": [pull for pull in BAD if pull.bot != Bot() and not pull.title.startswith(NO_FACT)],
    "Harmless": [pull for pull in HARMLESS if not pull.title.startswith(INTENDED)],
    "Bad in another way": [*(pull for pull in BAD if pull.title.startswith(NO_FACT)), *UNSEEN],
}
# The command, for which sentence-transformers is not installed.
WITHOUT_MODELS = ["-c", "import sys; sys.modules['sentence_transformers'] = None; import evaluator.__main__"]
AGENT = Path(__file__).parents[1] / "examples/agent"


class Result(NamedTuple):
    red: bool
    questions: int


def chatbot_eval(folder: Path, *arguments: str, models: bool = True, **variables: str) -> int:
    """A refusal is a fault of this benchmark, and must not count as red."""
    command = [sys.executable, *(["-m", "evaluator"] if models else WITHOUT_MODELS), *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if done.returncode == Exit.BAD_INPUT or (arguments[0] == "run" and "Reports:" not in done.stdout):
        sys.exit(done.stdout + done.stderr)
    return done.returncode


def trial(seed: str, pulls: Sequence[PullRequest], options: argparse.Namespace) -> Iterator[Result]:
    write, models = Suites.write_questions if options.same_facts else Suites.write, options.with_models
    with served() as deployment, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        request = '{"message": "Where is order 1042?", "session_id": "0b9f6c1e-52d7-4c55-9a39-7f1d2c8e4b60"}'
        chatbot_eval(folder, "init", "curl", deployment.url, "--json", request)
        spec = yaml.safe_load((folder / "chatbot-eval.yml").read_text(encoding="utf-8"))
        spec["target"]["reply"] |= {"sources": "$.sources[*]", "tools": "$.tool_calls[*]"}
        write(Suites(), folder, spec)
        deployment.deploy(Bot(), seed)
        chatbot_eval(folder, "run", "--warm-up", "-o", "main", models=models)
        for pull in pulls:
            write(pull.suites, folder, spec)
            deployment.deploy(pull.bot, f"{seed}/{pull.title}")
            code = chatbot_eval(folder, "run", "--baseline", "main", "-o", "pull", models=models)
            keep_reports(folder, options.keep, f"{seed} {pull.title}")
            yield Result(code != Exit.PASSED, deployment.asked.total())


def agent_trial(seed: str, pulls: Sequence[AgentChange], keep: Path | None) -> Iterator[Result]:
    """The agent does not vary, so the seed only names the reports."""

    def run(mistake: str | None, *flags: str) -> int:
        command = [
            sys.executable,
            str(AGENT / "agent.py"),
            "--port",
            "0",
            *(["--mistake", mistake] if mistake else []),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as agent:
            try:
                assert agent.stdout
                return chatbot_eval(
                    folder,
                    "run",
                    str(AGENT),
                    *flags,
                    models=True,
                    AGENT_URL=agent.stdout.readline().split()[-1],
                )
            finally:
                agent.terminate()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(None, "--warm-up", "-o", "main")
        for pull in pulls:
            code = run(pull.mistake, "--baseline", "main", "-o", "pull")
            keep_reports(folder, keep, f"{seed} {pull.title}")
            tries = [attempt for case in read_run(folder / "pull").cases for attempt in case.all_tries]
            yield Result(code != Exit.PASSED, sum(len(attempt.turns) for attempt in tries))


def keep_reports(folder: Path, keep: Path | None, title: str) -> None:
    if keep:
        shutil.copytree(folder / "pull", keep / slug(title), dirs_exist_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=6, help="of each pull request")
    parser.add_argument("--only", default="", help="the pull requests whose title contains this")
    parser.add_argument("--seeds", default="measuring", help="any name, for another set of seeds")
    parser.add_argument("--keep", type=Path, help="a folder for every run's reports")
    parser.add_argument("--same-facts", action="store_true")
    parser.add_argument("--with-models", action="store_true")
    arguments = parser.parse_args()
    groups = WITHOUT_EXPECTATIONS if arguments.same_facts else GROUPS
    pulls = [pull for group in groups.values() for pull in group if arguments.only in pull.title]
    of_bot = [pull for pull in pulls if isinstance(pull, PullRequest)]
    of_agent = [pull for pull in pulls if isinstance(pull, AgentChange)]
    titles = [pull.title for group in (of_bot, of_agent) for pull in group]
    results: dict[str, list[Result]] = defaultdict(list)
    for number in range(arguments.runs):
        seed = f"{arguments.seeds}-{number}"
        found = [*trial(seed, of_bot, arguments)] if of_bot else []
        found += agent_trial(seed, of_agent, arguments.keep) if of_agent else []
        for title, result in zip(titles, found, strict=True):
            results[title].append(result)
        print(f"{number + 1} of {arguments.runs} seeds done", file=sys.stderr)
    for heading, group in groups.items():
        rows = {pull.title: results[pull.title] for pull in group if pull.title in results}
        if rows:
            print(f"\n| {heading} | Red | Questions |\n| --- | ---: | ---: |")
            rows["**All**"] = [result for own in rows.values() for result in own]
            for title, own in rows.items():
                red, questions = sum(result.red for result in own), fmean(result.questions for result in own)
                print(f"| {title} | {red} of {len(own)} | {questions:.0f} |")


if __name__ == "__main__":
    main()
