"""`analyze` and `compare`, on our logs and on those of the EEA chatbot tests."""

import json
import time

import pytest
from support.judges import completion, prompt
from support.project import in_turn
from support.servers import Response, sse


def review(project, command, *arguments):
    outcome = project.cli(command, *arguments, "-o", "review", folder="review")
    assert outcome.code == 0, outcome.output
    name = {"analyze": "analysis", "compare": "comparison"}[command]
    return json.loads(outcome.text(f"{name}.json")), outcome.text(f"{name}.pdf"), outcome.output


def kinds(report):
    found = report["comparison"]["changes"].items()
    return {kind: [one["case"].partition("/")[2] for one in cases] for kind, cases in found if cases}


@pytest.fixture
def mixed(project, shop):
    # The first answer's words must not decide its category.
    shop.answers |= {"returns": "timeout: connection error", "shipping": Response("down", 503)}
    project.cases(*(case | {"tags": ["money"]} for case in shop.cases[:2]), *shop.cases[2:])
    return project.run()


def test_failures_fall_into_typed_categories_and_give_the_risks(project, mixed):
    report, pdf, _ = review(project, "analyze", "out")
    run = report["run"]
    assert {one["category"]: one["cases"] for one in run["failures"]} == {
        "wording": ["main/returns"],
        "http_status": ["main/shipping"],
    }
    assert (run["health"], run["pass_rate"]) == ("unstable", 0.5)
    assert [(one["name"], one["pass_rate"]) for one in run["tags"]] == [("money", 0)]
    assert [(one["name"], one["cases"]) for one in run["dimensions"]] == [("contains_all", 3)]
    assert "HTTP error in 1 of 4 cases: main / shipping. Next Look in the bot's logs." in pdf
    assert report["narrative"] is None


HEADINGS = {
    "--failures": "What went wrong",
    "--steps": "Each case's steps",
    "--by-marker": "Tags",
    "--performance": "Timing",
    "--insights": "Insights",
}


@pytest.mark.parametrize("flag", [*HEADINGS, "--all"])
def test_each_flag_shows_its_section(project, mixed, flag):
    lines = review(project, "analyze", "out", flag)[2].splitlines()
    assert [name for name, title in HEADINGS.items() if title in lines] == (
        [flag] if flag in HEADINGS else [*HEADINGS]
    )


def test_json_goes_alone_to_the_standard_output(project, mixed):
    report, _, output = review(project, "analyze", "out", "--json")
    assert json.loads(output.rpartition("Reports:")[0]) == report


def test_the_time_to_first_token_is_apart_from_the_whole_answers(project, serve):
    def chunks():
        yield from sse({"answer": "First"}).chunks
        time.sleep(0.2)
        yield from sse({"answer": " last"}).chunks

    project.spec(
        serve(lambda request: Response(chunks=chunks(), headers=sse().headers)).url, target={"stream": "sse"}
    )
    project.cases({"question": "Hello"})
    turn = project.run().case["turns"][0]
    timing = review(project, "analyze", "out")[0]["run"]["timing"]
    assert (timing["first_token"]["p95"], timing["answer"]["p50"]) == (
        turn["first_text_ms"],
        turn["latency_ms"],
    )


def test_a_run_that_was_cut_short_is_never_healthy(project, shop):
    log = project.run().folder / "results.jsonl"
    assert review(project, "analyze", "out")[0]["run"]["health"] == "healthy"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:3]))
    report = review(project, "analyze", "out")[0]
    assert (report["run"]["health"], report["risks"][0]["level"]) == ("incomplete", "high")


def test_compare_tells_regressions_fixes_and_flaky_cases_apart(project, shop):
    shop.answers |= {
        "returns": in_turn("30 days", "30 days", "no"),
        "shipping": in_turn("no", "5 euros"),
        "hours": in_turn("9 to 5", "no", "9 to 5", "no"),
    }
    runs = [project.run(into=f"run-{number}").folder.name for number in range(4)]
    report, pdf, _ = review(project, "compare", *runs)
    assert kinds(report) == {"regression": ["returns"], "fix": ["shipping"], "flaky": ["hours"]}
    assert report["comparison"]["trends"][0]["values"] == [0.75, 0.75, 0.75, 0.5]
    assert (report["comparison"]["flip_rate"], report["comparison"]["stability"]) == (
        pytest.approx(5 / 12),
        2,
    )
    assert "Regression, unconfirmed main / returns P P F F" in pdf
    assert review(project, "compare", runs[0], runs[0])[0]["comparison"]["stability"] == 10
    assert "not that of their dates" in review(project, "compare", *runs[::-1])[2]


def test_an_outage_is_no_instability(project, shop):
    project.run(into="up")
    shop.answers |= dict.fromkeys(shop.answers, Response("down", 500))
    project.run(into="down")
    assert review(project, "compare", "up", "down", "up")[0]["comparison"]["stability"] == 10


def test_compare_takes_the_gates_word_and_leaves_out_edited_cases(project, shop):
    project.run(into="base")
    shop.answers |= {"returns": "14 days"}
    project.cases(*shop.cases[:2], shop.cases[2] | {"expect": {"equals": "never"}})
    project.run("--baseline", "base")
    report = review(project, "compare", "base", "out")[0]
    assert kinds(report) == {"regression": ["returns"], "edited": ["warranty"], "removed": ["hours"]}
    assert report["risks"][0]["risk"] == "1 case broke: main / returns."


