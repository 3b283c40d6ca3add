"""Loading cases without running them."""

import csv
import io

import pytest

from evaluator.core.errors import InputError
from evaluator.runner.planning import make_plan
from evaluator.runner.selection import Selection
from evaluator.spec.loader import load_spec
from evaluator.spec.model import SuiteSpec
from evaluator.suites.cases import suite_rules
from evaluator.suites.fixtures.cases import load_cases

# For a suite whose cases are about something else than their checks.
ANY_ANSWER = {"min_length": 1}


def load(path, *placeholders, expect=ANY_ANSWER, **suite):
    spec = SuiteSpec(name="main", fixtures=str(path), expect=expect, **suite)
    return load_cases([path], spec, suite_rules(spec), placeholders)


def planned_cases(project):
    """The cases of the project's only suite."""
    [suite] = make_plan(load_spec(project.folder, {}), Selection()).suites
    return suite.cases


def refusal(path, **suite):
    with pytest.raises(InputError) as caught:
        load(path, **suite)
    return str(caught.value)


def csv_text(*rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def said(cases):
    return [[question.text for question in case.questions] for case in cases]


def checks(case):
    """Each check with its argument, but for the one that lets any answer pass."""
    found = [(need.check, need.expectation.value) for need in case.needs]
    return [check for check in found if check not in ANY_ANSWER.items()]
