"""Reading a curl command, without running it, as a request in the spec's form."""

import codecs
import contextlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote

from evaluator.core.credentials import names_credential
from evaluator.core.errors import InputError, Place, TargetError
from evaluator.core.files import read_text
from evaluator.core.text import well_formed
from evaluator.scaffold.draft import Section
from evaluator.scaffold.variables import REFERENCE, Variables, reference
from evaluator.targets.replies.jsonpaths import storable

CURL = re.compile(r"(?:\S*[/\\])?curl(?:\.exe)?", re.IGNORECASE)

_VARIABLE = r"\$(?:env:)?(?P<name>[A-Za-z_]\w*)|\$\{(?P<braced>[A-Za-z_]\w*)(?::?-(?P<default>[^}]*))?\}"
_SUBSTITUTION = r"(?P<substitution>\$\(|`)"
# shlex does not read $'…', and does not tell which quotes a variable was in.
_SHELL_TOKEN = re.compile(
    r"(?P<continuation>[\\`][^\S\n]*(?:\n|\Z))|(?P<gap>[^\S\n]+|(?<!\S)\\[^\S\n]+|(?<!\S)\#.*)"
    r"|<<-?[ ]*(?P<literal>['\"]?)(?P<tag>\w+)(?P=literal).*\n(?P<heredoc>(?s:.*?))\n\s*(?P=tag)[^\S\n]*$"
    r"|(?P<end>\n|[;|]|&&|&(?!\S))|(?P<redirect>(?<!\S)\d?>>?[ ]*\S+)"
    r"|\$'(?P<ansi>(?s:\\.|[^'\\])*)'|'(?P<single>[^']*)'|\"(?P<double>(?s:\\.|[^\"\\])*)\""
    rf"|(?P<unclosed>['\"])|{_VARIABLE}|{_SUBSTITUTION}|\\?(?P<plain>.)",
    re.MULTILINE,
)
_IN_DOUBLE_QUOTES = re.compile(rf'\\\n|\\(?P<plain>[$`"\\])|{_VARIABLE}|{_SUBSTITUTION}')
# Browsers write é as \xe9, so a number stands for a character, as in Python, and not for a byte.
_ESCAPE = re.compile(
    r"""\\(x[0-9a-fA-F]{2}|[0-3][0-7]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|[abfnrtv\\'"])"""
)

_LETTERS = "A:user-agent b:cookie d:data e:referer F:form G:get H:header u:user x:proxy X:request"
_SHORT_OPTIONS = {
    **{pair[0]: pair[2:] for pair in _LETTERS.split()},
    # These change nothing that the bot sees. The first kind takes a value.
    **dict.fromkeys("cCDmorwyYz", "output"),
    **dict.fromkeys("#0123456fgiJjklLNOqRsSvZ", "silent"),
}
_DATA_OPTIONS = {"data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json"}
_OPTIONS_WITH_VALUE = re.compile(
    "header|cookie|user|user-agent|referer|oauth2-bearer|request|url|form|form-string|proxy|cacert"
    # The rest change nothing that the bot sees.
    "|output|output-dir|cookie-jar|dump-header|write-out|stderr|trace|trace-ascii|max-(time|redirs|filesize)"
    "|(connect|expect100)-timeout|retry|retry-(delay|max-time)|limit-rate|speed-(limit|time)|keepalive-time"
    "|proto|proto-(default|redir)|tls-max|ciphers|noproxy"
)
_SWITCHES = re.compile(
    "get|silent|show-(error|headers)|verbose|include|insecure|compressed|globoff|basic|raw|path-as-is|disable"
    r"|location(-trusted)?|fail(-.*)?|no-.*|http\d.*|ipv[46]|tlsv.*|ssl.*|progress-bar|retry-.*|tcp-.*|post30\d"
)
# What browsers add, and the ids of a single request: a server may answer a repeated id from its cache.
_UNNEEDED_HEADERS = re.compile(
    "sec-(?!websocket-protocol).*|accept-(encoding|language|charset)|content-length|host|authority|connection"
    "|upgrade|keep-alive|te|dnt|priority|pragma|cache-control|upgrade-insecure-requests|if-.*|alt-used|expect|baggage|trace(parent|state)"
    "|.*idempotency-key|.*(request|correlation|trace)-id|sentry-trace|newrelic|x-(datadog|stainless|b3)-.*"
)
_MULTIPART_FIELD = re.compile(r'\bname="([^"]*)"(; filename)?.*?\r?\n\r?\n(.*?)\r?\n\Z', re.DOTALL)


