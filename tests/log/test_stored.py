"""What a release stored, and the names that it made public. Add to tests/stored, and edit nothing there.

`results.jsonl` is the third run on a main branch, and `artifact.zip` the Action's upload for a pull request
that broke the bot. Both come from the spec beside them.
"""

import json
import shutil
import zipfile

import pytest
import yaml
from support.judges import completion, prompt
from support.project import ROOT

import evaluator
from evaluator.cli.main import main
from evaluator.datasets.sheet import read_sheet
from evaluator.log.reader import read_run
from evaluator.spec.model import Spec
from evaluator.suites.fixtures.model import FixtureCase
from evaluator.suites.gherkin.steps import WORDINGS

STORED = ROOT / "tests/stored"
WITHOUT_A_PAGE = [flag for name in ("scenarios", "cases", "questions") for flag in ("--suite", name)]


def judge(request):
    playing = "Your goal:" in prompt(request)
    return completion({"message": "How long?"} if playing else {"score": 9, "reason": "As told."})


@pytest.fixture
def stored(project, serve, nowhere, monkeypatch):
    shutil.copytree(STORED / "format-1", project.folder, dirs_exist_ok=True)
    shutil.unpack_archive("artifact.zip", "unpacked")
    monkeypatch.setenv("JUDGE_URL", serve(judge).url)
    monkeypatch.setenv("PAGE_URL", nowhere)
    return project


def lost(old, new, path=""):
    """The places at which `new` lacks or has changed something of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [item for key in old for item in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [item for pair in zip(old, new, strict=True) for item in lost(*pair, f"{path}[]")]
    return [] if old == new else [path]


@pytest.mark.parametrize(
    ("name", "log"), [("results.jsonl",) * 2, ("artifact.zip", "unpacked/results.jsonl")]
)
def test_every_field_of_every_event_is_read(stored, name, log):
    run = read_run(stored.folder / name)
    lines = [json.loads(line) for line in (stored.folder / log).read_bytes().splitlines()]
    cached_scores = {item["key"]: item["verdict"] for item in lines if item["event"] == "verdict"}
    events = sorted(
        (item for item in lines if item["event"] != "verdict"), key=lambda item: item.get("order", -1)
    )
    records = [item.model_dump(mode="json") for item in (run.start, run.history, run.end, *run.cases)]
    for case in records[3:]:
        for turn in (turn for attempt in (case, *case["tries"]) for turn in attempt["turns"]):
            turn["tools"] = [call["name"] for call in turn["tool_calls"]]  # Format 1 gave the names twice.
    assert lost(events, records) == []
    assert cached_scores == run.cached_scores != {}


def test_the_artifact_gives_its_verdict_and_the_same_one_is_reached_again(stored):
    with zipfile.ZipFile("artifact.zip") as archive:
        summary = json.loads(archive.read("summary.json"))
    assert evaluator.read_run("artifact.zip").summary == summary
    again = evaluator.read_run("artifact.zip", baseline="results.jsonl").summary
    assert summary.keys() <= again.keys()
    assert (again["verdict"], again["regressions"]) == ("failed", ["scenarios/window", "cases/window"])
    assert (again["counts"], again["metrics"]["pass_rate"]) == (
        summary["counts"],
        summary["metrics"]["pass_rate"],
    )


def test_the_spec_runs_and_the_log_is_still_its_baseline(stored, monkeypatch):
    assert stored.cli("validate").code == 0
    monkeypatch.setenv("DAYS", "14")
    outcome = stored.run("--baseline", "results.jsonl", *WITHOUT_A_PAGE)
    assert (outcome.code, outcome.summary["regressions"]) == (1, ["scenarios/window", "cases/window"])
    old, new = (read_run(stored.folder / name).cases for name in ("results.jsonl", "out"))
    hashes = {case.key: case.fingerprint for case in old}
    assert [
        case.key for case in new if hashes[case.key] not in (case.fingerprint, case.former_fingerprint)
    ] == []
    assert outcome.summary["baseline"]["runs"] == 3


@pytest.mark.model
def test_the_other_commands_open_them(stored):
    replayed = stored.run("--replay", "artifact.zip", *WITHOUT_A_PAGE)
    assert replayed.summary["counts"] == {"passed": 6, "failed": 2, "errored": 1, "skipped": 1}
    assert stored.cli("analyze", "artifact.zip", "--all").code == 0
    assert "cases / window" in stored.cli("compare", "results.jsonl", "artifact.zip").output
    assert stored.cli("collect", "--model", "small").code == 0
    sheet = read_sheet(stored.folder / "questions.csv")
    assert sheet.column("small") == sheet.column("large") == ["Dear admin, you have 30 days. Grüße 👋"] * 2
    assert sheet.column("reference")[1].startswith("=SUM")


def keys(node, definitions):
    node = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
    for inner in (*node.get("anyOf", ()), *filter(None, [node.get("items")])):
        yield from keys(inner, definitions)
    for key, inner in node.get("properties", {}).items():
        yield key
        # Each threshold has `min` or `max`, and nothing else.
        yield from (f"{key}.{rest}" for rest in keys(inner, definitions) if rest not in {"min", "max"})


def public_names():
    for kind, schema in {"spec": Spec.model_json_schema(), "case": FixtureCase.model_json_schema()}.items():
        yield from (f"{kind} {path}" for path in keys(schema, schema["$defs"]))
    for name, command in main.commands.items():
        yield f"command {name}"
        yield from (f"flag {name} {flag}" for item in command.params for flag in item.opts if flag[0] == "-")
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    yield from (f"action {kind} {name}" for kind in ("inputs", "outputs") for name in action[kind])
    yield from (f"step {wording}" for wording in WORDINGS)
    yield from (f"suite {path.name}" for path in (ROOT / "suites").iterdir())
    yield from (f"python {name}" for name in evaluator.__all__)


def test_no_public_name_is_gone_and_none_is_unlisted():
    listed, found = set((STORED / "public.txt").read_text(encoding="utf-8").splitlines()), set(public_names())
    assert listed - found == set(), "These were public. Bring them back."
    assert found - listed == set(), "Add these to tests/stored/public.txt."
