"""The guides work as written, the manual's examples and links are valid, and it names every setting."""

import re
import runpy
import shlex
import subprocess
import sys
from functools import cache
from itertools import pairwise

import pytest
import yaml
from markdown_it import MarkdownIt
from support.pages import EXAMPLE
from support.project import ROOT, blocks

from evaluator.analysis.verdict import Summary
from evaluator.checks.inference.engine import LocalConfig
from evaluator.checks.library import NAMES
from evaluator.cli.main import analyze, chat, collect, compare, init, main, merge, questions, run, similarity
from evaluator.github.inputs import DEFAULTS, OUTPUTS
from evaluator.llm.endpoint import JudgeConfig
from evaluator.log import events
from evaluator.spec.branding import ReportConfig
from evaluator.spec.model import RunSettings, Spec, SuiteSpec
from evaluator.suites.fixtures.model import FixtureCase
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.browser.settings import Selectors
from evaluator.targets.function import FunctionConfig
from evaluator.targets.http.setup import SetupRequest
from evaluator.targets.http.target import HttpConfig
from evaluator.targets.replies.paths import ReplyPaths

README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *DOCS]
MARKDOWN = MarkdownIt().enable("table")

GUIDE_PORT = "8000"
START_BOT = "python examples/bot/server.py"
# A code block. A comment before it says that the reader saves it as a file, or merges it into one.
GUIDE_BLOCK = re.compile(r"^(?:<!-- (file|merge): (\S+) -->\n)?```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# Durations, timestamps, the order in which cases finish, and a model's score.
VARYING_OUTPUT = re.compile(r"[\d.]+ m?s\b|\d{8}-\d{6}|^\[\d+/|\b0\.\d\d\b|\b1\.00\b")


def examples(language, wanted=lambda block: True):
    return [
        pytest.param(block, id=page.stem, marks=[pytest.mark.model] if "deepeval:" in block else [])
        for page in PAGES
        for block in blocks(page, language)
        if wanted(block)
    ]


class GuideReader:
    """Does what a guide tells its reader to do, with the example bot on a free port."""

    def __init__(self, project):
        self._project = project
        self._bot = None
        self._port = "0"
        self.exit_codes = []

    def follow(self, guide):
        text = (ROOT / f"docs/{guide}.md").read_text(encoding="utf-8")
        for action, name, language, block in GUIDE_BLOCK.findall(text):
            if action == "file":
                self._project.write(name, block)
            elif action == "merge":
                current = yaml.safe_load((self._project.folder / name).read_text(encoding="utf-8"))
                self._project.write(name, current | yaml.safe_load(block))
            elif block.startswith(START_BOT):
                self._start_bot(block)
            elif language == "console":
                for transcript in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                    self._run(*transcript.splitlines())

    def stop_bot(self):
        if self._bot:
            self._bot.terminate()
            self._bot.communicate()

    def _start_bot(self, command):
        self.stop_bot()
        arguments = [sys.executable, *shlex.split(command)[1:], "--port", self._port]
        self._bot = subprocess.Popen(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True)
        self._port = self._bot.stdout.readline().strip().rpartition(":")[2]

    def _run(self, command, *shown):
        program, *arguments = shlex.split(command.replace(GUIDE_PORT, self._port))
        assert program == "chatbot-eval"
        outcome = self._project.cli(*arguments)
        self.exit_codes.append(outcome.code)
        printed = comparable_lines(outcome.output.replace(f":{self._port}", f":{GUIDE_PORT}").splitlines())
        # On a busy machine, a warning about latency can follow the verdict on the same line.
        missing = [
            line for line in comparable_lines(shown) if not any(real.startswith(line) for real in printed)
        ]
        assert missing == [], f"The guide shows lines that `{command}` does not print."


def comparable_lines(lines):
    """A guide writes `…` for lines that it leaves out. Latency differs from run to run."""
    kept = [line for line in lines if not line.startswith(("…", "Latency"))]
    return [" ".join(VARYING_OUTPUT.sub("*", line).split()) for line in kept]


@pytest.fixture
def reader(project):
    reader = GuideReader(project)
    yield reader
    reader.stop_bot()


@pytest.mark.slow
def test_the_guides_from_a_first_run_to_a_failure_work_as_written(reader):
    for guide in ("first-run", "first-pull-request", "reading-a-failure"):
        reader.follow(guide)
    assert reader.exit_codes == [0, 0, 0, 1, 1, 0]


@pytest.mark.model
def test_the_guide_to_writing_cases_works_as_written(reader):
    for guide in ("first-run", "writing-cases"):
        reader.follow(guide)
    assert reader.exit_codes == [0] * 6


def test_the_guides_table_of_checks_has_valid_columns_and_steps(project, nowhere):
    text = (ROOT / "docs/writing-cases.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| [^|]+ \| `(\w+)`[^|]* \| `(.+)` \|$", text, re.MULTILINE)
    assert rows
    case = {"question": "Why?"} | {column: "true" if "refuse" in column else "a word" for column, _ in rows}
    project.write("a.csv", f"{','.join(case)}\n{','.join(case.values())}")
    steps = "".join(f"Then {step}\n" for _, step in rows)
    project.write("a.feature", f'Feature: A\nScenario: A\nWhen I ask "Why?"\n{steps}')
    project.spec(
        nowhere,
        target={"reply": {"text": "$.answer", "sources": "$.sources", "tools": "$.tools"}},
        suites=[{"name": "sheet", "fixtures": "a.csv"}, {"name": "steps", "gherkin": "a.feature"}],
        judge={"url": nowhere, "model": "any"},
    )
    outcome = project.cli("validate")
    assert outcome.code == 0, outcome.output


@pytest.mark.parametrize("text", examples("yaml", lambda block: "\njobs:" not in block))
def test_yaml_examples_are_valid(project, monkeypatch, nowhere, text):
    for name in ("BOT_URL", "BOT_TOKEN", "BOT_PASSWORD", "OPENAI_API_KEY", "OPENAI_MODEL"):
        monkeypatch.setenv(name, nowhere)
    [feature] = blocks(ROOT / "docs/gherkin.md", "gherkin")
    project.write("features/a.feature", feature)
    project.write("ui/a.feature", feature)
    project.write("faq.csv", *blocks(ROOT / "docs/fixtures.md", "csv"))
    project.write("bot.py", *blocks(ROOT / "docs/targets.md", "python"))
    project.write("questions.csv", *blocks(ROOT / "docs/fixtures.md", "csv"))
    project.write("mine.py", blocks(ROOT / "docs/python.md", "python")[1])
    project.write("prompt.txt", "You answer for a kettle shop.")
    project.write("golden_dataset.json", '{"test_cases": [{"question": "Why?", "min_length": 1}]}')
    project.cases(
        {"question": "Why?", "reference": "Because.", "role": "guest"}
        | ({"model": "any"} if "{{model}}" in text else {})
    )
    example = yaml.safe_load(text)
    if "cases" in example:
        project.cases(*example.pop("cases"))
    judge = {"judge": {"url": nowhere, "model": "any"}} if re.search("rubric|goal|deepeval", text) else {}
    page = {"browser": {"url": nowhere, "selectors": EXAMPLE}} if "steps_before" in text else {}
    suites = [{"name": "a", "fixtures": "cases.yml"} | page]
    target = {"url": nowhere} | ({"reply": {"tools": "$.tools"}} if "tool" in text else {})
    project.write("chatbot-eval.yml", judge | {"target": target, "suites": suites} | example)
    outcome = project.cli("validate")
    assert outcome.code == 0, outcome.output


@pytest.mark.parametrize("text", examples("gherkin"))
def test_features_are_valid(project, nowhere, text):
    project.write("a.feature", text)
    page = {"url": nowhere, "selectors": EXAMPLE}
    project.spec(
        nowhere, suite={"gherkin": "a.feature", "browser": page}, judge={"url": nowhere, "model": "any"}
    )
    outcome = project.cli("validate")
    assert outcome.code == 0, outcome.output


def shown_commands():
    """The arguments of each command in a shell block. The guides' tests run those in console blocks."""
    return [
        pytest.param(shlex.split(line, comments=True), id=f"{page.stem}: {line.partition('#')[0].strip()}")
        for page in PAGES
        for block in blocks(page, "sh")
        for line in re.findall(r"^chatbot-eval (.*)", block, re.MULTILINE)
    ]


@pytest.mark.parametrize("words", shown_commands())
def test_commands_have_the_flags_that_are_shown(words):
    name, *arguments = words
    assert main.commands[name].make_context(name, arguments).args == []


def test_the_make_targets_that_are_shown_exist():
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    shown = re.findall(r"(?:`|`sudo )make ([a-z-]+)[` ]", manual)
    shown += re.findall(r"^make ([a-z-]+)", "".join(blocks(README, "sh")), re.MULTILINE)
    assert "test" in shown
    assert set(shown) - set(targets) == set()


def test_the_list_of_steps_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts/write_steps.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "Run `make docs`."


@pytest.mark.browser
def test_the_browser_pages_scenario_passes_on_the_example_page(project, example_bot):
    project.write("a.feature", *blocks(ROOT / "docs/browser.md", "gherkin"))
    project.spec(
        example_bot, suite={"gherkin": "a.feature", "browser": {"url": example_bot, "selectors": EXAMPLE}}
    )
    assert project.run().statuses == ["passed"]


def flags(*commands):
    options = [option for command in commands for option in command.params]
    return [flag for option in options for flag in option.opts if flag.startswith("-")]


def fields(*models):
    return [field.alias or name for model in models for name, field in model.model_fields.items()]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("spec", fields(Spec, SuiteSpec, RunSettings)),
        ("spec", flags(run, merge)),
        ("analyze", flags(analyze, compare)),
        ("models", flags(collect, similarity)),
        ("conversations", flags(chat)),
        ("init", flags(init)),
        ("questions", flags(questions)),
        ("formats", fields(Summary)),
        ("reports", fields(ReportConfig)),
        ("targets", fields(HttpConfig, ReplyPaths, SetupRequest, FunctionConfig)),
        ("browser", fields(BrowserConfig, Selectors)),
        ("fixtures", fields(FixtureCase)),
        ("checks", NAMES),
        ("judge", fields(JudgeConfig)),
        ("local-scores", fields(LocalConfig)),
        ("action", [*DEFAULTS, *OUTPUTS]),
    ],
)
def test_the_manual_names_everything(page, names):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}`" not in text and f" {name}:" not in text] == []


@pytest.mark.parametrize(
    ("table", "record"),
    [
        ("### `run_start`", events.RunStart),
        ("### `case_end`", events.CaseEnd),
        ("| Field of a turn", events.Turn),
        ("| Field of a check", events.CheckResult),
        ("## `summary.json`", Summary),
    ],
)
def test_the_promised_fields_exist(table, record):
    text = (ROOT / "docs/formats.md").read_text(encoding="utf-8").partition(table)[2]
    rows = re.search(r"(^\| `.*\n)+", text, re.MULTILINE)[0].splitlines()
    promised = {name for row in rows for name in re.findall(r"`(\w+)`", row.split("|")[1])}
    assert promised - record.model_fields.keys() == set()


