"""A spec's cases as pytest's tests. The first one to run makes the whole run, and the others read it."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import NoReturn

import pytest

from evaluator import api
from evaluator.core.cases import Case
from evaluator.core.errors import InputError
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.core.text import escape_ci_commands, printable
from evaluator.log.events import CaseEnd, CaseKey
from evaluator.reports.folder import PDF
from evaluator.reports.plain_text import case_text
from evaluator.reports.transcript import failure_reasons
from evaluator.runner.planning import make_plan
from evaluator.runner.selection import Selection
from evaluator.spec.loader import Purpose, load_spec
from evaluator.spec.yaml_reader import YAML

# The characters of an answer that a failure shows.
MAX_ANSWER = 4000
# As markers, these tags would change what pytest or a common plugin does with the test.
_RESERVED = {"skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout", "flaky"}
_RESERVED |= {"asyncio", "anyio", "trio", "order", "repeat", "django_db"}
_LABEL = pytest.StashKey[str]()


class _SpecFile(pytest.File):
    tests: Callable[[pytest.File], Iterator[pytest.Item]]

    def collect(self) -> Iterator[pytest.Item]:
        return self.tests(self)


class SpecTests:
    def __init__(self, config: pytest.Config) -> None:
        if config.getoption("dist", "no") != "no":
            raise pytest.UsageError(
                "--chatbot-eval does not work with pytest-xdist, whose workers would each ask the bot. "
                "Its cases run concurrently anyway. Add `-n 0`."
            )
        self._config, self._folder = config, config.invocation_params.dir
        self._is_collected = False
        self._selected: list[str] = []
        self._outcome: api.Result | BaseException | None = None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        """For an argument that names the spec or one of its tests, as in `chatbot-eval.yml::main/returns`."""
        is_named = parent.session.isinitpath(file_path) and file_path.suffix in YAML
        return self._file(parent) if is_named and file_path.samefile(self._spec[0]) else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        """Before pytest applies -k and -m."""
        if self._is_collected:
            return
        # Under a folder's node, the tests get the autouse fixtures of its conftest.py.
        folders = (node for item in items for node in item.listchain() if isinstance(node, pytest.Directory))
        around = {node for node in folders if self._spec[0].is_relative_to(node.path)}
        parent = max(around, key=lambda node: len(node.path.parts), default=session)
        items += session.genitems(self._file(parent))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._selected = [item.stash[_LABEL] for item in session.items if _LABEL in item.stash]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if isinstance(self._outcome, api.Result):
            terminalreporter.write_line(
                f"Reports: {display_path(self._outcome.path / PDF)} and the files beside it"
            )

    @cached_property
    def _spec(self) -> tuple[Path, dict[CaseKey, tuple[str, Case]]]:
        """Its file and its cases. A fixture may yet set the bot's address, so that is not needed."""
        try:
            source = load_spec(self._path("chatbot_eval"), os.environ, Redactor(), Purpose.REPLAY)
            return source.path.absolute(), make_plan(source, Selection()).as_logged()
        except InputError as error:
            raise pytest.UsageError(str(error)) from None

    def _file(self, parent: pytest.Collector) -> pytest.File:
        (path, cases), self._is_collected = self._spec, True
        file = _SpecFile.from_parent(parent, path=path, nodeid=display_path(path))
        file.tests = partial(self._tests, cases)
        return file

    def _tests(self, cases: dict[CaseKey, tuple[str, Case]], file: pytest.File) -> Iterator[pytest.Item]:
        for key, (suite, case) in cases.items():
            test = _test(file, "/".join(key), partial(self._check_case, key))
            test.stash[_LABEL] = f"{suite}/{case.id}"
            for tag in {*case.tags, *filter(None, [case.priority])}:
                name = f"tag_{tag}" if tag in _RESERVED or tag.startswith("_") else tag
                self._config.addinivalue_line("markers", f"{name}: a tag of the chatbot's cases")
                test.add_marker(name)
            yield test
        yield _test(file, "verdict", self._check_verdict)

    def _check_case(self, key: CaseKey) -> None:
        case = self._cases[key]
        if case.status == "skipped":
            pytest.skip(case.why_skipped)
        if case.status == "failed" and case.known_failure:
            pytest.xfail(case.known_failure)
        if case.status != "passed" or case.fails_as_critical:
            reason = next(
                (text for text, _ in failure_reasons(case.representative_try)), "A repeat did not pass."
            )
            _fail(f"{reason}\n\n{case_text(case, MAX_ANSWER)}")

    def _check_verdict(self) -> None:
        result = self._result()
        if not result.passed:
            causes = (cause["title"] for cause in result.summary["causes"] if cause["is_news"])
            _fail("\n".join([f"{result.verdict}: {'; '.join(result.reasons)}", *causes]))
        if result.reasons:
            self._config.issue_config_time_warning(pytest.PytestWarning("; ".join(result.reasons)), 1)

    @cached_property
    def _cases(self) -> dict[CaseKey, CaseEnd]:
        return {case.key: case for case in self._result().cases}

    def _result(self) -> api.Result:
        """The verdict by itself runs every case."""
        if self._outcome is None:
            try:
                self._outcome = api.run(
                    self._path("chatbot_eval") or ".",
                    output=self._path("chatbot_eval_output"),
                    baseline=self._path("chatbot_eval_baseline"),
                    cases=self._selected if len(self._selected) < len(self._spec[1]) else (),
                    warm_up=self._config.getoption("chatbot_eval_warm_up"),
                )
            except Exception as error:
                self._outcome = error
        if isinstance(self._outcome, BaseException):
            _fail(f"The run could not be made. {self._outcome}")
        return self._outcome

    def _path(self, option: str) -> Path | None:
        given = self._config.getoption(option)
        return self._folder / given if given else None


def _test(file: pytest.File, name: str, check: Callable[[], None]) -> pytest.Function:
    return pytest.Function.from_parent(file, name=name, callobj=lambda: check())


def _fail(message: str) -> NoReturn:
    pytest.fail(escape_ci_commands(printable(message)), pytrace=False)
