"""The steps of `init`: read the source, ask the bot, and write the project."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from evaluator.core.credentials import credentials_in
from evaluator.core.errors import InputError, Place
from evaluator.core.files import display_path, one_line_ending, read_text
from evaluator.core.secrets import Redactor
from evaluator.core.text import one_line
from evaluator.scaffold.curl import CURL, Command, Curl, find_curl
from evaluator.scaffold.discovery import Discovery
from evaluator.scaffold.draft import Draft, Options
from evaluator.scaffold.eea import draft_from_eea
from evaluator.scaffold.project import create_project, refuse_existing
from evaluator.scaffold.variables import Variables, reference
from evaluator.spec.environment import with_dotenv

_URL = re.compile(r"(\w+://|\$\{?\w|localhost\b|[\w.-]+:\d)\S*")
# What errors call a source that is not a file.
_PASTED = "the command"


def initialise(words: Sequence[str], options: Options, redact: Redactor, say: Callable[[str], None]) -> None:
    """`words` are a curl command split by the shell, or one text: the source or its file's name."""
    refuse_existing(options.folder)
    variables = Variables(with_dotenv(os.environ, options.folder), redact)

    def say_masked(line: str) -> None:
        say(redact(line))

    draft = _draft(words, options.encoding, variables, Discovery(options, variables, say_masked))
    if draft.answer:
        say_masked(f"It answered: {one_line(redact(draft.answer))}")
        say_masked(_where_the_answer_is(draft))
    create_project(draft, options.folder, variables, say_masked)
    for note in draft.notes:
        say_masked(f"Note: {note}")
    folder = display_path(options.folder)
    say("Next: chatbot-eval run" + ("" if folder == "." else f" {shlex.quote(folder)}"))


def _draft(words: Sequence[str], encoding: str, variables: Variables, discovery: Discovery) -> Draft:
    if len(words) > 1:
        if not CURL.fullmatch(words[0]):
            raise InputError.at(None, "`init` takes one source. Give one URL, file or curl command.")
        return discovery.from_request(Curl(Command(Place(_PASTED, 1), list(words)), Path()).request())
    text, file, folder = one_line_ending(words[0]), _PASTED, Path()
    if os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises for a long text.)
        path = Path(text)
        text, file, folder = read_text(path, encoding), display_path(path), path.parent
    elif re.fullmatch(r"[\w./\\~-]+", text) and not _URL.fullmatch(text):
        variables.redact.add(*credentials_in(f"http://{text}"))
        problem = "is not a file, a URL or a curl command. Write a URL like http://localhost:8000."
        raise InputError.at(Place(variables.redact(text)), problem)
    if file.endswith(".json") or text.lstrip().startswith(("{", "[")):
        return discovery.check_page(draft_from_eea(text, file, folder, variables))
    if _URL.fullmatch(text.strip()):
        url = re.sub(r"\$\{(\w+)\}|^\$(\w+)", lambda match: reference(match[1] or match[2]), text.strip())
        return discovery.from_request({"url": url, "method": "GET", "headers": {}})
    return discovery.from_request(Curl(find_curl(text, file, variables), folder).request())


def _where_the_answer_is(draft: Draft) -> str:
    section = draft.target or draft.browser or {}
    if preset := section.get("api") or section.get("ui"):
        return f"The `{preset}` preset fits."
    if draft.browser:
        return f"The answer is in `{section['selectors']['message']}` on the page."
    path = section.get("reply", {}).get("text")
    stream = f", in a stream ({section['stream']})" if "stream" in section else ""
    return f"The answer is {f'at `{path}`' if path else 'plain text'}{stream}."
