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
# How many scenarios of the ready-made suite pass, and those that do not. A stock Gradio app sends an empty
# message, and does not take another after a failed request.
PASSING = {"gradio": 13, "chainlit": 10, "streamlit": 8, "deep-chat": 13}
FAILING = {"gradio": {"An empty message is not sent", "The page shows an error and recovers"}}


def run(project, app, **suite):
    project.spec(app["url"], suite={"browser": app, "concurrency": 2} | suite, run={"timeout": "20s"})
    return project.run()


def test_streamed_answers_with_a_pause_come_whole(project, app):
    project.cases(*({"turns": [{"question": f"{name}{turn}"} for turn in (1, 2, 3)]} for name in "abcd"))
    outcome = run(project, app)
    turns = [turn for case in outcome.cases.values() for turn in case["turns"]]
    assert [turn["answer"] for turn in turns] == [
        f"Answer {turn} to {name}{turn} starts here, and ends with a link."
        for name in "abcd"
        for turn in (1, 2, 3)
    ], outcome.output
    assert {link for turn in turns for link in turn["links"]} == {f"{app['url']}/docs"}
    assert all(0 < turn["first_text_ms"] < turn["latency_ms"] >= PAUSE * 1000 for turn in turns)


def test_a_bot_that_crashes_gives_no_answer_even_after_some_words(project, app):
    project.cases("crash", "crash later")
    outcome = run(project, app)
    assert outcome.statuses == ["errored"] * 2, outcome.output
    first, second = (case["fault"]["message"] for case in outcome.cases.values())
    assert first.startswith("The page shows an error")
    assert second.startswith(
        "The page was still busy" if app["ui"] == "chainlit" else "The page shows an error"
    )


def test_the_ready_made_suite(project, app):
    outcome = run(project, app | {"selectors": EXTRAS.get(app["ui"])}, gherkin="builtin:ui")
    wrong = (case for case in outcome.cases.values() if case["status"] in {"failed", "errored"})
    assert {case["name"].partition(" (")[0] for case in wrong} == FAILING.get(app["ui"], set()), (
        outcome.output
    )
    assert outcome.statuses.count("passed") == PASSING[app["ui"]]
