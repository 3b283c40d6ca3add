"""The settings of the EEA chatbot tests: their `config.json`, and the variables that override it."""

from collections.abc import Collection, Mapping
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, Field, ValidationError, field_validator

from evaluator.core.credentials import credentials_in
from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.secrets import Redactor
from evaluator.spec.tree import explain
from evaluator.targets.config import Url

_Browser = Literal["chromium", "firefox", "webkit"]
_Milliseconds = Annotated[int, Field(ge=1)]


class EeaSettings(BaseModel):
    """The defaults are that tool's. `model_fields_set` names the settings that were given."""

    chatbot_base_url: Url = "http://localhost:3000"
    chatbot_path: str = "/chatbot"
    headless: bool = True
    browser: _Browser = "chromium"
    timeout: _Milliseconds = 120_000
    expect_timeout: _Milliseconds = 30_000
    reports_dir: str = ""
    fixtures_dir: str = ""
    pdf_font: str = ""
    enable_llm_analysis: bool = False
    llm_model: str = "Inhouse-LLM/gpt-oss-120b"
    llm_url: Url = "https://llmgw.eea.europa.eu"
    llm_api_key: str = ""

    @field_validator("llm_model")
    @classmethod
    def _without_provider(cls, model: str) -> str:
        """The prefix only tells that tool's client library which API to use."""
        return model.removeprefix("openai/")


def read_eea_settings(
    config: Mapping[str, object],
    file: str,
    environ: Mapping[str, str],
    redact: Redactor,
    keys: Collection[str] = tuple(EeaSettings.model_fields),
) -> EeaSettings:
    """Read `keys` from `config`, the parsed `file`, and from `environ`, which wins. Others are ignored."""
    overrides = {key: value for key in keys if (value := environ.get(key.upper()) or environ.get(key))}
    # Desktops set BROWSER to the program that opens links.
    if overrides.get("browser") not in get_args(_Browser):
        overrides.pop("browser", None)
    for source in (config, overrides):
        redact.add(str(source.get("llm_api_key") or ""), *credentials_in(str(source.get("llm_url") or "")))
    given = {key: config[key] for key in keys if config.get(key) not in (None, "")}
    try:
        return EeaSettings.model_validate(given | overrides)
    except ValidationError as error:
        problems = []
        for detail in error.errors():
            key = str(detail["loc"][0])
            place = Place(key.upper() if key in overrides else file)
            problems.append(Problem(place, f"`{key}` {explain(detail)}"))
        raise InputError(*problems) from None