@dataclass
class Command:
    place: Place
    words: list[str] = field(default_factory=list)
    here_document: str | None = None


def find_curl(script: str, file: str, variables: Variables) -> Command:
    """The script's only curl command, with the variables that the script assigns filled in."""
    assigned: dict[str, str] = {}
    found: list[Command] = []

    def lookup(name: str, default: str | None) -> str:
        if name in assigned:
            return variables.hide(name, assigned[name]) if names_credential(name) else assigned[name]
        # A default may be a secret. As plain text, it is hidden later like any other value.
        return reference(name) if default is None or name in variables.values else default

    for command in _split_script(script, file, lookup):
        words = command.words[1:] if command.words[:1] == ["export"] else command.words
        while words and (assignment := re.fullmatch(r"(\w+)=(.*)", words[0], re.DOTALL)):
            assigned[assignment[1]], words = assignment[2], words[1:]
        if words and CURL.fullmatch(words[0]):
            found.append(Command(command.place, words, command.here_document))
        elif found and words and words[0].startswith("-"):
            problem = "continues the curl command, but the line before it does not end with \\. Add one."
            raise InputError.at(command.place, problem)
    if not found:
        remedy = "Give a URL, a curl command (in a browser, “Copy as cURL”) or the EEA tests' config.json."
        raise InputError.at(Place(file), f"holds no curl command. {remedy}")
    if len(found) > 1:
        problem = "starts a second curl command. Keep only the one that sends the question."
        raise InputError.at(found[1].place, problem)
    return found[0]


def _split_script(text: str, file: str, lookup: Callable[[str, str | None], str]) -> Iterator[Command]:
    """Yields each command before it reads the next, so that `lookup` knows the earlier assignments."""
    text = re.sub(r"(?m)^(```.*|[$>] )", "", text)
    if re.search(r'\s\^"|\s\^\n', text):
        text = _from_windows_cmd(text)

    def place(offset: int) -> Place:
        return Place(file, text.count("\n", 0, offset) + 1)

    def expand(match: re.Match[str]) -> str:
        if match["substitution"]:
            problem = "runs another command, and `init` runs nothing. Put its output there, or a $VARIABLE."
            raise InputError.at(place(token.start()), problem)
        name = match["name"] or match["braced"]
        return lookup(name, match["default"]) if name else match["plain"] or ""

    command, in_word = Command(place(0)), False
    for token in _SHELL_TOKEN.finditer(text):
        word = None
        if token["unclosed"]:
            problem = "opens a quote that is never closed. Copy the whole command again."
            raise InputError.at(place(token.start()), problem)
        if token["continuation"]:
            continue
        if token["end"]:
            yield command
            command = Command(place(token.end()))
        elif token["literal"]:
            command.here_document = token["heredoc"]
        elif token["tag"]:
            command.here_document = _IN_DOUBLE_QUOTES.sub(expand, token["heredoc"].replace('\\"', '\\\\"'))
        elif token["ansi"] is not None:
            word = well_formed(
                _ESCAPE.sub(lambda match: codecs.decode(match[0], "unicode_escape"), token["ansi"])
            )
        elif token["double"] is not None:
            word = _IN_DOUBLE_QUOTES.sub(expand, token["double"])
        elif not (token["gap"] or token["redirect"]):
            word = expand(token) if token["single"] is None else token["single"]
        if word is not None:
            command.words.append(command.words.pop() + word if in_word else word)
        in_word = word is not None
    yield command


def _from_windows_cmd(text: str) -> str:
    """cmd puts a caret before each special character, and writes a variable as %NAME%."""
    unescaped = re.sub(r"\^\n(\n?)|\^(.)", lambda match: match[1] or match[2] or "", text)
    return re.sub(r"%([A-Z]+_\w+)%", r"${\1}", re.sub(r"[$`]", r"\\\g<0>", unescaped))


