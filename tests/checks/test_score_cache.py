"""Local scores travel with the baseline."""

import json
from concurrent.futures import Future

import pytest

from evaluator.checks import local_scorer
from evaluator.checks.base import Finding, Sample
from evaluator.checks.inference.engine import Engine, LocalConfig
from evaluator.core.cases import Reply

POLICY = "Returns are accepted for 30 days. Refunds go to the original card."


@pytest.fixture
def scored(monkeypatch):
    """The samples that reach the models' process. This one gives each the length of its answer."""
    samples = []

    class Counting:
        def __init__(self, config, known):
            samples.append("started")

        def submit(self, job):
            samples.extend([job[1]] if job else [])
            future = Future()
            future.set_result(job and Finding(1 / len(job[1].answer), f"It said {job[1].answer}"))
            return future

        def tell(self, function=None):
            pass

        stop = tell

    monkeypatch.setattr(local_scorer, "start_worker", Counting)
    return samples


@pytest.fixture
def bot(project, serve):
    bot = serve(
        lambda request: {"answer": bot.says, "sources": [{"text": bot.source, "rank": len(bot.requests)}]}
    )
    bot.says, bot.source = "A", POLICY
    project.spec(bot.url, target={"reply": {"text": "$.answer", "sources": "$.sources"}})
    project.cases(
        {"id": "a", "question": "How long?", "reference": "30 days", "expect": {"faithfulness": True}}
    )
    return bot


def test_an_unchanged_answer_starts_no_model_in_any_later_run(project, bot, scored):
    first = project.run("--warm-up", into="1")
    assert len(scored) == 3
    for number in (2, 3):
        assert project.run("--baseline", number - 1, into=str(number)).checks == first.checks
    assert len(scored) == 3


@pytest.mark.parametrize("change", ["answer", "source", "reference", "question", "model", "release"])
def test_whatever_could_move_a_score_has_it_computed_again(project, bot, scored, monkeypatch, change):
    project.run(into="base")
    scored.clear()
    spec, cases = project.folder / "chatbot-eval.yml", project.folder / "cases.yml"
    if change in {"answer", "source"}:
        setattr(bot, {"answer": "says"}.get(change, change), "Other")
    elif change == "model":
        spec.write_text(spec.read_text() + "local: {inference: some/other}\n")
    elif change == "release":
        monkeypatch.setattr(local_scorer, "__version__", "99")
    else:
        cases.write_text(cases.read_text().replace({"reference": "30", "question": "long"}[change], "14"))
    project.run("--baseline", "base")
    assert len(scored) == (2 if change == "source" else 3)


def test_a_kept_score_holds_no_secret(project, bot, scored, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "k9x7-very-secret-41")
    headers = {"Authorization": "Bearer ${BOT_KEY}"}
    project.spec(bot.url, target={"headers": headers, "reply": {"text": "$.answer", "sources": "$.sources"}})
    bot.says = "My key is k9x7-very-secret-41"
    events = project.run().events
    assert any(event["event"] == "verdict" for event in events)
    assert "very-secret" not in json.dumps(events)


@pytest.mark.model
def test_a_known_claim_needs_no_inference_in_another_answer(monkeypatch):
    def score(engine, answer):
        sample = Sample("How long do I have?", Reply(answer), context=(POLICY,))
        return local_scorer.score_batch(engine, [("faithfulness", sample)])[0]

    first = score(Engine(LocalConfig()), "You may send it back within 30 days.")
    monkeypatch.setattr(Engine, "_infer", lambda self, pairs: 1 / 0)
    later = Engine(LocalConfig(), json.loads(json.dumps(first.remembered)))
    again = score(later, "Thanks for asking! You may send it back within 30 days.")
    assert (again.score, again.remembered) == (first.score, first.remembered)
    assert "ZeroDivisionError" in str(score(later, "You may send it back within 31 days."))
