"""The settings of the commands that ask no bot: from the spec, or else from the EEA tests' settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evaluator.checks.inference.engine import LocalConfig
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path
from evaluator.core.secrets import Redactor
from evaluator.importers.eea_settings import read_eea_settings
from evaluator.llm.endpoint import JudgeConfig
from evaluator.log.events import Branding
from evaluator.spec.branding import checked_font
from evaluator.spec.loader import Purpose, SpecFile, load_spec
from evaluator.spec.tree import validate

NO_JUDGE = "There is no judge. Add a `judge` section to the spec, or set LLM_URL and LLM_MODEL."


@dataclass(frozen=True)
class ReviewSettings:
    # The judge, or why there is none.
    judge: JudgeConfig | str
    local: LocalConfig
    # None if the spec has no `report` section. The run's own branding is then used.
    branding: Branding | None
    font: Path | None
    redact: Redactor


def load_review_settings(path: Path | None, environ: Mapping[str, str], redact: Redactor) -> ReviewSettings:
    """`path` is a spec, or the EEA tests' `config.json`."""
    source = load_spec(path, environ, redact, Purpose.REPORT)
    eea_judge = _eea_judge(source)  # Also where the spec has a judge, so that this one's key is masked.
    return ReviewSettings(
        judge=source.spec.judge or eea_judge,
        local=source.spec.local.within(source.path.parent),
        branding=source.branding() if "report" in source.spec.model_fields_set else None,
        font=source.font() or _eea_font(source),
        redact=redact,
    )


def _eea_judge(source: SpecFile) -> JudgeConfig | str:
    file, keys = display_path(source.path), ("llm_url", "llm_model", "llm_api_key")
    try:
        eea = read_eea_settings(source.tree, file, source.variables, source.redact, keys)
        if {"llm_url", "llm_model"} <= eea.model_fields_set:
            section = {"url": eea.llm_url, "model": eea.llm_model}
            return validate(
                JudgeConfig, section | ({"api_key": eea.llm_api_key} if eea.llm_api_key else {}), ""
            )
    except InputError as error:
        return f"LLM_URL, LLM_MODEL and LLM_API_KEY do not give a judge: {error.problems[0].message}"
    return f"The spec's judge cannot be used. {source.missing_key}." if source.missing_key else NO_JUDGE


def _eea_font(source: SpecFile) -> Path | None:
    file = display_path(source.path)
    font = read_eea_settings(source.tree, file, source.variables, source.redact, ["pdf_font"]).pdf_font
    place = Place("PDF_FONT" if "PDF_FONT" in source.variables else file)
    return checked_font(Path(font), place) if font else None
