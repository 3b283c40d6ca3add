"""OPENAI_API_KEY and OPENAI_MODEL as defaults, for OpenAI's own endpoint and no other."""

import re

from evaluator.spec.environment import Expansion
from evaluator.spec.tree import Map

_HOME = "https://api.openai.com/v1"
_PATHS = {"openai": "/chat/completions", "openai-responses": "/responses"}
_OWN = re.compile(r"https://api\.openai\.com(:443)?(/|$)", re.IGNORECASE)
_KEY, _MODEL = "${OPENAI_API_KEY}", "${OPENAI_MODEL}"


def add_defaults(tree: Map, expansion: Expansion) -> None:
    """Write the two variables into a spec that has yet to be expanded, where it leaves them out."""
    suites = tree.get("suites")
    for owner in (tree, *(suites if isinstance(suites, list) else ())):
        if isinstance(owner, Map) and isinstance(target := owner.get("target"), Map):
            _complete(target, _PATHS.get(str(target.get("api"))), expansion)
    if isinstance(judge := tree.get("judge"), Map) and judge.get("api", "openai") == "openai":
        _complete(judge, "", expansion)


def _complete(section: Map, path: str | None, expansion: Expansion) -> None:
    """`path` is None unless the section speaks one of OpenAI's APIs."""

    def is_own(url: object) -> bool:
        return bool(_OWN.match(str(expansion.trial().apply(url, ("url",)))))

    # Credentials for another server must not go to OpenAI because its address was forgotten.
    foreign = section.get("api_key", _KEY) != _KEY or "headers" in section
    if path is not None and not foreign and "url" not in section and is_own(f"${{OPENAI_BASE_URL:-{_HOME}}}"):
        section.put("url", _HOME + path, section.line)
    if not is_own(section.get("url")):
        return
    if not _has(section, "api_key") and not _has(section.get("headers"), "authorization"):
        section.put("api_key", _KEY, section.line)
    if path is not None and not _has(section, "model") and not _has(section.get("body"), "model"):
        section.put("model", _MODEL, section.line)


def _has(mapping: object, key: str) -> bool:
    return isinstance(mapping, Map) and key in map(str.lower, mapping)
