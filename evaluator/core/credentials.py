"""Which values are credentials, and which are plain settings."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote, unquote_plus

from evaluator.core.text import name_words

_ALWAYS_SECRET = re.compile(r"secret|passw|kennwort|wachtwoord|senha|contrase")
_CREDENTIAL = re.compile(
    r"key(?!word|board)|token(?!i[sz])|auth(?!or(?!i[sz]))|cookie|jwt|bearer|cred(ential|s?\b)|signature|[cx]srf"
    r"|\b(pass(e|code|phrase)?|pwd?|pin|otp|pat|sig|(access|login|invite) code)\b"
)
# Such as MAX_TOKENS or AUTH_MODE.
_SETTING_OF_A_CREDENTIAL = re.compile(
    r"\b(max|min|num) |\b(limit|count|budget|length|type|mode|method|scheme|name|user|username|email"
    r"|file|path|url|uri|endpoint|ttl|expiry|enabled)$"
)
# Such as `prompt_key` or `cacheKey`: the name of something.
_LOOKUP_KEY = re.compile(
    r"(?!.*(api|access|private|subscription|licen[sc]e|auth(?!or)|token|secret|passw))(.* )?key"
)
_LOOKUP_VARIABLE = re.compile(r"(prompt|cache|topic|routing|partition|project|tenant) key$")
_SWITCHES = {"true", "false", "yes", "no", "on", "off", "none", "null"}
_PLAIN_PART = re.compile(
    r"(?:[^\W\d_A-Z]+|[A-Z][^\W\d_A-Z]*|(?:[A-Z][a-z]{2,}+)+|[A-Z]+)\d{0,2}|\d{0,6}|\w{1,4}"
)
_WORD = re.compile(r"[A-Za-z][a-z]{0,13}|[A-Z]{0,14}|\d{1,4}|\w\d|[xX]+")
_KNOWN_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:(?:sk|pk|app|xox.)-(?=[\w-]*[A-Z\d])[\w-]{16,}|(?:gh.|hf|gsk)_\w{20,}|AIza[\w-]{30,}"
    r"|eyJ[\w-]++\.[\w.-]{20,})"
)
# What a bot might give away besides, and a key after its name.
_OTHER_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:A[KS]IA[A-Z0-9]{16}\b|(?:[sr]k_(?:live|test)|github_pat|whsec)_\w{16,}|glpat-[\w-]{20,})"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w+/=\s]{16,}"
)
_NAMED_KEY = re.compile(
    r"(?:(?:api|access|secret)[ _-]?key|secret|token|passw\w{2,4}|bearer)"
    r"(?:\W{1,4}ist?)?\W{1,5}([\w+/.-]{12,}+=*)",
    re.IGNORECASE,
)
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_CASE_OR_DIGIT_CHANGE = re.compile(r"[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])")
_SCHEME = re.compile(r"(bearer|basic|token|api-?key|key|bot|ssws|oauth) +(\S+)", re.IGNORECASE)
_ADDRESS = re.compile(r"""(?<![a-z0-9+])[a-z][a-z0-9+]*+://(?:([^/?#\s]*)@)?([^\s?#"']*)([^\s"']*)""", re.I)
_PAIR = re.compile(
    r"""(?<![\w.-])([\w.-]++)(?:=["']?|["']\s*:\s*["'])((?!=)(?:[^\s;,&"']|&(?![\w.-]++=))++)"""
)
_CONNECTION_PART = re.compile(r"(?:^|;)([\w ]++)=([^;]++)(?=;)")
_HEADER_LINE = re.compile(r"(?<![\w-])([\w-]++): *+(?:[A-Za-z]++ +)?([^\s,;]{8,})")


def names_credential(name: str) -> bool:
    """For the name of a variable, header or field: `X-Api-Key` does, and `MAX_TOKENS` does not."""
    words = " ".join(name_words(name))
    return bool(
        _ALWAYS_SECRET.search(words)
        or (_CREDENTIAL.search(words) and not _SETTING_OF_A_CREDENTIAL.search(words))
    )


def is_credential(name: str, value: str) -> bool:
    is_amount = value.isdigit() and "tokens" in name.lower()
    # A variable such as BOT_KEY is a secret whatever it holds.
    words = " ".join(name_words(name))
    lookup = _LOOKUP_VARIABLE.search(words) if name.isupper() else _LOOKUP_KEY.fullmatch(words)
    return names_credential(name) and not (
        is_amount or value.lower() in _SWITCHES or (lookup and is_plain(value))
    )


