"""OPENAI_API_KEY and OPENAI_MODEL as defaults, for OpenAI's own endpoint and no other."""

import re

from evaluator.spec.environment import Expansion
from evaluator.spec.tree import Map

_BASE_URL = "https://api.openai.com/v1"
_PATHS = {"openai": "/chat/completions", "openai-responses": "/responses"}
_OPENAI_URL = re.compile(r"https://api\.openai\.com(:443)?(/|$)", re.IGNORECASE)
_KEY, _MODEL = "${OPENAI_API_KEY}", "${OPENAI_MODEL}"


def add_defaults(tree: Map, expansion: Expansion) -> None:
    """Write the two variables into a spec that has yet to be expanded, where it leaves them out."""
    suites = tree.get("suites")
    for owner in (tree, *(suites if isinstance(suites, list) else ())):
        if isinstance(owner, Map) and isinstance(target := owner.get("target"), Map):
            _fill_in(target, _PATHS.get(str(target.get("api"))), expansion)
    if isinstance(judge := tree.get("judge"), Map) and judge.get("api", "openai") == "openai":
        _fill_in(judge, "", expansion)


def _fill_in(section: Map, path: str | None, expansion: Expansion) -> None:
    """`path` is None unless the section speaks one of OpenAI's APIs."""

    def is_openai(url: object) -> bool:
        return bool(_OPENAI_URL.match(str(expansion.dry_run().apply(url, ("url",)))))

    # Credentials for another server must not go to OpenAI because its address was forgotten.
    has_other_credentials = section.get("api_key", _KEY) != _KEY or "headers" in section
    if (
        path is not None
        and not has_other_credentials
        and "url" not in section
        and is_openai(f"${{OPENAI_BASE_URL:-{_BASE_URL}}}")
    ):
        section.put("url", _BASE_URL + path, section.line)
    if not is_openai(section.get("url")):
        return
    if not _has(section, "api_key") and not _has(section.get("headers"), "authorization"):
        section.put("api_key", _KEY, section.line)
    if path is not None and not _has(section, "model") and not _has(section.get("body"), "model"):
        section.put("model", _MODEL, section.line)


def _has(mapping: object, key: str) -> bool:
    return isinstance(mapping, Map) and key in map(str.lower, mapping)
