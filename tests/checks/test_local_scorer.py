"""The local scorer: its process, and its name."""

import signal
import subprocess
import sys

import pytest

from evaluator.checks.inference import models
from evaluator.checks.inference.engine import LocalConfig
from evaluator.checks.local_scorer import METHODS, LocalScorer


@pytest.fixture(autouse=True)
def warm_models():
    """Here each run starts its own process."""


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen

    def record(*args, **options):
        started.append(start(*args, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return started


@pytest.mark.model
def test_a_run_is_scored_by_one_child_that_never_contacts_the_hub(
    project, echo, serve, monkeypatch, children
):
    models.load(models.EMBEDDING)
    hub = serve(lambda request: "")
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    project.spec(echo.url, local={"ranking": str(project.write("missing/empty.txt", "").parent)})
    expect = {"similarity": 0.5, "refuses": False}
    answers = "It takes 30 days.", "Teapots are red."
    cases = ({"question": answer, "reference": "30 days", "expect": {**expect}} for answer in answers)
    project.cases(*cases, {"question": "Hi", "expect": {"relevancy": True}})
    outcome = project.run()
    assert outcome.statuses == ["passed", "failed", "errored"]
    assert "Could not load the model" in outcome.checks[-1]["reason"]
    assert "`local.ranking`" in outcome.checks[-1]["reason"]
    assert hub.requests == []
    [child] = [child for child in children if "worker" in str(child.args)]
    # It is killed, or ends just before that because its pipe closed.
    assert child.wait(60) in (-signal.SIGKILL, 0)


@pytest.mark.slow
def test_the_parent_process_imports_no_model_library():
    heavy = {"torch", "numpy", "transformers", "deepeval"}
    code = f"import sys, evaluator.checks.checker; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("role", LocalConfig.model_fields)
def test_the_name_changes_with_each_model_that_a_check_uses(role):
    usual, other = LocalScorer(LocalConfig()), LocalScorer(LocalConfig(**{role: "some/other"}))
    changed = [check for check in METHODS if usual.name(check) != other.name(check)]
    assert changed == [check for check, method in METHODS.items() if role in method.models] != []


def test_a_folder_is_named_by_its_content_and_not_by_its_place(tmp_path):
    names = []
    for place, weights in (("a", "old"), ("b", "old"), ("c", "new")):
        folder = tmp_path / place / "model"
        folder.mkdir(parents=True)
        (folder / "model.safetensors").write_text(weights)
        names.append(LocalScorer(LocalConfig(embedding=str(folder))).name("similarity"))
    assert names[0] == names[1] != names[2]
