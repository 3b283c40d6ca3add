"""Converting the `config.json` of the EEA chatbot tests to a browser suite."""

import os
from collections.abc import Mapping
from pathlib import Path

from evaluator.core.credentials import credentials_in, is_key_shaped
from evaluator.core.errors import InputError, Place
from evaluator.importers.eea_settings import EeaSettings, read_eea_settings
from evaluator.scaffold.draft import Draft
from evaluator.scaffold.variables import Variables, reference
from evaluator.spec.environment import with_dotenv
from evaluator.spec.json_reader import parse_json

# That tool runs these only with `enable_llm_analysis`.
_LLM_CHECKS = ["relevancy", "specificity", "citations", "has_information"]


def draft_from_eea(text: str, file: str, folder: Path, variables: Variables) -> Draft:
    config = parse_json(text, file)
    if not (isinstance(config, Mapping) and config.keys() & EeaSettings.model_fields):
        problem = "is not a config.json of the EEA chatbot tests: it has no `chatbot_base_url`."
        raise InputError.at(Place(file, 1), f"{problem} Give such a file, a URL or a curl command.")
    settings = read_eea_settings(config, file, with_dotenv(os.environ, folder), variables.redact)
    base, path = settings.chatbot_base_url.rstrip("/"), f"/{settings.chatbot_path.lstrip('/')}"
    url = _overridable("CHATBOT_BASE_URL", base, variables) + _overridable("CHATBOT_PATH", path, variables)
    page = {"url": url, "ui": "eea", "engine": settings.browser, "wait": f"{settings.expect_timeout}ms"}
    draft = Draft(browser=page, sections={"run": {"timeout": f"{settings.timeout}ms"}})
    fixtures = _existing(name := settings.fixtures_dir or "fixtures", folder)
    if fixtures and (fixtures.is_file() or any(fixtures.rglob("*.json"))):
        skipped = {} if settings.enable_llm_analysis else {"skip_checks": _LLM_CHECKS}
        draft.fixtures = {"fixtures": fixtures} | skipped
    else:
        draft.notes.append(f"`{name}` holds no fixtures, so the spec has no suite for them.")
    if font := settings.pdf_font and _existing(settings.pdf_font, folder):
        draft.sections["report"] = {"font": font}
    elif settings.pdf_font:
        draft.notes.append(f"The font `{settings.pdf_font}` was not found. To use it, set `report.font`.")
    if settings.enable_llm_analysis:
        key = settings.llm_api_key
        draft.sections["judge"] = {
            "url": _overridable("LLM_URL", settings.llm_url, variables),
            "model": _overridable("LLM_MODEL", settings.llm_model, variables),
            "api_key": variables.hide("LLM_API_KEY", key) if key else reference("LLM_API_KEY"),
        }
    if not settings.headless:
        draft.notes.append("To see the browser, run with --headed.")
    if settings.reports_dir and Path(settings.reports_dir) != Path("reports"):
        draft.notes.append(f"Reports go to reports/. For another folder, run with -o {settings.reports_dir}.")
    return draft


def _overridable(name: str, value: str, variables: Variables) -> str:
    """`${NAME:-value}`, so that the variable still overrides it, unless the spec needs it in another form."""
    if any(credentials_in(value)) or (is_key_shaped(value) and name != "LLM_MODEL"):
        variables.redact.add(*filter(is_key_shaped, value.split("/")))
        return variables.hide(name, value)
    can_refer = variables.values.get(name, value) == value and "}" not in value
    return reference(name, value) if can_refer else value


def _existing(name: str, folder: Path) -> Path | None:
    """That tool's paths are relative to the working directory, which is usually the file's folder."""
    return next((path for path in (folder / name, Path(name)) if path.exists()), None)