def is_plain(value: str) -> bool:
    """Whether it is a few words or a short number, such as `kettleshop`, `en-US` or `2024-10-21`."""
    return len(value) <= (60 if " " in value else 32) and all(
        map(_PLAIN_PART.fullmatch, re.split(r"[-_ ./,:;=@]", value))
    )


def is_key_shaped(value: str) -> bool:
    """Whether it holds a vendor's key, a UUID or random characters. A model's name does not."""
    if _KNOWN_KEY.search(value) or _UUID.search(value):
        return True
    for run in re.findall("[A-Za-z0-9]{12,}", value):
        switches, digits = len(_CASE_OR_DIGIT_CHANGE.findall(run)), sum(map(str.isdigit, run))
        if switches >= len(run) / 4 or (switches >= 2 and digits >= 3):
            return True
    # Hyphens may cut a random key into short runs. A name is mostly words.
    for run in re.findall("[A-Za-z0-9_-]{16,}", value):
        in_words = sum(len(word) for word in re.findall("[A-Z]?[a-z]{3,}", run) if re.search("[aeiou]", word))
        is_mixed = not (run.islower() or run.isupper())
        if is_mixed and len(_CASE_OR_DIGIT_CHANGE.findall(run)) >= 1.3 + 5 * in_words / len(run):
            return True
    return False


def credentials_in(text: str) -> Iterator[str]:
    """Find credentials in an address, after `Bearer`, as `password=…` or by a key's prefix."""
    yield from _KNOWN_KEY.findall(text)
    if (scheme := _SCHEME.fullmatch(text.strip())) and not is_plain(scheme[2]):
        yield scheme[2]
    for login, place, query in _ADDRESS.findall(text):
        yield from _in_login(unquote(login))
        host, *segments = place.split("/")
        yield from (unquote(part) for part in (*host.split("."), *segments) if is_key_shaped(part))
        for field in re.split("[?&#;]", query):
            name, _, value = field.partition("=")
            is_key = name == "key" or (name == "code" and not is_plain(value))
            if is_key or is_credential(name, value) or is_key_shaped(value or name):
                yield from {unquote(value or name), unquote_plus(value or name)}
    pairs = (*_PAIR.findall(text), *_CONNECTION_PART.findall(text))
    yield from (value for name, value in pairs if is_credential(name, value))
    for name, value in _HEADER_LINE.findall(text):
        if is_credential(name, value) and not is_plain(value.rstrip(".!?")) and "://" not in value:
            yield value


def keys_in(text: str) -> Iterator[tuple[int, int]]:
    """Where prose holds a key. One that only shows the form, such as `sk-YOUR_API_KEY_HERE`, is none."""
    yield from (found.span() for found in _OTHER_KEY.finditer(text) if "xxxx" not in found[0].lower())
    for found in (*_KNOWN_KEY.finditer(text), *_NAMED_KEY.finditer(text)):
        group = found.lastindex or 0
        key = found[group].rstrip(".")
        if is_key_shaped(key) and not all(map(_WORD.fullmatch, re.split("[-_./]", key))):
            yield found.start(group), found.start(group) + len(key)


def parts_of(secret: str) -> Iterator[str]:
    """What a server may echo of a longer secret: the token after `ApiKey`, one cookie, or the password."""
    yield from credentials_in(secret)
    yield from filter(is_key_shaped, re.split(r"""[\s;,&="':.]""", secret))
    yield from (part for name, value in _PAIR.findall(secret) for part in in_cookie(name, value))
    if scheme := _SCHEME.fullmatch(secret):
        yield scheme[2]
    elif re.fullmatch(r"[^\s:=]+:(?!//)\S{4,}", secret):
        yield secret.partition(":")[2]
    with suppress(ValueError):
        login = base64.b64decode(scheme[2] if scheme else secret, validate=True).decode()
        if ":" in login and login.isprintable():
            yield from _in_login(login)


def in_cookie(name: str, value: str) -> Iterator[str]:
    """Its value, unless that is a setting such as `lang=en`."""
    is_session = re.search(r"sess|sid\b|sid_", name, re.IGNORECASE) and len(value) >= 8
    if "://" not in value and (is_session or is_credential(name, value) or not is_plain(value)):
        yield from {value.strip('"'), unquote(value).strip('"')}


def _in_login(login: str) -> Iterator[str]:
    """The secrets of `user:password`. Some APIs put their key in place of the user."""
    user, _, password = login.partition(":")
    if login:
        yield from (
            password or user,
            base64.b64encode(f"{user}:{password}".encode(errors="replace")).decode(),
        )
    if is_key_shaped(user):
        yield user