class Curl:
    def __init__(self, command: Command, folder: Path) -> None:
        """The files that the command names are looked for in the working directory, then in `folder`."""
        self._command, self._folder = command, folder
        self._options = list(self._parse_options(command.words[1:]))
        self._values: dict[str, list[str]] = defaultdict(list)
        for name, value in self._options:
            self._values[name].append(value)

    def request(self) -> Section:
        """The keys of a `target`, and `user` if the command has a login."""
        values = self._values
        if len(values["url"]) != 1:
            count = "more than one address" if values["url"] else "no address"
            raise self._error(f"has {count}. Give one, and check that the quotes are straight and in pairs.")
        url, headers, data = values["url"][0], self._headers(), self._data()
        content: Section = {}
        if fields := list(self._form()):
            content = {"format": "multipart", "body": _form_fields(fields)}
        elif data and values["get"]:
            url += f"{'&' if '?' in url else '?'}{data}"
        elif data:
            declared = next((value for key, value in headers.items() if key.lower() == "content-type"), "")
            content = self._content(data, "application/json" if values["json"] else declared)
        method = values["request"][-1].upper() if values["request"] else "POST" if content else "GET"
        request = {"url": url, "method": method, "headers": _needed_headers(headers, bool(content))} | content
        request |= {key: values[key][-1] for key in ("user", "proxy") if values[key]}
        return request | ({"ca_file": self._path(values["cacert"][-1])} if values["cacert"] else {})

    def _parse_options(self, words: Sequence[str]) -> Iterator[tuple[str, str]]:
        rest = list(words)
        while rest:
            word = rest.pop(0)
            if not word.startswith("-") or word == "-":
                yield from [("url", word)] if word.strip() else []
                continue
            is_long = word.startswith("--")
            flag, _, attached = word.partition("=") if is_long else (word[:2], "", word[2:])
            name = flag[2:] if is_long else _SHORT_OPTIONS.get(flag[1], "")
            if name in _DATA_OPTIONS or _OPTIONS_WITH_VALUE.fullmatch(name):
                if not (attached or rest):
                    raise self._error(f"ends after `{flag}`. Copy the whole command again.")
                yield name, attached or rest.pop(0)
            elif _SWITCHES.fullmatch(name):
                yield name, ""
                rest[:0] = [f"-{attached}"] if attached and not is_long else []
            else:
                remedy = "Remove it, or use a `python` target. A flag of `init` goes before `curl`."
                raise self._error(f"has `{flag[:30]}`, which is not supported. {remedy}")

    def _headers(self) -> dict[str, str]:
        values = self._values
        if not all("=" in cookie or REFERENCE.match(cookie) for cookie in values["cookie"]):
            raise self._error("reads its cookies from a file. Write them like -b 'name=value'.")
        lines = [f"User-Agent: {agent}" for agent in values["user-agent"]]
        lines += [f"Referer: {url}" for url in values["referer"]]
        lines += [f"Authorization: Bearer {token}" for token in values["oauth2-bearer"]]
        lines += [f"Cookie: {cookie}" for cookie in values["cookie"]]
        return parse_headers(lines + values["header"], self._command.place, {})

    def _data(self) -> str:
        data = ""
        for name, value in self._options:
            if name == "data-urlencode":
                value = self._urlencode(value)
            elif name in _DATA_OPTIONS and name != "data-raw" and value.startswith("@"):
                value = self._read(value[1:])
                value = value if name in {"data-binary", "json"} else value.replace("\n", "")
            if name in _DATA_OPTIONS:
                data += f"&{value}" if data and name != "json" else value
        return data

    def _urlencode(self, part: str) -> str:
        name, separator, content = part.partition("=" if "=" in part else "@")
        content = self._read(content) if separator == "@" else content if separator else name
        encoded = re.sub(f"({REFERENCE.pattern})|.", lambda match: match[1] or quote(match[0], ""), content)
        return f"{name}={encoded}" if separator and name else encoded

    def _form(self) -> Iterator[tuple[str, str]]:
        for option, pair in self._options:
            name, _, value = pair.partition("=")
            if option == "form":
                if value.startswith(("@", "<")):
                    raise self._error(
                        f"uploads a file as `{name}`, which is not supported. Remove that field."
                    )
                value = re.sub(r";\s*type=[\w/+.-]+$", "", value)
                if quoted := re.fullmatch('"(.*)"', value, re.DOTALL):
                    value = re.sub(r'\\(["\\])', r"\1", quoted[1])
            if option in {"form", "form-string"}:
                yield name, value

    def _content(self, data: str, content_type: str) -> Section:
        if boundary := re.search(r'boundary="?([^";\s]+)', content_type):
            parts = list(filter(None, map(_MULTIPART_FIELD.search, data.split(f"--{boundary[1]}"))))
            if any(part[2] for part in parts):
                raise self._error(
                    "uploads a file, which is not supported. Copy a request that has only text."
                )
            return {"format": "multipart", "body": _form_fields((part[1], part[3]) for part in parts)}
        if "json" in content_type.lower() or re.match(r'\s*(\{\s*"|\[\s*[{"])', data):
            try:
                return {"format": "json", "body": _parse_json(data)}
            except ValueError as error:
                problem = f"has data that is not valid JSON ({error}). Check its quotes and commas."
                raise self._error(problem) from None
        if "urlencoded" in content_type.lower() or (not content_type and re.match(r"[^\s=]+=", data)):
            return {"format": "form", "body": _form_fields(parse_qsl(data, keep_blank_values=True))}
        return {"format": "text", "body": data}

    def _path(self, name: str) -> Path:
        return Path(name) if Path(name).exists() else self._folder / name

    def _read(self, name: str) -> str:
        if name != "-":
            return read_text(self._path(name))
        text = self._command.here_document or ("" if sys.stdin.isatty() else sys.stdin.read())
        if not text:
            raise self._error("reads its data from another command. Put the data after `-d`.")
        return text

    def _error(self, message: str) -> InputError:
        return InputError.at(self._command.place, message)