def test_answers_that_pass_but_changed_in_meaning_are_listed(project, shop):
    project.cases(*({"id": name, "question": name} for name in shop.answers))
    shop.answers |= {
        "returns": "You can return it within 30 days.",
        "shipping": "We ship to every country in Europe.",
        "warranty": "The warranty covers faults in the heating element.",
    }
    project.run(into="base")
    shop.answers |= {
        "returns": "You can return it within 14 days.",
        "shipping": "We deliver to all European countries.",
        "warranty": "Our favourite football team lost again.",
    }
    project.run()
    for report, pdf, _ in (
        review(project, "compare", "base", "out"),
        review(project, "analyze", "out", "--baseline", "base"),
    ):
        meaning = report["comparison"]["meaning"]
        assert [one["case"] for one in meaning["changed"]] == ["main/returns", "main/warranty"]
        assert (meaning["reworded"], meaning["note"]) == (3, None)
        assert "It said 30 days, and now says 14 days." in pdf


@pytest.mark.parametrize("command", [("analyze", "out"), ("compare", "out", "out")])
def test_the_narrative_is_marked_as_a_models(project, mixed, serve, shop, command):
    judge = serve(lambda request: completion({"narrative": "Fix **returns** first. judge-key-123"}))
    project.spec("${UNSET_URL}", judge={"url": judge.url, "model": "stand-in", "api_key": "judge-key-123"})
    assert (review(project, *command)[0]["narrative"], judge.requests) == (None, [])
    report, pdf, output = review(project, *command, "--llm")
    assert report["narrative"]["text"] == "Fix **returns** first. ***"
    assert "Written by the model stand-in" in output and "Fix returns first." in pdf
    assert "main / returns" in prompt(judge.requests[0])


@pytest.mark.parametrize("reply", [None, Response("no", 401), completion(""), completion("{", "length")])
def test_the_report_stands_when_the_narrative_fails(project, mixed, serve, monkeypatch, reply):
    if reply:
        monkeypatch.setenv("LLM_URL", serve(lambda request: reply).url)
        monkeypatch.setenv("LLM_MODEL", "stand-in")
    report, pdf, _ = review(project, "analyze", "out", "--llm")
    assert report["narrative"]["error"] and not report["narrative"]["text"]
    assert "No model-written narrative" in pdf and "2 of 4 cases passed" in pdf


def eea_log(project, name, *tests, ended=True):
    """Each test is its name, outcome and steps."""
    events = [{"event_type": "session_start"}]
    for test, outcome, steps in tests:
        node = {"nodeid": f"tests/test_questions.py::{test}"}
        events.append({"event_type": "test_start", "name": test, "markers": ["question"]} | node)
        events += ({"event_type": "step", "outcome": "passed", "duration_ms": 250} | step for step in steps)
        events.append({"event_type": "test_end", "outcome": outcome, "duration_seconds": 2} | node)
    events += [{"event_type": "session_end"}] * ended
    stamped = (event | {"timestamp": f"2026-03-01T10:00:{second:02}"} for second, event in enumerate(events))
    project.write(name, "".join(json.dumps(event) + "\n" for event in stamped))
    return name


def verdict(words):
    return {"step_name": f"LLM analysis: answer {words}", "step_type": "llm_verdict"}


def test_an_eea_log_is_analysed(project):
    late = {"step_name": "Wait for the answer", "outcome": "failed", "message": "Timeout 500ms exceeded"}
    log = eea_log(
        project,
        "eea.jsonl",
        (
            "air",
            "passed",
            [{"step_name": "Open the page"}, verdict("on-topic"), verdict("lacks information")],
        ),
        ("water", "failed", [late, verdict("off-topic - it is about air")]),
    )
    run = review(project, "analyze", log, "--all")[0]["run"]
    assert {one["category"] for one in run["failures"]} >= {"timeout", "relevance"}
    assert {one["name"]: one["pass_rate"] for one in run["dimensions"]} == {
        "relevancy": 0.5,
        "has_information": 0,
    }
    assert (run["pass_rate"], run["with_warnings"], run["tags"][0]["name"]) == (0.5, 1, "question")
    assert (run["timing"]["case"]["mean"], run["timing"]["step"]["n"]) == (2000, 2)


def test_eea_logs_are_compared(project):
    first = eea_log(project, "1.jsonl", ("air", "passed", []), ("water", "failed", []))
    second = eea_log(project, "2.jsonl", ("air", "failed", []), ("water", "passed", []), ended=False)
    report = review(project, "compare", first, second)[0]
    assert kinds(report) == {"regression": ["air"], "fix": ["water"]}
    assert report["summary"][0] == "Cut short, and so only in part here: run 2."


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("analyze", "missing"), "missing: cannot be read"),
        (("analyze", "damaged.jsonl"), "damaged.jsonl:2: is not a JSON object"),
        (("compare", "out"), "needs two or more runs"),
        (("compare", "out", "eea.jsonl"), "Compare logs of one kind"),
        (("analyze", "out", "-o", "cases.yml"), "Choose another output folder"),
    ],
)
def test_bad_input_is_refused(project, mixed, arguments, complaint):
    eea_log(project, "eea.jsonl", ("air", "passed", []))
    project.write(
        "damaged.jsonl", '{"event_type": "session_start"}\nnonsense\n{"event_type": "session_end"}\n'
    )
    outcome = project.cli(*arguments)
    assert outcome.code == 2, outcome.output
    assert complaint in outcome.output, outcome.output
