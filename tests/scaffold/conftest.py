import copy
import functools

import pytest
import yaml
from support.scaffold import SPEC, answer_to, contents

from evaluator.spec.model import Spec

schema = functools.cache(Spec.model_json_schema)


@pytest.fixture(autouse=True)
def shared_schema(monkeypatch):
    """Building the schema takes longer than the rest of `init`, so the tests build it once."""
    monkeypatch.setattr(Spec, "model_json_schema", lambda: copy.deepcopy(schema()))


@pytest.fixture
def init(project):
    """Runs the command, which must succeed. Returns the spec, and keeps the output."""

    def run(*arguments):
        outcome = project.cli("init", *arguments)
        assert outcome.code == 0, outcome.output
        run.output = outcome.output
        return yaml.safe_load((project.folder / SPEC).read_text(encoding="utf-8"))

    return run


@pytest.fixture
def refusal(project):
    """Runs the command, which must fail and change nothing. Returns its message."""

    def run(*arguments, code=2):
        before = contents(project)
        outcome = project.cli("init", *arguments)
        assert outcome.code == code, outcome.output
        assert contents(project) == before
        return " ".join(outcome.output.split())

    return run


@pytest.fixture
def failure(refusal):
    """As `refusal`, where the fault is the bot's and not the input's."""
    return functools.partial(refusal, code=3)


@pytest.fixture
def bot(serve):
    return serve(answer_to)


@pytest.fixture
def no_extras(monkeypatch):
    monkeypatch.setattr("evaluator.core.extras.find_spec", lambda name: None)
