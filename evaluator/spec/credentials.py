"""The credentials in a spec's values, whether they were typed in or came from variables."""

from collections.abc import Iterator

from evaluator.core import templates
from evaluator.core.credentials import credentials_in, is_credential, is_key_shaped, parts_of
from evaluator.spec.tree import KeyPath
from evaluator.targets.page_steps import secret_in

# The sections whose values are sent to a server. In others, such as `expect`, a key's name means nothing.
_SENT = {"target", "browser", "judge", "wait_for", "fields"}
# Their values are paths and selectors, such as {token: $.access_token}.
_PLACES = {"save", "reply", "selectors", "without_key"}


def written_credentials(path: KeyPath, text: str) -> Iterator[str]:
    is_step = "steps" in path or ("browser" in path and "setup" in path)
    if is_step and "{" not in text:
        yield secret_in(text) or ""
    if _SENT.isdisjoint(path) or not _PLACES.isdisjoint(path):
        return
    name = next(key for key in reversed(path) if isinstance(key, str))
    if name == "value":
        name = str(path[-2])
    found = [*credentials_in(text)]
    if is_credential(name, text) or ("headers" in path and "://" not in text and is_key_shaped(text)):
        found += [text, *parts_of(text)]
    yield from (secret for secret in found if not templates.names(secret))
