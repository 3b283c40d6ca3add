"""Keeping secrets out of everything that is written or printed."""

import html
import json
import re
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import quote, quote_plus

MASK = "***"
# A shorter secret, such as `256` from MAX_TOKENS, is masked only where it stands as a whole word.
LONG = 8
# What makes a variable a secret, wherever it is used.
SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)


class Redactor:
    """Masks secrets, also in the escaped forms that a server may echo."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._secrets = {form for secret in secrets if secret.strip() for form in _parts(secret.strip())}
        # Escaping leaves letters and digits alone, so each form of a secret holds its longest run of them.
        self._traces = {
            max(re.findall("[A-Za-z0-9]+", secret), key=len, default="").lower() for secret in self._secrets
        }

    def suspects(self, text: str) -> bool:
        """A quick look. False means that the text holds no secret, however it is escaped."""
        lowered = text.lower() if self._traces else ""
        return any(trace in lowered for trace in self._traces)

    def __call__(self, text: str) -> str:
        if not self.suspects(text):
            return text
        text = self.identifier(text)
        return self._short.sub(MASK, text) if self._short else text

    def identifier(self, text: str) -> str:
        """Mask long secrets only, so that a secret such as `1` cannot make two ids equal."""
        return self._long.sub(MASK, text) if self.suspects(text) and self._long else text

    @cached_property
    def _forms(self) -> list[str]:
        # Twice, because a gateway wraps the error of the server behind it in JSON of its own.
        forms = {twice for secret in self._secrets for once in _escaped(secret) for twice in _escaped(once)}
        return sorted(forms, key=len, reverse=True)

    @cached_property
    def _long(self) -> re.Pattern[str] | None:
        long = [re.escape(form) for form in self._forms if len(form) >= LONG]
        return re.compile("|".join(long), re.IGNORECASE) if long else None

    @cached_property
    def _short(self) -> re.Pattern[str] | None:
        short = [rf"(?<![^\W_]){re.escape(form)}(?![^\W_])" for form in self._forms if len(form) < LONG]
        return re.compile("|".join(short)) if short else None


def _escaped(text: str) -> set[str]:
    in_json = json.dumps(text)[1:-1]
    raw = text.encode(errors="replace")
    quoted = {quote(raw), quote(raw, safe=""), quote_plus(raw)}
    in_js = json.dumps(text, ensure_ascii=False)[1:-1]
    return {text, in_json, in_js, in_json.replace("/", r"\/"), repr(text)[1:-1], html.escape(text), *quoted}


def _parts(secret: str) -> set[str]:
    """A variable may hold a whole header value, of which a server echoes only the credential."""
    scheme, _, credential = secret.partition(" ")
    whole_header = scheme.lower() in {"bearer", "basic", "token"} and credential.strip()
    return {secret, credential.strip()} if whole_header else {secret}