def tokens(page):
    return MARKDOWN.parse(page.read_text(encoding="utf-8"))


def links(page):
    """The relative addresses of a page's links and images."""
    inline = [child for token in tokens(page) for child in token.children or ()]
    addresses = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [address for address in addresses if address and not address.startswith(("http:", "https:"))]


@cache
def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    titles = [title.content for opening, title in pairwise(tokens(page)) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def link_works(page, address):
    name, _, anchor = address.partition("#")
    path = page.parent / (name or page.name)
    return path.exists() and (not anchor or anchor in anchors(path.resolve()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_and_anchor_exists(page):
    assert [address for address in links(page) if not link_works(page, address)] == []


def test_the_pages_that_the_code_and_the_examples_name_exist():
    files = [ROOT / "action.yml", *ROOT.glob("evaluator/**/*.py"), *ROOT.glob("examples/workflows/*.yml")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    addresses = re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", text)
    assert addresses
    assert [address for address in addresses if not link_works(README, address)] == []


def test_the_files_that_the_manual_names_exist():
    manual = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    manual = re.sub(r"(?s)```diff.*?```", "", manual)  # A recipe adds new files.
    paths = re.findall(r"[` ]((?:benchmarks|evaluator|examples|scripts|tests)/[a-z_/.-]*)[` \n]", manual)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_links_every_page():
    assert {f"docs/{page.name}" for page in DOCS} - set(links(README)) == set()
