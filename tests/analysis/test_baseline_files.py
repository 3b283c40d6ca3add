"""The files that `--baseline` takes."""

import json
import shutil

import pytest

import evaluator


def shared_cases(baseline):
    return evaluator.read_run("base", baseline=baseline).summary["baseline"]["shared_cases"]


def test_a_baseline_is_a_folder_a_log_or_a_zip(project, shop):
    project.run(into="base")
    shutil.make_archive("base", "zip", "base")
    for form in ("base", "base/results.jsonl", "base.zip"):
        assert shared_cases(form) == 4, form


def test_unknown_events_and_fields_and_a_torn_last_line_are_ignored(project, shop):
    start, *cases, _ = project.run(into="base").events
    events = [start, {"event": "from_the_future"}, *(case | {"novel": 1} for case in cases)]
    project.write("future.jsonl", "".join(json.dumps(event) + "\n" for event in events) + '{"event": "ru')
    assert shared_cases("future.jsonl") == 4


@pytest.mark.slow
def test_a_baseline_in_the_output_folder_is_read_and_kept(project, shop):
    before = project.run().text("results.jsonl")
    shop.answers["returns"] = "14 days"
    outcome = project.run("--baseline", "out")
    assert outcome.summary["regressed"]
    assert [path.read_text() for path in outcome.folder.glob("baseline-*.jsonl")] == [before]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "cannot be read"),
        (b"", "is empty"),
        (b"hello\n", "base.jsonl:1: is not a line of a run log"),
        (b'{"event": "run_start", "format": 2}\n', "Upgrade"),
        (b'{"event": "run_start", "format": 1}\n{"event": "case_end"}\n', "base.jsonl:2"),
        (b"PK\x03\x04broken", "damaged zip"),
    ],
)
def test_a_bad_baseline_is_refused_before_anything_is_sent(project, shop, content, complaint):
    if content is not None:
        project.write("base.jsonl", content)
    assert complaint in project.refusal("--baseline", "base.jsonl")
    assert shop.requests == []
