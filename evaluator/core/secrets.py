"""Keeping secrets out of everything that is written or printed."""

import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

MASK = "***"
# A shorter secret, such as `256` from MAX_TOKENS, is masked only where it stands as a whole word.
LONG = 8


class Redactor:
    """Masks secrets, also in the escaped forms that a server may echo."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        forms = {form for secret in secrets if secret.strip() for form in _forms(secret.strip())}
        ordered = sorted(forms, key=len, reverse=True)
        long = [re.escape(form) for form in ordered if len(form) >= LONG]
        short = [rf"(?<![^\W_]){re.escape(form)}(?![^\W_])" for form in ordered if len(form) < LONG]
        self._long = re.compile("|".join(long), re.IGNORECASE) if long else None
        self._short = re.compile("|".join(short)) if short else None

    def __call__(self, text: str) -> str:
        text = self.identifier(text)
        return self._short.sub(MASK, text) if self._short else text

    def identifier(self, text: str) -> str:
        """Mask long secrets only, so that a secret such as `1` cannot make two ids equal."""
        return self._long.sub(MASK, text) if self._long else text


def _escaped(text: str) -> set[str]:
    in_json = json.dumps(text)[1:-1]
    raw = text.encode(errors="replace")
    quoted = {quote(raw), quote(raw, safe=""), quote_plus(raw)}
    in_js = json.dumps(text, ensure_ascii=False)[1:-1]
    return {text, in_json, in_js, in_json.replace("/", r"\/"), repr(text)[1:-1], html.escape(text), *quoted}


def _forms(secret: str) -> set[str]:
    # Twice, because a gateway wraps the error of the server behind it in JSON of its own.
    forms = {twice for once in _escaped(secret) for twice in _escaped(once)}
    # A variable may hold a whole header value, of which a server echoes only the credential.
    scheme, _, credential = secret.partition(" ")
    if scheme.lower() in {"bearer", "basic", "token"} and credential.strip():
        forms |= _forms(credential.strip())
    return forms
