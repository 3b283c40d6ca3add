"""Parsing a feature file, refusing what Gherkin would silently read in another way than was meant."""

import re
from pathlib import Path
from typing import Any

from behave import i18n
from behave.model import ScenarioOutline
from behave.parser import Parser, ParserError, State

from evaluator.core.errors import InputError, Place, Problem, describe, nearest
from evaluator.core.text import one_line
from evaluator.runner.gherkin.vocabulary import Vocabulary
from evaluator.spec.files import read_text, shown

_LANGUAGE = re.compile(r"\s*#\s*language\s*:\s*(.*?)\s*", re.IGNORECASE)
_LANGUAGES = {code.lower(): code for code in i18n.languages}
_FENCE = "```"


class _Parser(Parser):  # type: ignore[misc]
    """behave's parser, with what Cucumber's accepts besides."""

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
        # behave would drop the row's last letter.
        if (row := line.strip()).startswith("|") and not row.endswith("|"):
            raise self._error("this row of the table does not end with `|`. Add it.")
        taken: bool = super().action_table(line)
        return taken

    def _error(self, problem: str) -> InputError:
        return InputError.at(Place(self.filename, self.line), problem)


class FeatureFile:
    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        self.name = shown(path)
        self._text = read_text(path)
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
        owners = [feature, *feature.walk_scenarios(with_outlines=True, with_rules=True)]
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
        if not template.examples or not all(one.table and one.table.rows for one in template.examples):
            self.refuse(
                template.line, "this outline has no examples. Give it an `Examples:` table with rows."
            )
            return []
        for headings in (example.table.headings for example in template.examples):
            for step in template.steps:
                for name in re.findall(
                    r"<([\w -]+)>", f"{step.name} {step.text or ''} {rows_of(step) or ''}"
                ):
                    if name not in headings and (meant := _column_meant(name, headings)):
                        self.refuse(step.line, f"`<{name}>` is not a column. Did you mean `<{meant}>`?")
        return list(template.scenarios)

    def refuse(self, line: int, message: str) -> None:
        self.problems.append(Problem(Place(self.name, line), message))


def rows_of(step: Any) -> Any:
    """The cells of the step's table, if it has one."""
    return step.table and [step.table.headings, *(row.cells for row in step.table)]


def _column_meant(name: str, headings: list[str]) -> str | None:
    """Short names need a test of their own: a capital or two swapped letters change most of them."""
    same_letters = (one for one in headings if sorted(one.lower()) == sorted(name.lower()))
    return nearest(name, headings, 0.75) or next(same_letters, None)
