"""A user's folder with a spec in it, and what a run there leaves behind."""

import json
import re
import zipfile
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from textwrap import dedent

import pypdf
import pytest
import yaml
from click.testing import CliRunner

from evaluator.checks.library import NAMES
from evaluator.cli.main import main

ROOT = Path(__file__).parents[2]
FILES = ("results.jsonl", "summary.json", "junit.xml", "report.pdf", "report.html", "comment.md")
# For a test that is about something else than the checks.
ANY_REPLY = {"max_latency": "10m"}


def in_turn(*answers):
    """These answers one after another, and the last from then on."""
    return chain(answers, repeat(answers[-1])).__next__


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is not part of the repository")
    return path


@dataclass
class Outcome:
    code: int
    output: str
    folder: Path

    def text(self, name):
        if name.endswith(".pdf"):
            pages = pypdf.PdfReader(self.folder / name).pages
            return " ".join(" ".join(page.extract_text() for page in pages).split())
        return (self.folder / name).read_text(encoding="utf-8")

    @cached_property
    def summary(self):
        return json.loads(self.text("summary.json"))

    @cached_property
    def events(self):
        return [json.loads(line) for line in self.text("results.jsonl").splitlines()]

    @cached_property
    def cases(self):
        ended = sorted(
            (event for event in self.events if event["event"] == "case_end"), key=lambda e: e["order"]
        )
        return {case["id"]: case for case in ended}

    @property
    def statuses(self):
        return [case["status"] for case in self.cases.values()]

    @property
    def case(self):
        [only] = self.cases.values()
        return only

    @property
    def checks(self):
        return [check for case in self.cases.values() for turn in case["turns"] for check in turn["checks"]]


def _with_a_check(case):
    case = {"question": case} if isinstance(case, str) else case
    turns = [case, *(turn for turn in case.get("turns", ()) if isinstance(turn, dict))]
    expects = any(key in turn for turn in turns for key in ("expect", "reference", "goal", *NAMES))
    return case if expects or not {"question", "turns"} & case.keys() else case | {"expect": {**ANY_REPLY}}


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif isinstance(content, str):
            path.write_text(dedent(content).lstrip("\n"), encoding="utf-8")
        else:
            path.write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
        return path

    def spec(self, url, *, target=None, suite=None, run=None, **top):
        """One suite called `main`, of cases.yml unless `suite` says otherwise."""
        suite = suite or {}
        source = {} if {"fixtures", "gherkin"} & suite.keys() else {"fixtures": "cases.yml"}
        spec = {
            "name": "Shop bot",
            "target": {"url": url, "reply": {"text": "$.answer"}} | (target or {}),
            "suites": [{"name": "main"} | source | suite],
            "run": {"retries": 0, "timeout": "20s"} | (run or {}),
        }
        self.write("chatbot-eval.yml", spec | top)

    def wheel(self, name, code):
        """A package of one module, for pip to find in the folder."""
        with zipfile.ZipFile(self.folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr(f"{name}.py", code)
            wheel.writestr(
                f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n"
            )
            wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{name}-1.dist-info/RECORD", "")

    def cases(self, *cases):
        """A case that only asks gets a check that any reply passes, since it would be refused without."""
        self.write("cases.yml", {"cases": list(map(_with_a_check, cases))})

    def cli(self, *arguments, folder="out"):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        # pytest shows this if the test fails.
        print("$ chatbot-eval", *map(ascii, map(str, arguments)), f"(exit code {result.exit_code})")
        print(result.output[-20_000:].encode(errors="replace").decode())
        return Outcome(result.exit_code, result.output, self.folder / folder)

    def run(self, *flags, into="out"):
        return self.cli("run", "-o", into, *flags, folder=into)

    def refusal(self, *flags):
        outcome = self.run(*flags)
        assert outcome.code == 2, outcome.output
        assert "Traceback" not in outcome.output
        assert not outcome.folder.exists()
        return outcome.output
