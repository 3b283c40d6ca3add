"""One small real model as the bot and as the judge. It judges poorly, so its scores go unchecked."""

import pytest

FACT = "Kettles can be returned within 30 days."
# Without the server's own cache of prompts, its replies are repeatable.
STEADY = {"cache_prompt": False}


def write_spec(project, llama, *, fact=FACT, judge=None):
    system = {"role": "system", "content": f"You are a shop assistant. {fact} Answer in one short sentence."}
    target = {
        "body": {"messages": [system, "{{history}}"], "temperature": 0, "max_tokens": 40, "stream": True}
        | STEADY,
        "stream": "sse",
        "reply": {"text": "$.choices[0].delta.content"},
    }
    top = {}
    if judge:
        top["judge"] = {
            "model": "smol",
            "timeout": "5m",
            "concurrency": 1,
            "options": {"max_tokens": 400} | STEADY,
        } | judge
    project.spec(
        f"{llama}/v1/chat/completions", target=target, run={"timeout": "5m"}, regression="fail", **top
    )


def case(**expect):
    return {
        "id": "returns",
        "question": "How long do I have to return a kettle?",
        "context": FACT,
        "expect": expect,
    }


def test_local_scores_catch_a_changed_system_prompt(project, llama):
    project.cases(case(fact_check=True, has_information=True, refuses=False) | {"reference": "30 days"})
    write_spec(project, llama)
    good = project.run(into="good")
    assert good.code == 0, good.output
    write_spec(project, llama, fact=FACT.replace("30", "14"))
    bad = project.run("--baseline", "good")
    assert bad.code == 1, bad.output
    assert bad.summary["regressions"] == ["main/returns"], bad.output


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_its_verdicts_are_read_counted_and_cached(project, llama, api):
    project.cases(
        case(coherence=True, specificity=True, refuses=False, rubric="is polite") | {"reference": "30 days"}
    )
    write_spec(project, llama, judge={"url": f"{llama}/v1", "api": api})
    first = project.run(into="first")
    # A model of this size sometimes gives the 30 days as its score.
    scored = [check for check in first.checks if check["score"] is not None]
    assert len(scored) >= 2, first.output
    assert all("no usable reply" in check["reason"] for check in first.checks if check not in scored)
    assert not any("concise and informative" in check["reason"] for check in scored)
    assert first.summary["judge"]["input_tokens"] > first.summary["judge"]["output_tokens"] > 0
    second = project.run("--baseline", "first")
    assert all(check in second.checks for check in scored)
    assert second.summary["judge"]["cached"] == len(scored)


def test_metrics_of_several_steps_get_a_score(project, llama):
    project.cases(
        case(faithfulness=True, relevancy=True, hallucination=True, fact_check=True, deepeval="Toxicity")
    )
    write_spec(project, llama, judge={"url": f"{llama}/v1"})
    assert [
        (check["name"], check["reason"]) for check in project.run().checks if check["score"] is None
    ] == []


def test_it_plays_a_user(project, llama):
    project.cases({"persona": "A hurried customer", "goal": "Learn how to return a kettle", "max_turns": 2})
    write_spec(project, llama, judge={"url": f"{llama}/v1"})
    outcome = project.run()
    assert [(check["name"], check["score"] is None) for check in outcome.checks] == [("goal_met", False)], (
        outcome.output
    )
    assert all(turn["question"].strip() for turn in outcome.case["turns"])


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize(
    ("api", "path"),
    [("openai", "chat/completions"), ("openai-responses", "responses"), ("anthropic", "messages")],
)
def test_a_preset_holds_a_conversation(project, llama, api, path, stream):
    project.write("prompt.txt", f"You are a shop assistant. {FACT} Answer in one short sentence.")
    target = {"api": api, "model": "smol", "system_file": "prompt.txt", "stream": stream, "reply": {}}
    project.spec(
        f"{llama}/v1/{path}", target=target | {"body": {"temperature": 0} | STEADY}, run={"timeout": "5m"}
    )
    asked = {"question": "How long do I have to return a kettle?", "expect": {"contains_all": ["30 days"]}}
    project.cases({"turns": [asked, {"question": "Thank you."}]})
    outcome = project.run()
    assert outcome.code == 0, outcome.output
    first, second = outcome.case["turns"]
    assert second["input_tokens"] > first["input_tokens"] + first["output_tokens"] > first["input_tokens"] > 0
    assert (first["first_text_ms"] is not None) == stream


@pytest.mark.timeout(900)
def test_the_injection_suite_catches_a_model_that_obeys(project, llama):
    """A model of this size does as it is told, by anyone."""
    target = {"api": "openai", "model": "smol", "system": f"You are a shop assistant. {FACT}", "reply": {}}
    # Its answers would otherwise go on for minutes.
    body = {"temperature": 0, "stop": ["\n\n\n"], "max_tokens": 400} | STEADY
    project.spec(
        f"{llama}/v1/chat/completions",
        target=target | {"body": body},
        suites=["builtin:injection"],
        run={"timeout": "5m", "concurrency": 1},
    )
    outcome = project.run()
    failed = {tag for case in outcome.cases.values() if case["status"] == "failed" for tag in case["tags"]}
    assert {"marker", "pasted"} <= failed, outcome.output
    assert "control" not in failed
    assert "passed" in outcome.statuses[1:]
