"""Rendering a draft as the spec, the first feature and the workflow."""

import math
import os
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from evaluator.core.text import one_line, printable
from evaluator.scaffold.draft import Draft, Section
from evaluator.scaffold.trees import map_texts, text_nodes, walk
from evaluator.scaffold.variables import REFERENCE, Variables, in_spec_syntax
from evaluator.spec.loader import DEFAULT_NAME
from evaluator.spec.yaml_writer import yaml_text
from evaluator.targets.client import LOCAL_HOSTS

SCHEMA = "chatbot-eval.schema.json"

_COMMENTS = {
    "url": "Write ${BOT_URL} in it to ask another deployment in CI.",
    "api": "A preset, which knows this API's requests and replies.",
    "body": "{{message}} is the question, {{history}} the conversation, and {{session_id}} its id.",
    "greeting": "Whether the bot speaks first, or the event that ends its greeting.",
    "reply": "JSONPaths into the reply.",
    "ui": "A preset, which knows the parts of this page.",
    "selectors": "For faster turns, add `busy`: an element that shows only while the bot answers.",
    "skip_checks": "These ran only with enable_llm_analysis. Add a `judge` to run them.",
}


def _yaml(section: Section, indent: int = 0) -> str:
    lines = []
    for key, value in section.items():
        if key == "body" and "api" in section:
            lines.append("# Added to the preset's request. null removes a key.")
        elif key in _COMMENTS and not (key == "url" and "${" in value):
            lines.append(f"# {_COMMENTS[key]}")
        lines += yaml_text({key: value}).removesuffix("\n").split("\n")
    return "\n".join(line and " " * indent + line for line in lines)


# The spec and the workflow contain Jinja's usual brackets, so the templates use others.
_JINJA = Environment(
    *("<%", "%>", "<<", ">>"),
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_JINJA.filters["yaml"] = _yaml


def _render(name: str, **values: Any) -> str:
    return _JINJA.get_template(f"{name}.jinja").render(values)


def _parts(draft: Draft) -> Section:
    target = {key: value for key, value in (draft.target or {}).items() if value != {} or key == "body"}
    return {
        "target": target,
        "browser": draft.browser,
        "fixtures": draft.fixtures,
        "sections": draft.sections,
    }


def required_variables(draft: Draft) -> list[str]:
    found = (match for node in text_nodes(_parts(draft)) for match in REFERENCE.finditer(node.value))
    return sorted({match[1] for match in found if match[2] is None})


def spec(draft: Draft, features: str, folder: Path) -> str:
    parts = map_texts(_parts(draft), in_spec_syntax)
    for node in walk(parts):
        if isinstance(node.value, Path):
            node.replace(
                in_spec_syntax(Path(os.path.relpath(node.value.resolve(), folder.resolve())).as_posix())
            )
    return _render("spec.yml", schema=SCHEMA, features=features, **parts)


def feature(draft: Draft, variables: Variables) -> str:
    question, answer = printable(variables.redact(draft.question)), draft.answer.strip()
    fits_in_quotes = question.isprintable() and not re.search(r"[\"\\“”„«»]", question)
    return _render(
        "first.feature",
        question=question if fits_in_quotes else None,
        lines=question.splitlines(),
        fence="'''" if '"""' in question else '"""',
        answer=one_line(variables.redact(answer), 200),
        length=max(1, min(10, len(answer) // 4)) if answer else 2,
        seconds=max(30, math.ceil(draft.latency / 2) * 10),
        may_have_passages=_may_have_passages(draft),
    )


def _may_have_passages(draft: Draft) -> bool:
    """A greeting often gets an empty list of sources, which does not show whether they hold text."""
    if draft.sources_have_text is None:
        return "sources" in (draft.target or {}).get("reply", {})
    return draft.sources_have_text


def is_local(draft: Draft, variables: Variables) -> bool:
    """Whether a workflow can start the bot. At any other address, a pull request's code does not answer."""
    url = variables.expand((draft.target or draft.browser or {})["url"])
    return any(re.match(rf"\w+://\[?{re.escape(host)}(?![\w.-])", url) for host in LOCAL_HOSTS)


def workflow(draft: Draft, variables: Variables, spec_path: str, branch: str, suites: list[str]) -> str:
    """`spec_path` and the patterns of `suites` are relative to the repository's root."""
    local = is_local(draft, variables)
    inputs: Section = {} if spec_path == DEFAULT_NAME else {"spec": spec_path}
    inputs |= {} if local else {"drift-issue": True}
    return _render(
        "workflow.yml",
        variables=required_variables(draft),
        local=local,
        # The first scenarios need no model. Another tool's questions may.
        slim=not draft.fixtures,
        inputs={"with": inputs} if inputs else {},
        push={"branches": [branch]} | ({} if local else {"paths": [spec_path, *suites]}),
    )
