"""What `init` does, from whatever it is given."""

import os
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from evaluator.core.credentials import credentials_in
from evaluator.core.errors import InputError, Place, Problem
from evaluator.core.files import display_path, one_line_ending, read_text
from evaluator.core.secrets import Redactor
from evaluator.core.text import one_line
from evaluator.scaffold import eea
from evaluator.scaffold.curl import PROGRAM, Curl, curl_in
from evaluator.scaffold.discovery import Discovery
from evaluator.scaffold.draft import Draft, Options
from evaluator.scaffold.project import create, refuse_existing
from evaluator.scaffold.shell import Command
from evaluator.scaffold.variables import Variables, reference
from evaluator.spec.environment import with_dotenv

_ADDRESS = re.compile(r"(\w+://|\$\{?\w|localhost\b|[\w.-]+:\d)\S*")
_PASTED = "the command"


def start(
    words: Sequence[str],
    options: Options,
    environ: Mapping[str, str],
    redact: Redactor,
    say: Callable[[str], None],
) -> None:
    """`words` are a command that the shell has split, or one text: the source, or a file's name."""
    refuse_existing(options.folder)
    variables = Variables(with_dotenv(environ, options.folder), redact)

    def tell(line: str) -> None:
        say(variables.redact(line))

    try:
        draft = _draft(words, options, environ, variables, tell)
        if draft.answer:
            tell(f"It answered: {one_line(variables.redact(draft.answer))}")
            tell(_finding(draft))
        create(draft, options.folder, variables, tell)
    except InputError as error:
        masked = (Problem(one.place, variables.redact(one.message)) for one in error.problems)
        raise type(error)(*masked) from None
    for note in draft.notes:
        tell(f"Note: {note}")
    folder = display_path(options.folder)
    say("Next: chatbot-eval run" + ("" if folder == "." else f" {shlex.quote(folder)}"))


def _draft(
    words: Sequence[str],
    options: Options,
    environ: Mapping[str, str],
    variables: Variables,
    say: Callable[[str], None],
) -> Draft:
    discovery = Discovery(options, variables, say)
    if len(words) > 1:
        if not PROGRAM.fullmatch(words[0]):
            raise InputError.at(None, "`init` takes one source. Give one URL, file or curl command.")
        return discovery.of(Curl(Command(1, list(words)), _PASTED, Path()).request())
    text, file, folder = one_line_ending(words[0]), _PASTED, Path()
    if os.path.isfile(name := text):  # noqa: PTH113 (Path's raises for a long text.)
        text, file, folder = (
            read_text(Path(name), options.encoding),
            display_path(Path(name)),
            Path(name).parent,
        )
    elif re.fullmatch(r"[\w./\\~-]+", name) and not _ADDRESS.fullmatch(name):
        variables.redact.add(*credentials_in(f"http://{name}"))
        raise InputError.at(
            Place(variables.redact(name)),
            "is no file, URL or curl command. Write a URL like http://localhost:8000.",
        )
    if file.endswith(".json") or text.lstrip().startswith(("{", "[")):
        return discovery.of_page(eea.from_config(text, file, folder, environ, variables))
    if _ADDRESS.fullmatch(text.strip()):
        url = re.sub(r"\$\{(\w+)\}|^\$(\w+)", lambda one: reference(one[1] or one[2]), text.strip())
        return discovery.of({"url": url, "method": "GET", "headers": {}})
    return discovery.of(Curl(curl_in(text, file, variables), file, folder).request())


def _finding(draft: Draft) -> str:
    section = draft.target or draft.browser or {}
    if preset := section.get("api") or section.get("ui"):
        return f"The `{preset}` preset fits."
    if draft.browser:
        return f"The answer is in `{section['selectors']['message']}` on the page."
    path = section.get("reply", {}).get("text")
    where = f"at `{path}`" if path else "plain text"
    return f"The answer is {where}" + (
        f", in a stream ({section['stream']})." if "stream" in section else "."
    )
