"""Keeping a page's secrets out of the output: finding them in storage, and masking a screenshot."""

import asyncio
import contextlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from playwright.async_api import Error, Frame, JSHandle, Page

from evaluator.core.credentials import credentials_in, in_cookie, is_credential, is_plain
from evaluator.core.secrets import MASK, MIN_LONG_SECRET, Redactor
from evaluator.targets.browser.network import ServerMessage
from evaluator.targets.browser.parts import script

Items = Iterable[tuple[str, str]]


def credentials_among(cookies: Items, stored: Items) -> set[str]:
    found = {part for name, value in cookies for part in in_cookie(name, value)}
    found |= {part for name, value in stored for part in _in_storage(name, value)}
    # Masking a short word, such as that of `auth=guest`, would garble the answers.
    return {value for value in found if len(value) >= MIN_LONG_SECRET or not is_plain(value)}


def _in_storage(name: str, value: str) -> Iterator[str]:
    """Pages also store the conversation, which is no secret."""
    is_document = value.startswith(("{", "["))
    for key, text in ServerMessage(value).values if is_document else [(name, value.strip('"'))]:
        yield from credentials_in(text) if "://" not in text else ()
        # A list's items often have a `key`.
        is_named = is_credential(key, text) and not (key == "key" and is_plain(text))
        is_token = re.fullmatch(r"[\w+/=.:%|~-]{8,}", text, re.ASCII)
        if is_named:
            yield text
        elif is_token and (not is_document or re.search("sess|sid", key)):
            yield from in_cookie(key, text)


SCREENSHOT_TRIES = 3
SCREENSHOT_SECONDS = 10

# Each text, and whether it begins a block.
Pieces = list[tuple[str, bool]]
# A range of a piece's characters, and whether the secret begins there.
Range = tuple[int, int, bool]


async def masked_screenshot(page: Page, redact: Redactor) -> bytes | None:
    """None if a secret may be in it. The page is changed, and is of no use afterwards."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(SCREENSHOT_SECONDS):
            for _ in range(SCREENSHOT_TRIES):
                with contextlib.suppress(Error):
                    if picture := await _try_screenshot(page, redact):
                        return picture
    return None


async def _try_screenshot(page: Page, redact: Redactor) -> bytes | None:
    documents = {frame: await _cover(frame, redact) for frame in _frames(page)} if redact.secrets else {}
    for frame in set(page.frames) - documents.keys() if documents else ():
        await (await frame.frame_element()).evaluate(
            "frame => frame.style.setProperty('opacity', 0, 'important')"
        )
    picture = await page.screenshot(timeout=5000)
    for document in documents.values():
        if any(_ranges_to_mask(pieces, redact) for pieces in await document.evaluate("page => page.shown()")):
            return None
    return None if documents and set(_frames(page)) - documents.keys() else picture


def _frames(page: Page) -> list[Frame]:
    """A frame without an address may never respond, so it is hidden and not read."""
    return [frame for frame in page.frames if frame.url]


async def _cover(frame: Frame, redact: Redactor) -> JSHandle:
    document = await frame.evaluate_handle(script("cover"))
    changes = _ranges_to_mask(await document.evaluate("page => page.read()"), redact)
    await document.evaluate(
        "(page, changes) => page.cover(changes)",
        [[[place, [[*part] for part in ranges]] for place, ranges in changes.items()], MASK],
    )
    return document


def _ranges_to_mask(pieces: Pieces, redact: Redactor) -> dict[int, list[Range]]:
    """A secret may run across elements, and a short one is only masked as a whole word."""
    changes: dict[int, list[Range]] = defaultdict(list)
    for inline, block in (("", ""), ("", "\n"), ("\n", "\n")):
        gaps = [block if begins_block else inline for _, begins_block in pieces]
        texts = [gap + text for gap, (text, _) in zip(gaps, pieces, strict=True)]
        ends = [*accumulate(map(len, texts))]
        for start, end in redact.spans("".join(texts)):
            first = bisect_right(ends, start)
            for place in range(first, min(bisect_right(ends, end - 1) + 1, len(pieces))):
                offset = ends[place] - len(pieces[place][0])
                if end > offset:
                    changes[place].append((max(0, start - offset), end - offset, place == first))
    return changes
