"""Reading a curl command as a request in the spec's terms."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from evaluator.core.credentials import names_credential
from evaluator.core.errors import InputError, Place
from evaluator.core.files import read_text
from evaluator.scaffold import bodies
from evaluator.scaffold.draft import Section
from evaluator.scaffold.shell import Command, commands
from evaluator.scaffold.variables import REFERENCE, Variables, reference

PROGRAM = re.compile(r"(?:\S*[/\\])?curl(?:\.exe)?", re.IGNORECASE)

_LETTERS = (
    "A:user-agent b:cookie d:data e:referer E:cert F:form G:get H:header I:head K:config n:netrc "
    "T:upload-file u:user U:proxy-user x:proxy X:request"
)
_SHORT = {
    **{pair[0]: pair[2:] for pair in _LETTERS.split()},
    # Those that change nothing for the bot, with a value and without.
    **dict.fromkeys("cCDmorwyYz", "output"),
    **dict.fromkeys("#0123456fgiJjklLNOqRsSvZ", "silent"),
}
_DATA = {"data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json"}
_VALUED = re.compile(
    "header|cookie|user|user-agent|referer|oauth2-bearer|request|url|form|form-string|proxy|cacert"
    # The others change nothing that the bot sees.
    "|output|output-dir|cookie-jar|dump-header|write-out|stderr|trace|trace-ascii|max-(time|redirs|filesize)"
    "|(connect|expect100)-timeout|retry|retry-(delay|max-time)|limit-rate|speed-(limit|time)|keepalive-time"
    "|proto|proto-(default|redir)|tls-max|ciphers|noproxy"
)
_SWITCHES = re.compile(
    "get|silent|show-(error|headers)|verbose|include|insecure|compressed|globoff|basic|raw|path-as-is|disable"
    r"|location(-trusted)?|fail(-.*)?|no-.*|http\d.*|ipv[46]|tlsv.*|ssl.*|progress-bar|retry-.*|tcp-.*|post30\d"
)
_UNSUPPORTED = re.compile(
    "cert|key|config|netrc.*|upload-file|head|digest|ntlm|negotiate|anyauth|aws-sigv4|proxy-.*|socks.*"
    "|.*unix-socket|resolve|connect-to"
)


def curl_in(text: str, file: str, variables: Variables) -> Command:
    """The one curl command of a script, whose assignments count as variables."""
    assigned: dict[str, str] = {}
    found: list[Command] = []

    def refer(name: str, default: str | None) -> str:
        if name in assigned:
            return variables.hide(name, assigned[name]) if names_credential(name) else assigned[name]
        # A default may be a secret, so it counts as if it were written there.
        return reference(name) if default is None or name in variables.values else default

    for command in commands(text, file, refer):
        words = command.words[command.words[0] == "export" :]
        while words and (pair := re.fullmatch(r"(\w+)=(.*)", words[0], re.DOTALL)):
            assigned[pair[1]], words = pair[2], words[1:]
        if words and PROGRAM.fullmatch(words[0]):
            found.append(Command(command.line, words, command.stdin))
        elif found and words and words[0].startswith("-"):
            problem = "goes on with the command, but the line before it lacks its closing \\. Add that."
            raise InputError.at(Place(file, command.line), problem)
    if not found:
        remedy = "Give a URL, a curl command (in a browser, “Copy as cURL”) or the EEA tests' config.json."
        raise InputError.at(Place(file), f"holds no curl command. {remedy}")
    if len(found) > 1:
        problem = "starts a second curl command. Keep only the one that sends the question."
        raise InputError.at(Place(file, found[1].line), problem)
    return found[0]


class Curl:
    def __init__(self, command: Command, file: str, folder: Path) -> None:
        """Files that the command names are in the working directory, or else in `folder`."""
        self._stdin, self._folder, self._place = command.stdin, folder, Place(file, command.line)
        self._options = list(self._parsed(command.words[1:]))
        self._given: dict[str, list[str]] = defaultdict(list)
        for name, value in self._options:
            self._given[name].append(value)

    def request(self) -> Section:
        """With `user` for a login."""
        given = self._given
        if len(given["url"]) != 1:
            count = "more than one address" if given["url"] else "no address"
            raise self._error(f"has {count}. Give one, and check that the quotes are straight and in pairs.")
        url, headers, data = given["url"][0], self._headers(), self._data()
        if given["get"] and data:
            url, data = f"{url}{'&' if '?' in url else '?'}{data}", ""
        content: Section = {}
        if fields := list(self._form()):
            content = {"format": "multipart", "body": bodies.fields(fields)}
        elif data:
            declared = next((value for key, value in headers.items() if key.lower() == "content-type"), "")
            try:
                content = bodies.read(data, "application/json" if given["json"] else declared)
            except ValueError as error:
                raise self._error(str(error)) from None
        method = given["request"][-1].upper() if given["request"] else "POST" if content else "GET"
        others = {key: given[key][-1] for key in ("user", "proxy") if given[key]}
        trust = {"ca_file": self._path(given["cacert"][-1])} if given["cacert"] else {}
        return {"url": url, "method": method, "headers": headers} | content | others | trust

    def _parsed(self, words: Sequence[str]) -> Iterator[tuple[str, str]]:
        rest = list(words)
        while rest:
            word = rest.pop(0)
            if not word.startswith("-") or word == "-":
                yield from [("url", word)] if word.strip() else []
                continue
            long = word.startswith("--")
            flag, _, attached = word.partition("=") if long else (word[:2], "", word[2:])
            name = flag[2:] if long else _SHORT.get(flag[1], "")
            if name in _DATA or _VALUED.fullmatch(name):
                if not (attached or rest):
                    raise self._error(f"ends after `{flag}`. Copy the whole command again.")
                yield name, attached or rest.pop(0)
            elif _SWITCHES.fullmatch(name):
                yield name, ""
                rest[:0] = [f"-{attached}"] if attached and not long else []
            elif _UNSUPPORTED.fullmatch(name):
                raise self._error(
                    f"has `{flag}`, which a spec cannot do. Remove it, or use a `python` target."
                )
            else:
                remedy = "Remove it or, if it is meant for `init`, put it before `curl`."
                raise self._error(f"has the unknown option `{flag[:30]}`. {remedy}")

    def _headers(self) -> dict[str, str]:
        given = self._given
        lines = [f"User-Agent: {one}" for one in given["user-agent"]]
        lines += [f"Referer: {one}" for one in given["referer"]]
        lines += [f"Authorization: Bearer {one}" for one in given["oauth2-bearer"]]
        if not all("=" in one or REFERENCE.match(one) for one in given["cookie"]):
            raise self._error("reads its cookies from a file. Write them like -b 'name=value'.")
        lines += [f"Cookie: {one}" for one in given["cookie"]]
        return headers_of(lines + given["header"], self._place)

    def _data(self) -> str:
        data = ""
        for name, value in self._options:
            if name == "data-urlencode":
                value = self._encoded(value)
            elif name in _DATA and name != "data-raw" and value.startswith("@"):
                value = self._file(value[1:])
                value = value if name in {"data-binary", "json"} else value.replace("\n", "")
            if name in _DATA:
                data += f"&{value}" if data and name != "json" else value
        return data

    def _encoded(self, part: str) -> str:
        name, mark, content = part.partition("=" if "=" in part else "@")
        content = self._file(content) if mark == "@" else content if mark else name
        escaped = re.sub(f"({REFERENCE.pattern})|.", lambda one: one[1] or quote(one[0], safe=""), content)
        return f"{name}={escaped}" if mark and name else escaped

    def _form(self) -> Iterator[tuple[str, str]]:
        for option, field in self._options:
            name, _, value = field.partition("=")
            if option == "form":
                if value.startswith(("@", "<")):
                    raise self._error(
                        f"uploads a file as `{name}`, which a spec cannot do. Remove that field."
                    )
                value = re.sub(r";\s*type=[\w/+.-]+$", "", value)
                if quoted := re.fullmatch('"(.*)"', value, re.DOTALL):
                    value = re.sub(r'\\(["\\])', r"\1", quoted[1])
            if option in {"form", "form-string"}:
                yield name, value

    def _path(self, name: str) -> Path:
        return Path(name) if Path(name).exists() else self._folder / name

    def _file(self, name: str) -> str:
        if name != "-":
            return read_text(self._path(name))
        text = self._stdin or ("" if sys.stdin.isatty() else sys.stdin.read())
        if not text:
            raise self._error("reads its data from another command. Put the data after `-d`.")
        return text

    def _error(self, message: str) -> InputError:
        return InputError.at(self._place, message)


def headers_of(lines: Sequence[str], place: Place) -> dict[str, str]:
    headers: dict[str, str] = {}
    for line in filter(str.strip, lines):
        name, colon, value = (part.strip() for part in line.removeprefix(":").partition(":"))
        if not (colon or name.endswith(";")):
            raise InputError.at(place, "has a header without a colon. Write it like 'Name: value'.")
        if value and not line.startswith(":"):
            name = next((known for known in headers if known.lower() == name.lower()), name)
            # Vendors' manuals put a variable in single quotes too, where a shell would not fill it in.
            value = re.sub(r"(?<!\S)\$\{?([A-Z][A-Z0-9_]+)\}?$", lambda one: reference(one[1]), value)
            headers[name] = (
                f"{headers[name]}; {value}" if name in headers and name.lower() == "cookie" else value
            )
    return headers
