"""The variables that the new spec reads, and moving a request's secrets into them."""

import base64
import re
from collections.abc import Mapping
from itertools import count
from typing import Any
from urllib.parse import unquote

from evaluator.core.credentials import credentials_in, is_credential, is_key_shaped, names_credential
from evaluator.core.errors import UnsetVariableError
from evaluator.core.secrets import MIN_LONG_SECRET, Redactor
from evaluator.scaffold.draft import Section
from evaluator.scaffold.trees import map_texts, snake_case, text_nodes

# A draft marks its variables with two Unicode non-characters, because the user's own text may contain `${…}`.
REFERENCE = re.compile("\ufdd0(\\w+)(?::-([^\ufdd1]*))?\ufdd1")

_TRACKING_COOKIE = re.compile(
    "_ga|_gid|_gat|_gcl|_fbp|_hj|_pk_|_cl[cs]k|__utm|ajs_|amp_|mp_|ph_|optanon", re.I
)
_URL_PARTS = re.compile(r"((?:\w+://)?[^/?#]*)([^?#]*)(.*)", re.DOTALL)
_HOST_LABEL = re.compile(r"(?P<value>[^.:/]+)")
_PATH_SEGMENT = re.compile(r"(?P<value>[^/]+)")
_PARAMETER = re.compile(r"(?:(?P<name>[^?#&=/]+)=)?(?P<value>(?(name)[^#&]+|[^?#&/]+))")
_LOGIN = re.compile(r"(?<=://)([^/?#]*)@")


def reference(name: str, default: str | None = None) -> str:
    return f"\ufdd0{name}{'' if default is None else f':-{default}'}\ufdd1"


def in_spec_syntax(text: str) -> str:
    """Writes each reference as `${NAME}`, and escapes any `${` that is only text."""
    return REFERENCE.sub(lambda match: f"${{{match[0][1:-1]}}}", text.replace("${", "$${"))


class Variables:
    def __init__(self, known: Mapping[str, str], redact: Redactor) -> None:
        """`known` is the environment and `.env`. Each secret that is found is added to `redact`."""
        self.values = dict(known)
        self.redact = redact
        # Those that must be added to `.env`.
        self.new: dict[str, str] = {}

    def hide(self, name: str, secret: str) -> str:
        """Returns a reference to a variable that holds the secret. An existing variable is never changed."""
        value = self.expand(secret)
        self.redact.add(value)
        if not value or REFERENCE.search(secret):
            return secret
        holders = [key for key, known in self.values.items() if known == value and names_credential(key)]
        if holders and len(value) >= MIN_LONG_SECRET and re.fullmatch(r"\w+", holders[0], re.ASCII):
            return reference(holders[0])
        # A run masks a variable's value only if its name marks it as a credential.
        stem = name if names_credential(name) else f"{name}_SECRET"
        numbered = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        name = next(free for free in numbered if self.values.get(free, value) == value)
        if name not in self.values:
            self.values[name] = self.new[name] = value
        return reference(name)

    def expand(self, tree: Any) -> Any:
        return map_texts(tree, lambda text: REFERENCE.sub(self._value, text))

    def _value(self, match: re.Match[str]) -> str:
        name, value = match[1], self.values.get(match[1], match[2])
        if value is None:
            raise UnsetVariableError.at(None, f"{name} is not set. Set it in the environment or in .env.")
        if names_credential(name):
            self.redact.add(value)
        return value


def hide_secrets(request: Section, variables: Variables) -> None:
    _move_login_to_header(request, variables)
    headers = {name: _hide_in_header(name, value, variables) for name, value in request["headers"].items()}
    request["headers"] = {name: value for name, value in headers.items() if value}
    request["url"] = hide_in_url(request["url"], variables)
    for node in text_nodes(request.get("body")):
        # The id of an assistant, or the name of a fine-tuned model, is random but no secret.
        is_random = is_key_shaped(node.value) and not re.search(r"(^|_)(ids?|model)$", node.name)
        is_key = (is_random or any(credentials_in(node.value))) and not re.search(r"\s", node.value)
        if is_key or _is_secret(node.name, node.value):
            node.replace(variables.hide(_variable_name(node.name), node.value))
    if login := _LOGIN.search(request.get("proxy", "")):
        variables.redact.add(login[1].partition(":")[2])
        request["proxy"] = request["proxy"].replace(login[1], variables.hide("PROXY_LOGIN", login[1]))
    # A secret may occur a second time, in a field with an ordinary name.
    for secret in sorted(variables.redact.secrets, key=len, reverse=True):
        for node in text_nodes(request):
            if len(secret) >= MIN_LONG_SECRET and secret in node.value:
                node.replace(node.value.replace(secret, variables.hide("BOT_SECRET", secret)))


def hide_in_url(url: str, variables: Variables) -> str:
    """Hides each host label, path segment, and value of the query or fragment, that is a key."""

    def hide(part: re.Match[str]) -> str:
        name, value = snake_case(part.groupdict().get("name") or ""), part["value"]
        if not (_is_secret(name, value) or is_key_shaped(unquote(value))) or "{{" in value:
            return part[0]
        variables.redact.add(unquote(value))
        return part[0].removesuffix(value) + variables.hide(_variable_name(name or "url_key"), value)

    variables.redact.add(*credentials_in(variables.expand(url)))
    host, path, rest = _URL_PARTS.findall(url)[0]
    return _HOST_LABEL.sub(hide, host) + _PATH_SEGMENT.sub(hide, path) + _PARAMETER.sub(hide, rest)


def _move_login_to_header(request: Section, variables: Variables) -> None:
    login = request.pop("user", None)
    if in_url := _LOGIN.search(request["url"]):
        login, request["url"] = login or unquote(in_url[1]), request["url"].replace(in_url[0], "", 1)
    if login:
        user, _, password = variables.expand(login).partition(":")
        variables.redact.add(password or user)
        encoded = base64.b64encode(f"{user}:{password}".encode(errors="replace")).decode()
        if "authorization" not in map(str.lower, request["headers"]):
            request["headers"]["Authorization"] = f"Basic {encoded}"


def _hide_in_header(header: str, value: str, variables: Variables) -> str:
    name = snake_case(header).removeprefix("x_")
    if name == "cookie":
        cookies = [
            pair for pair in map(str.strip, value.split(";")) if pair and not _TRACKING_COOKIE.match(pair)
        ]
        if REFERENCE.search(value) or "{{" in value:
            return "; ".join(pair if "{{" in pair else variables.hide("BOT_COOKIE", pair) for pair in cookies)
        return variables.hide("BOT_COOKIE", "; ".join(cookies))
    if not (_is_secret(name, value) or is_key_shaped(value) or any(credentials_in(value))):
        return value
    scheme = match[0] if (match := re.match(r"[A-Za-z-]+ +(?=\S+$)", value)) else ""
    variable = "BOT_TOKEN" if name == "authorization" else _variable_name(name)
    return scheme + variables.hide(variable, value.removeprefix(scheme))


def _is_secret(name: str, value: str) -> bool:
    """A short `key` is more likely the name of something."""
    return (
        len(value) >= MIN_LONG_SECRET if name == "key" else is_credential(name, value)
    ) and "{{" not in value


def _variable_name(field: str) -> str:
    return "BOT_" + re.sub(r"\W", "", field.upper().removeprefix("BOT_"), flags=re.ASCII)
