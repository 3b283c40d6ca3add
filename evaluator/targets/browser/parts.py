"""Finding things on a page: in any frame, behind a launcher and under a cookie banner."""

import asyncio
import contextlib
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from difflib import SequenceMatcher
from functools import cache
from importlib.resources import files
from typing import Literal, TypeVar

from playwright.async_api import Error, Frame, Locator, Page
from playwright.async_api import TimeoutError as PlaywrightTimeout

from evaluator.core.errors import PageFailedError, TargetError
from evaluator.targets.browser.settings import BrowserSettings


@cache
def script(name: str) -> str:
    """One of the JavaScript files that run in the page."""
    return files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8")


async def suggest_selectors(page: Page, part: str, meant: str, question: str = "") -> str:
    """A sentence on what the selector may have meant, with a space before it. `part` may also be a Kind."""
    kind, words = _PARTS.get(part, (part, "$^"))
    scores: dict[str, float] = {}
    for frame in page.frames:
        with contextlib.suppress(Error):
            for selector, name, after_question in await frame.evaluate(
                script("candidates"), [kind, question]
            ):
                likeness = max(
                    SequenceMatcher(None, meant.lower(), label.lower()).ratio() for label in (selector, name)
                )
                score = (
                    likeness + bool(re.search(words, f"{selector} {name}", re.IGNORECASE)) + after_question
                )
                scores[selector] = max(score, scores.get(selector, 0))
    best = sorted(scores, key=lambda selector: -scores[selector])[:MAX_SUGGESTED]
    return f" Likely candidates: {', '.join(f'`{label}`' for label in best)}." if best else ""


POLL_SECONDS = 0.05
# How long a loaded page may take to show its chat.
FIND_SECONDS = 15.0

_SELECTOR = re.compile(r"[#.\[/]|(?:css|xpath|text|role)=|[a-z][\w-]*[#.\[:][\w-]")
_NAVIGATED = re.compile("context was destroyed|detached|navigat", re.IGNORECASE)
_BAD_SELECTOR = re.compile("selector|xpath|Unknown engine|Unexpected token", re.IGNORECASE)

MAX_SUGGESTED = 3

# The kind of element that each part is, and words that its markup tends to hold.
_PARTS = {
    "input": ("field", "chat|message|prompt|ask|question|textarea"),
    "message": ("text", "assistant|bot|answer|reply|response|message|bubble"),
    "send": ("button", "send|submit"),
    "launcher": ("button", "chat|launch|open|help"),
    "starters": ("button", "starter|example|prompt|suggest"),
    "follow_ups": ("button", "follow|related|suggest|next"),
    "clear": ("button", "clear|new|reset"),
    "copy": ("button", "copy"),
    "like": ("button", r"(?<!dis)like|up\b|good|helpful"),
    "dislike": ("button", "dislike|down|bad"),
    "feedback_submit": ("button", "submit|send"),
    "feedback_dialog": ("text", "dialog|modal|feedback"),
    "feedback_done": ("text", "thank|toast"),
    "fact_check": ("text", "%|fact|claim"),
    "sources": ("text", "source|citation|reference"),
    "frame": ("frame", "chat|widget"),
}

Found = TypeVar("Found")
Kind = Literal["button", "field", "toggle", "text"]


def first_line(error: Exception) -> str:
    """Playwright puts its call log after it."""
    return str(error).partition("\n")[0]


@contextlib.contextmanager
def navigation_tolerated() -> Iterator[None]:
    """Ignores the error of a page or frame that is being replaced. The caller polls it again."""
    try:
        yield
    except Error as error:
        if not _NAVIGATED.search(first_line(error)):
            raise


