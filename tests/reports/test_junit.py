"""junit.xml."""

from xml.etree import ElementTree

import xmlschema
from support.project import shared_data

from evaluator.log.events import Threshold
from evaluator.reports.junit import render_junit


def test_the_file(pull_request, snapshot):
    assert "".join(render_junit(pull_request)) == snapshot


def test_it_fits_the_jenkins_schema(pull_request):
    schema = xmlschema.XMLSchema(shared_data("junit-10.xsd"))
    assert list(schema.iter_errors("".join(render_junit(pull_request)))) == []


def test_it_is_not_green_when_only_a_threshold_was_missed(answered):
    analysis = answered("yes", thresholds=[Threshold(metric="latency_p95", max=0.1)])
    root = ElementTree.fromstring("".join(render_junit(analysis)))
    [failure] = root.iter("failure")
    assert "latency p95" in failure.get("message")
    assert root.get("failures") == "1"
