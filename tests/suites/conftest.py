"""What the tests of several kinds of suite share."""

from textwrap import dedent, indent

import pytest


@pytest.fixture
def feature(project, echo):
    def write(text, url=echo.url, name="features/shop.feature", **spec):
        project.write(name, "Feature: Shop\n" + indent(dedent(text).strip("\n"), "  ") + "\n")
        project.spec(url, suite={"gherkin": "features"} | spec.pop("suite", {}), **spec)

    return write
