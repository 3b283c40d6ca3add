"""What the commands that ask no bot take from a spec. The bot's variables need not be set."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from evaluator.checks.local.config import LocalConfig
from evaluator.core.credentials import credentials_in
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, read_text
from evaluator.core.secrets import Redactor
from evaluator.core.settings import Settings
from evaluator.llm.config import JudgeConfig
from evaluator.log.events import Branding
from evaluator.spec.branding import ReportConfig, checked_font
from evaluator.spec.environment import Expansion, with_dotenv
from evaluator.spec.json_reader import parse_json
from evaluator.spec.loader import DEFAULT_NAME, locate
from evaluator.spec.openai import add_defaults
from evaluator.spec.tree import Map, line_of, validate
from evaluator.spec.yaml_reader import parse_yaml

# The EEA chatbot tests' settings: keys of their `config.json` and, in capitals, variables.
_LLM = {"url": "llm_url", "model": "llm_model", "api_key": "llm_api_key"}
_FONT = "pdf_font"

NO_JUDGE = "There is no judge. Add a `judge` section to the spec, or set LLM_URL and LLM_MODEL."


class _Sections(Settings):
    judge: JudgeConfig | None = None
    local: LocalConfig = Field(default_factory=LocalConfig)
    report: ReportConfig | None = None


@dataclass(frozen=True)
class ReviewSettings:
    # The judge, or why there is none.
    judge: JudgeConfig | str
    local: LocalConfig
    # None leaves the log's.
    branding: Branding | None
    font: Path | None
    redact: Redactor


def load_review_settings(spec: Path | None, environ: Mapping[str, str], redact: Redactor) -> ReviewSettings:
    """`spec` may be the EEA tests' `config.json`. Without one, the spec of the working directory serves."""
    here = any(Path(DEFAULT_NAME).with_suffix(suffix).is_file() for suffix in (".yml", ".yaml"))
    path = locate(spec or Path()) if spec or here else None
    tree, file, folder = (_tree(path), display_path(path), path.parent) if path else (Map(1), "", Path())
    values = with_dotenv(environ, folder)
    legacy = {
        key: str(value)
        for key in (*_LLM.values(), _FONT)
        if (value := values.get(key.upper()) or tree.get(key))
    }
    whole, needed = Expansion(values, file, redact), Expansion(values, file, redact)
    add_defaults(tree, whole)
    whole.apply(tree)
    redact.add(legacy.get(_LLM["api_key"], ""), *credentials_in(legacy.get(_LLM["url"], "")))
    lack = _lack(tree.get("judge"), needed.trial())
    chosen = Map(tree.line)
    for key in _Sections.model_fields:
        if tree.get(key) is not None and not (lack and key == "judge"):
            chosen.put(key, needed.apply(tree[key], (key,), tree.lines[key]), tree.lines[key])
    if needed.problems:
        raise InputError(*needed.problems)
    sections = validate(_Sections, chosen, file, redact)
    judge = sections.judge or _legacy_judge(legacy, lack)
    logo, font_place = (Place(file, line_of(tree, ("report", key))) for key in ("logo", "font"))
    font = sections.report.font_file(folder, font_place) if sections.report else None
    if not font and _FONT in legacy:
        font = checked_font(Path(legacy[_FONT]), Place(_FONT.upper() if _FONT.upper() in values else file))
    branding = sections.report.branding(folder, logo) if sections.report else None
    return ReviewSettings(judge, sections.local.within(folder), branding, font, redact)


def _tree(path: Path) -> Map:
    tree = (parse_json if path.suffix.lower() == ".json" else parse_yaml)(read_text(path), display_path(path))
    if not isinstance(tree, Map):
        raise InputError.at(
            Place(display_path(path), 1), "is not a spec. Give one with a `judge` or `report` section."
        )
    return tree


def _lack(judge: object, trial: Expansion) -> str | None:
    """What keeps the spec's judge from being used. The reports are written all the same."""
    section = trial.apply(judge, ("judge",))
    if trial.unset:
        return f"The spec's judge needs {trial.unset[0]}, which is not set."
    return "The judge's key is empty." if isinstance(section, Map) and section.get("api_key") == "" else None


def _legacy_judge(legacy: dict[str, str], lack: str | None) -> JudgeConfig | str:
    given = {key: legacy[name] for key, name in _LLM.items() if name in legacy}
    if not {"url", "model"} <= given.keys():
        return lack or NO_JUDGE
    # That prefix only tells their client library which API to use.
    given["model"] = given["model"].removeprefix("openai/")
    try:
        return validate(JudgeConfig, given, "")
    except InputError as error:
        return f"LLM_URL, LLM_MODEL and LLM_API_KEY do not give a judge: {error.problems[0].message}"
