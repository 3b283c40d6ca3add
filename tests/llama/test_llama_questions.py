"""A small real model writes questions. They are poor, so only their form and their passages are checked."""

from pathlib import Path

from support.project import ROOT

from evaluator.datasets.sheet import read_sheet


def test_a_real_models_questions_run_as_a_suite(project, llama, example_bot):
    options = {"max_tokens": 400, "cache_prompt": False}
    judge = {"url": f"{llama}/v1", "model": "smol", "timeout": "5m", "concurrency": 1, "options": options}
    project.write("judge.yml", {"judge": judge})
    docs = ROOT / "examples/bot/docs"
    written = project.cli("questions", docs, "-c", "judge.yml", "--count", 4)
    assert written.code == 0, written.output
    sheet = read_sheet(Path("questions.csv"))
    text = " ".join(file.read_text(encoding="utf-8").replace("*", "") for file in docs.iterdir())
    assert all(line in text for passage in sheet.column("context") for line in passage.splitlines())

    project.spec(f"{example_bot}/chat", suite={"fixtures": "questions.csv"})
    outcome = project.run()
    assert [*outcome.cases] == sheet.column("question_id")
    assert "passed" in outcome.statuses, outcome.output
    assert "errored" not in outcome.statuses, outcome.output