def parse_headers(lines: Sequence[str], place: Place, earlier: dict[str, str]) -> dict[str, str]:
    headers = dict(earlier)
    for line in filter(str.strip, lines):
        name, colon, value = (part.strip() for part in line.removeprefix(":").partition(":"))
        if not (colon or name.endswith(";")):
            raise InputError.at(place, "has a header without a colon. Write it like 'Name: value'.")
        if value and not line.startswith(":"):
            name = next((known for known in headers if known.lower() == name.lower()), name)
            # Vendors' manuals put variables in single quotes too, where a shell would not expand them.
            value = re.sub(r"(?<!\S)\$\{?([A-Z][A-Z0-9_]+)\}?$", lambda match: reference(match[1]), value)
            is_extra_cookie = name in headers and name.lower() == "cookie"
            headers[name] = f"{headers[name]}; {value}" if is_extra_cookie else value
    return headers


def _needed_headers(headers: dict[str, str], has_body: bool) -> dict[str, str]:
    def is_needed(name: str, value: str) -> bool:
        if name in {"origin", "referer"}:  # CSRF protection checks these.
            return any(re.search("[cx]srf", other, re.IGNORECASE) for other in headers)
        if name == "content-type":
            implied_by_format = "application/json|application/x-www-form-urlencoded|multipart/"
            return has_body and not re.match(implied_by_format, value, re.IGNORECASE)
        if name == "user-agent":
            return not value.startswith("Mozilla/")
        return "*/*" not in value if name == "accept" else not _UNNEEDED_HEADERS.fullmatch(name)

    return {name: value for name, value in headers.items() if is_needed(name.lower(), value)}


def _form_fields(pairs: Iterable[tuple[str, str]]) -> Section:
    """A repeated field becomes a list, and a field that holds JSON is parsed."""
    fields: dict[str, list[Any]] = {}
    for name, text in pairs:
        fields.setdefault(name, []).append(text)
        with contextlib.suppress(ValueError):
            if re.match(r"\{|\[\s*[]{]", text):
                fields[name][-1] = _parse_json(text)
    return {name: values if len(values) > 1 else values[0] for name, values in fields.items()}


def _parse_json(text: str) -> Any:
    try:
        return storable(json.loads(text, strict=False))
    except (RecursionError, TargetError):
        raise ValueError("it is nested too deeply") from None
