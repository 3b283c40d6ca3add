"""Parsing a feature file, refusing what Gherkin would silently read in another way than was meant."""

import copy
import re
from pathlib import Path
from typing import Any

from behave import i18n
from behave.model import ScenarioOutline, ScenarioOutlineBuilder, Table, Text
from behave.parser import Parser, ParserError, State

from evaluator.core.errors import InputError, Place, Problem, describe, nearest, suggest
from evaluator.core.files import display_path, read_text
from evaluator.core.text import one_line
from evaluator.suites.gherkin.vocabulary import Vocabulary

_LANGUAGE = re.compile(r"\s*#\s*language\s*:\s*(.*?)\s*", re.IGNORECASE)
_LANGUAGES = {code.lower(): code for code in i18n.languages}
_FENCE = "```"
_CELL = re.compile(r"((?:\\.|[^|\\])*+)\|")
_ESCAPES = {r"\n": "\n", r"\|": "|", "\\\\": "\\"}
_PLACEHOLDER = re.compile(r"<([^<>\n]+)>")
# Not a pattern's named group, a common HTML tag, or any tag that is closed again.
_MEANT_AS_PLACEHOLDER = re.compile(
    r"(?<!\?P|\\k)(?<!\?)<(?!(?:b|i|p|br|hr|div|span|img|html|script|think)>)(\w(?:[\w -]*\w)?)>(?!.*</\1>)",
    re.DOTALL,
)


class _Parser(Parser):  # type: ignore[misc]
    """behave's parser, plus what Cucumber's accepts: ``` fences, escapes in cells, loose language codes."""

    table: Any

    def action(self, line: str) -> None:
        if self.state is State.INITIAL and (declared := _LANGUAGE.fullmatch(line)):
            code = declared[1].lower().replace("_", "-")
            if not (known := _LANGUAGES.get(code) or _LANGUAGES.get(code.partition("-")[0])):
                problem = f"Gherkin has no language `{declared[1]}`. Use a code such as de, fr, pt or zh-CN."
                raise self._error(problem)
            self.language, self.keywords = known, i18n.languages[known]
        else:
            super().action(line)

    def action_steps(self, line: str) -> bool:
        fenced = line.lstrip().startswith(_FENCE)
        taken: bool = super().action_steps(line.replace(_FENCE, '"""', 1) if fenced else line)
        if fenced:
            self.multiline_terminator = _FENCE
        return taken

    def action_table(self, line: str) -> bool:
        if not (row := line.strip()).startswith("|"):
            return bool(super().action_table(line))
        written = _CELL.findall(row[1:])
        if "|".join(["", *written, ""]) != row:
            raise self._error("this row of the table does not end with `|`. Add it.")
        cells = [
            re.sub(r"\\.", lambda found: _ESCAPES.get(found[0], found[0]), cell.strip()) for cell in written
        ]
        if self.table is None:
            self.table = Table(cells, line=self.line)
        elif len(cells) == len(self.table.headings):
            self.table.add_row(cells, self.line)
        else:
            problem = f"this row has {len(cells)} cells, but the first row has {len(self.table.headings)}."
            raise self._error(f"{problem} Write a bar inside a cell as `\\|`.")
        return True

    def _error(self, problem: str) -> InputError:
        return InputError.at(Place(self.filename, self.line), problem)


class _OutlineBuilder(ScenarioOutlineBuilder):  # type: ignore[misc]
    """behave fills in one column after another, so a value such as `<b>` would be taken for a placeholder."""

    @staticmethod
    def render_template(text: str, row: Any = None, params: Any = None) -> str:
        values = {**(params or {}), **dict(row.items() if row else ())}
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)

    @classmethod
    def is_parametrized_step(cls, step: Any) -> bool:
        return any("<" in text for text in _texts(step))

    @classmethod
    def make_step_for_row(cls, outline_step: Any, row: Any, params: Any = None) -> Any:
        step = copy.copy(outline_step)
        step.name = cls.render_template(step.name, row, params)
        if step.text:
            step.text = Text(cls.render_template(step.text, row), step.text.content_type, step.text.line)
        if step.table is not None:
            headings, *rows = ([cls.render_template(cell, row) for cell in cells] for cells in rows_of(step))
            step.table = Table(headings, rows, line=step.table.line)
        return step


