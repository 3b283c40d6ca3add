"""Each preset against its real framework."""

from answers import PAUSE

# What an app may have beyond the preset, as the manual gives it.
EXTRAS = {
    "gradio": {
        "starters": "button.example",
        "like": "button[aria-label=Like]",
        "dislike": "button[aria-label=Dislike]",
    },
    "chainlit": {"starters": "[id^=starter-]"},
}
# The scenarios of the ready-made suite that apply to it.
APPLICABLE = {"gradio": 16, "chainlit": 10, "streamlit": 8, "deep-chat": 12}


def run(project, app, **suite):
    project.spec(app["url"], suite={"browser": app, "concurrency": 2} | suite, run={"timeout": "60s"})
    return project.run()


def test_streamed_answers_with_a_pause_come_whole(project, app):
    project.cases(*({"turns": [{"question": f"{name}{turn}"} for turn in (1, 2, 3)]} for name in "abcd"))
    outcome = run(project, app)
    turns = [turn for case in outcome.cases.values() for turn in case["turns"]]
    assert [turn["answer"] for turn in turns] == [
        f"Answer {turn} to {name}{turn} starts here, and ends with a link." for name in "abcd" for turn in (1, 2, 3)
    ], outcome.output
    assert {link for turn in turns for link in turn["links"]} == {f"{app['url']}/docs"}
    assert all(0 < turn["first_text_ms"] < turn["latency_ms"] >= PAUSE * 1000 for turn in turns)


def test_a_bot_that_crashes_gives_no_answer_even_after_some_words(project, app):
    project.cases("crash", "crash later")
    outcome = run(project, app)
    assert outcome.statuses == ["errored"] * 2, outcome.output
    assert all("The page shows an error" in case["fault"]["message"] for case in outcome.cases.values()), outcome.output


def test_the_ready_made_suite(project, app):
    outcome = run(project, app | {"selectors": EXTRAS.get(app["ui"])}, gherkin="ready-made:ui")
    assert (outcome.code, outcome.statuses.count("passed")) == (0, APPLICABLE[app["ui"]]), outcome.output
