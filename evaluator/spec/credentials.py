"""Credentials that are typed into the spec. They are masked like those from the environment."""

import re
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

from evaluator.checks.judge.config import JudgeConfig
from evaluator.core import templates
from evaluator.spec.model import Spec
from evaluator.targets.browser.steps import secret_in
from evaluator.targets.http.config import HttpConfig

_CREDENTIAL = re.compile("authorization|key|token|secret|cookie|password", re.IGNORECASE)


def written_credentials(spec: Spec) -> set[str]:
    found: list[str | None] = []
    for section in (spec.judge, spec.target, *(suite.target for suite in spec.suites)):
        if isinstance(section, HttpConfig | JudgeConfig):
            found += [section.api_key, *_in_fields(section.headers), *_in_address(section.url)]
        if isinstance(section, HttpConfig):
            found += _in_address(section.proxy or "")
            for request in section.setup:
                found += [*_in_fields(request.headers), *_in_fields(request.body), *_in_address(request.url)]
    for browser in filter(None, (suite.browser for suite in spec.suites)):
        found += [*map(secret_in, browser.setup), *_in_address(browser.url)]
    for aliases in (spec.steps, *(suite.steps for suite in spec.suites)):
        found += [secret_in(text) for texts in aliases.values() for text in texts if "{" not in text]
    return set(filter(None, found))


def _in_fields(fields: object) -> Iterator[str]:
    for name, value in fields.items() if isinstance(fields, dict) else ():
        if isinstance(value, str) and _CREDENTIAL.search(name) and not templates.names(value):
            yield value


def _in_address(url: str) -> tuple[str, str]:
    password = urlsplit(url).password or ""
    return password, unquote(password)
