"""The manual's examples are valid, and it names every key, check, flag and input."""

import re
import runpy
import shlex

import pytest
import yaml
from support.pages import EXAMPLE
from support.project import ROOT, blocks

from evaluator.analysis.summary import Summary
from evaluator.checks.library import NAMES
from evaluator.checks.local.config import LocalConfig
from evaluator.cli.main import analyze, chat, collect, compare, init, main, merge, questions, run, similarity
from evaluator.github.inputs import DEFAULTS, OUTPUTS
from evaluator.llm.config import JudgeConfig
from evaluator.spec.branding import ReportConfig
from evaluator.spec.model import RunSettings, Spec, SuiteSpec
from evaluator.suites.fixtures.model import FixtureCase
from evaluator.targets.browser.config import BrowserConfig, Selectors
from evaluator.targets.function import FunctionConfig
from evaluator.targets.http.config import HttpConfig, SetupRequest
from evaluator.targets.http.paths import ReplyPaths

PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "CHANGELOG.md",
    *sorted((ROOT / "docs").glob("*.md")),
]


def examples(language):
    return [pytest.param(block, id=page.stem) for page in PAGES for block in blocks(page, language)]


@pytest.mark.parametrize("text", [one for one in examples("yaml") if "\njobs:" not in one.values[0]])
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
    judge = {"judge": {"url": nowhere, "model": "any"}} if re.search("rubric|goal", text) else {}
    page = {"browser": {"url": nowhere, "selectors": EXAMPLE}} if "steps_before" in text else {}
    suites = [{"name": "a", "fixtures": "cases.yml"} | page]
    project.write("chatbot-eval.yml", judge | {"target": {"url": nowhere}, "suites": suites} | example)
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


@pytest.mark.parametrize("text", examples("sh"))
def test_commands_have_the_flags_that_are_shown(text):
    for line in re.findall(r"^chatbot-eval (.*)", text, re.MULTILINE):
        name, *arguments = shlex.split(line, comments=True)
        assert main.commands[name].make_context(name, arguments).args == []


def test_the_list_of_steps_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts/write_steps.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "Run `make docs`."


def test_the_readme_links_every_page():
    linked = re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[0].read_text(encoding="utf-8"))
    assert set(linked) == {page.name for page in PAGES[3:]}


def test_the_readmes_first_suite_passes_on_the_example_bot(project, monkeypatch, example_bot):
    _, spec = blocks(PAGES[0], "yaml")
    project.write("chatbot-eval.yml", spec)
    project.write("faq.csv", *blocks(PAGES[0], "csv"))
    monkeypatch.setenv("BOT_URL", example_bot)
    outcome = project.run()
    assert (outcome.code, [check["name"] for check in outcome.checks]) == (0, ["correctness"])


def test_the_browser_pages_scenario_passes_on_the_example_page(project, example_bot):
    project.write("a.feature", *blocks(ROOT / "docs/browser.md", "gherkin"))
    project.spec(
        example_bot, suite={"gherkin": "a.feature", "browser": {"url": example_bot, "selectors": EXAMPLE}}
    )
    assert project.run().statuses == ["passed"]


def flags(*commands):
    return [flag for one in commands for option in one.params for flag in option.opts if flag.startswith("-")]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / (target or page.name)
        assert path.exists()
        if heading:
            titles = re.findall("^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