class FeatureFile:
    def __init__(self, path: Path, vocabulary: Vocabulary, encoding: str) -> None:
        self.name = display_path(path)
        self._text = read_text(path, encoding)
        self._vocabulary = vocabulary
        self.problems: list[Problem] = []

    def parse(self) -> Any:
        try:
            feature = _Parser().parse(self._text, self.name)
        except InputError:
            raise
        except ParserError as error:
            detail = one_line(str(error.args[0]))
            remedy = "Start the line with a keyword such as Scenario:, Given, When or Then."
            if "\xa0" in str(error.args[0]) + (error.line_text or ""):
                remedy = "The line holds a no-break space. Type its spaces again."
            elif "No feature found" in detail:
                remedy = "Start with `Feature:`, or name the keywords' language first: `# language: de`."
            place = Place(self.name, error.line)
            raise InputError.at(place, f"is not valid Gherkin ({detail}). {remedy}") from None
        except Exception as error:  # behave fails in many ways on a line that is out of place.
            problem = f"is not valid Gherkin ({describe(error)}). Check the keywords and the tables."
            raise InputError.at(Place(self.name), problem) from None
        if feature is None:
            raise InputError.at(Place(self.name, 1), "has no `Feature:` line. Add one, or remove the file.")
        if feature.parser.state is State.MULTILINE_TEXT:
            place = Place(self.name, feature.parser.multiline_start)
            raise InputError.at(place, 'has a doc string that never ends. Close it with """.')
        self._find_stray_steps(feature)
        return feature

    def _find_stray_steps(self, feature: Any) -> None:
        """Gherkin reads the lines under a misspelt keyword as a description, so they would never run."""
        owners = [feature, *feature.run_items, *(item for rule in feature.rules for item in rule.run_items)]
        owners += [owner.background for owner in owners if owner.background]
        lines = [line.strip() for line in self._text.split("\n")]
        keywords = [
            word.strip().lower()
            for language in {"en", feature.language}
            for kind in ("given", "when", "then", "and", "but")
            for word in i18n.languages[language][kind]
        ]
        for line in dict.fromkeys(line for owner in owners for line in owner.description):
            first, _, text = line.replace("\xa0", " ").partition(" ")
            # Prose may well say "so the bot should refuse".
            step_like = text.endswith(('"', "”", "'", ":")) or nearest(first.lower(), keywords, 0.65)
            if step_like and self._vocabulary.knows(text):
                remedy = "Check the spelling of its first word and of the `Scenario:` line above it."
                self.refuse(lines.index(line) + 1, f"`{line}` is read as a description, not a step. {remedy}")

    def scenarios(self, template: Any) -> list[Any]:
        """The scenario, or one for each row of an outline."""
        if not isinstance(template, ScenarioOutline):
            return [template]
        tables = [example.table for example in template.examples]
        if not tables or not all(table and table.rows for table in tables):
            self.refuse(template.line, "this outline has no examples. Add an `Examples:` table with rows.")
            return []
        texts = [(step.line, text) for step in _steps_of(template) for text in _texts(step)]
        for table in tables:
            for name in (name for index, name in enumerate(table.headings) if name in table.headings[:index]):
                self.refuse(table.line, f"has two columns called `{name}`. Rename one.")
            for line, text in texts:
                for name in _MEANT_AS_PLACEHOLDER.findall(text):
                    if name not in table.headings:
                        remedy = f"{suggest(name, table.headings)} If it is text, put it in a table's cell."
                        self.refuse(line, f"`<{name}>` is not a column. {remedy}")
        template._scenarios = _OutlineBuilder().build_scenarios(template)
        return list(template.scenarios)

    def refuse(self, line: int, message: str) -> None:
        self.problems.append(Problem(Place(self.name, line), message))


def columns_used(outline: Any) -> tuple[set[str], set[str]]:
    """The columns that an outline's steps name, and those that its title and tags name."""
    steps = "\n".join(text for step in _steps_of(outline) for text in _texts(step))
    tags = [*outline.tags, *(tag for example in outline.examples for tag in example.tags)]
    return {*_PLACEHOLDER.findall(steps)}, {*_PLACEHOLDER.findall("\n".join([outline.name, *tags]))}


def rows_of(step: Any) -> Any:
    """The cells of the step's table, if it has one."""
    return step.table and [step.table.headings, *(row.cells for row in step.table)]


def _texts(step: Any) -> list[str]:
    return [step.name, step.text or "", *(cell for cells in rows_of(step) or () for cell in cells)]


def _steps_of(outline: Any) -> list[Any]:
    return [*outline.background_steps, *outline.steps]