class PageParts:
    """The parts of a page that the spec's `selectors` name, such as `input` and `send`."""

    def __init__(self, page: Page, config: BrowserSettings, timeout: float) -> None:
        self._page = page
        self._selectors = config.selectors.given
        self._wait, self._timeout = config.wait, timeout
        self.find_timeout = min(timeout, max(FIND_SECONDS, config.wait))
        # The frame that holds the chat.
        self.root = page.main_frame

    async def validate_selectors(self) -> None:
        for part, selector in self._selectors.items():
            try:
                with navigation_tolerated():
                    await self._page.locator(selector).count()
            except Error as error:
                if not _BAD_SELECTOR.search(error.message):
                    raise
                raise TargetError(
                    "browser", f"`{selector}` is not a selector. Correct `selectors.{part}`."
                ) from None

    def all(self, part: str) -> Locator:
        return self.root.locator(self._selectors[part])

    def visible(self, part: str) -> Locator:
        return self.all(part).filter(visible=True)

    async def shows(self, part: str) -> bool:
        return part in self._selectors and bool(await self.visible(part).count())

    async def in_any_frame(self, part: str) -> Locator | None:
        """Its last visible match. A dialog or banner may be in another frame than the chat."""
        for frame in self._frames() if part in self._selectors else ():
            with navigation_tolerated():
                if await (found := frame.locator(self._selectors[part]).filter(visible=True)).count():
                    return found.last
        return None

    async def find(self, part: str) -> Locator:
        if found := await self.wait_until(lambda: self.in_any_frame(part)):
            return found
        raise PageFailedError(await self.no_match_message(part))

    async def no_match_message(self, part: str) -> str:
        selector = self._selectors[part]
        likely = await suggest_selectors(self._page, part, selector)
        return f"Nothing visible on the page matches `{selector}`. Check `selectors.{part}`.{likely}"

    async def wait_until(
        self, probe: Callable[[], Awaitable[Found]], wait: float | None = None
    ) -> Found | None:
        """Polls for a result that is not empty. `wait` starts again while the page shows `working`."""
        since = started = time.perf_counter()
        while True:
            with navigation_tolerated():
                if found := await probe():
                    return found
                since = time.perf_counter() if await self.shows("working") else since
            now = time.perf_counter()
            if now - since >= (self._wait if wait is None else wait) or now - started >= self._timeout:
                return None
            await asyncio.sleep(POLL_SECONDS)

    async def expect(self, probe: Callable[[], Awaitable[object]], problem: str, wanted: bool = True) -> None:
        """Waits until the probe finds something or, if that is not `wanted`, nothing."""

        async def holds() -> bool:
            return bool(await probe()) == wanted

        if not await self.wait_until(holds):
            raise PageFailedError(problem)

    async def named(self, name: str, kind: Kind) -> Locator:
        """The element that a step names by its label or by a selector."""
        if found := await self.wait_until(lambda: self.look_for(name, kind)):
            return found
        raise PageFailedError(
            f"The page shows no {kind} “{name}”.{await suggest_selectors(self._page, kind, name)}"
        )

    async def look_for(self, name: str, kind: Kind) -> Locator | None:
        for exact in (False,) if kind == "text" else (True, False):
            for frame in self._frames():
                for locator in _locators_for(frame, name, kind, exact):
                    try:
                        found = locator.filter(visible=True)
                        if kind == "toggle":  # A styled switch hides its checkbox.
                            found = found.or_(locator.and_(frame.locator("input[type=checkbox]")))
                        if await found.count():
                            return found.first
                    except Error as error:
                        if not _BAD_SELECTOR.search(error.message):
                            raise
        return None

    async def click(self, element: Locator) -> None:
        if "cookie_banner" in self._selectors:
            await self.wait_until(lambda: self._is_clickable(element))
        await element.click()

    async def enter(self) -> None:
        """Get to the chat, and note its frame."""
        launched = "launcher" not in self._selectors

        async def inside() -> bool:
            nonlocal launched
            await self._dismiss_banner()
            box = await self._box()
            # A closed widget may be merely transparent, or off the screen.
            if launched or (box and await self._is_clickable(box)):
                return box is not None
            if launcher := await self.in_any_frame("launcher"):
                await self.click(launcher)
                launched = True
            return False

        if not await self.wait_until(inside, self.find_timeout):
            framed = "frame" not in self._selectors or await self.in_any_frame("frame")
            raise TargetError(
                "browser",
                await self.no_match_message("launcher" if not launched else "input" if framed else "frame"),
            )

    async def _box(self) -> Locator | None:
        frames = self._page.frames
        if "frame" in self._selectors:
            holder = await self.in_any_frame("frame")
            outer = holder and await (await holder.element_handle()).content_frame()
            frames = [frame for frame in frames if outer and _is_inside(frame, outer)]
        for frame in frames:
            with navigation_tolerated():
                if await (found := frame.locator(self._selectors["input"]).filter(visible=True)).count():
                    self.root = frame
                    return found.first
        return None

    async def _dismiss_banner(self) -> None:
        if banner := await self.in_any_frame("cookie_banner"):
            with contextlib.suppress(PlaywrightTimeout):  # It may be on its way out already.
                await banner.click(timeout=1000)

    async def _is_clickable(self, element: Locator) -> bool:
        await self._dismiss_banner()
        try:
            await element.click(trial=True, timeout=700)
        except PlaywrightTimeout:
            return False
        return True

    def _frames(self) -> list[Frame]:
        """A lazy frame that has not begun to load would block every query."""
        return sorted(
            (frame for frame in self._page.frames if frame.url), key=lambda frame: frame is not self.root
        )


def _is_inside(frame: Frame | None, outer: Frame) -> bool:
    return frame is not None and (frame is outer or _is_inside(frame.parent_frame, outer))


def _locators_for(frame: Frame, name: str, kind: Kind, exact: bool) -> Iterator[Locator]:
    if kind == "button":
        yield frame.get_by_role("button", name=name, exact=exact).or_(
            frame.get_by_role("link", name=name, exact=exact)
        )
    if kind == "field":
        fields = frame.locator("input, textarea, [contenteditable]")
        yield (
            frame.get_by_label(name, exact=exact)
            .or_(frame.get_by_placeholder(name, exact=exact))
            .and_(fields)
        )
    else:
        yield frame.get_by_text(name, exact=exact)
    if kind in {"button", "toggle"}:
        yield frame.get_by_label(name, exact=exact).or_(frame.get_by_title(name, exact=exact))
    if _SELECTOR.match(name) or (kind != "text" and not exact):
        yield frame.locator(name)
