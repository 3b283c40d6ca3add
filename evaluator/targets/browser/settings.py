"""The keys of the spec's `browser` section, and the presets for well-known chat pages."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from evaluator.core import templates
from evaluator.core.cases import Evidence
from evaluator.core.settings import Seconds, Settings, Text, Texts, accepts
from evaluator.targets.config import Url, evidence_of, preset_among

# A framework's preset has only the parts that all of its apps have.
PRESETS: dict[str, dict[str, str]] = {
    "gradio": {
        "input": "textarea[data-testid=textbox]",
        "send": "[data-testid=submit-button]",
        "message": "[data-testid=bot]",
        "busy": "[data-testid=stop-button], .message.pending",
        "error": ".wrap > span.error, .toast-body.error",
        "clear": ".top-panel button[aria-label=Clear]",
        "copy": "button[aria-label='Copy message']",
    },
    "chainlit": {
        "input": "#chat-input",
        "send": "#chat-submit",
        "message": "[data-step-type=assistant_message] .message-content",
        # If its bot crashes, only the cursor shows that the answer is incomplete.
        "busy": "#stop-button, .message-content .loading-cursor",
        "error": ".ai-message:has(> span > svg.lucide-circle-alert)",
        "copy": "[data-step-type=assistant_message] button:has(svg.lucide-copy)",
    },
    "streamlit": {
        "input": "[data-testid=stChatInputTextArea]",
        "send": "[data-testid=stChatInputSubmitButton]",
        "message": '[data-testid=stChatMessageContent][aria-label="Chat message from assistant"]',
        "busy": "[data-testid=stApp][data-test-script-state=running]",
        "error": "[data-testid=stExceptionMessage]",
    },
    "deep-chat": {
        "input": "deep-chat #text-input",
        "send": "deep-chat .input-button.inside-end",
        "message": "deep-chat .ai-message-text:not(.error-message)",
        "busy": "deep-chat #stop-icon, deep-chat .loading-button",
        "error": "deep-chat .error-message",
    },
    "eea": {
        "input": "form .textarea-wrapper textarea",
        "send": "form .chat-right-actions [aria-label='Send']",
        "message": ".comment:has(.circle.assistant:not(.placeholder)) .answer-tab .answer-content",
        # The loader belongs to the placeholder; the box stays locked for as long as the answer streams.
        "busy": ".loader-container .loader, form .textarea-wrapper textarea:disabled",
        "error": ".message-error",
        "sources": ".answer-tab .sources .source",
        "follow_ups": ".relatedQuestionButton",
        "working": ".related-questions-loader, .verify-claims",
        "starters": ".starter-message",
        "clear": "[aria-label='Clear chat']",
        "copy": "[aria-label='Copy']",
        "like": ".message-actions [aria-label='Like']",
        "dislike": ".message-actions [aria-label='Dislike']",
        "feedback_dialog": ".ui.modal",
        "feedback_submit": ".ui.modal .ui.primary.button",
        "feedback_done": ".message-actions .feedback-toast",
        "fact_check": ".claim-message .content",
        "fact_check_button": ".halloumi-feedback-button .claims-btn",
    },
}

# Taken from the page's published tests, and never run against the page itself.
UNTRIED = frozenset({"eea"})


Engine = Literal["chromium", "firefox", "webkit"]


class Selectors(Settings):
    """Playwright selectors for the parts of a chat page. `null` removes one of the preset's."""

    input: Text | None = None
    """The box that the visitor types in."""
    message: Text | None = None
    """Every message of the assistant, and none of the visitor's."""
    send: Text | None = None
    """The send button. Without it, Enter is pressed."""
    busy: Text | None = None
    """Something that is visible only while the bot is answering."""
    error: Text | None = None
    """Something that the page shows when the bot has failed."""
    sources: Text | None = None
    """Each source shown with an answer."""
    follow_ups: Text | None = None
    """Each suggested next question."""
    working: Text | None = None
    """Something that is visible while sources, follow-ups or a fact check are still loading."""
    frame: Text | None = None
    """The iframe that holds the chat. Without it, the first frame that has the `input`."""
    launcher: Text | None = None
    """The button that opens the chat."""
    cookie_banner: Text | None = None
    """The button that closes the cookie banner, whenever that appears."""
    starters: Text | None = None
    """Each prompt that the empty page offers."""
    clear: Text | None = None
    """The button that clears the chat."""
    copy_: Text | None = Field(default=None, alias="copy")
    """Each answer's copy button."""
    like: Text | None = None
    dislike: Text | None = None
    feedback_dialog: Text | None = None
    """The dialog that asks for a comment after a like or dislike."""
    feedback_submit: Text | None = None
    """That dialog's submit button."""
    feedback_done: Text | None = None
    """What the page shows once feedback is sent."""
    fact_check: Text | None = None
    """The text with an answer's fact-check score, as a percentage."""
    fact_check_button: Text | None = None
    """The button that starts the fact check, where it needs one."""

    @property
    def given(self) -> dict[str, str]:
        return self.model_dump(by_alias=True, exclude_none=True)


def _viewport(value: object) -> object:
    if not (size := re.fullmatch(r"\s*([1-9]\d{2,3})\s*[x×]\s*([1-9]\d{2,3})\s*", str(value))):
        raise ValueError(f"`{value}` is not a size in pixels. Write it like 390x844.")
    return int(size[1]), int(size[2])


def _locale(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", value):
        raise ValueError(f"`{value}` is not a locale. Write it like de-DE.")
    return value.replace("_", "-")


class BrowserSettings(Settings):
    """The keys of the section. `BrowserConfig` makes a kind of target of them."""

    url: Url
    """The page, such as http://localhost:8000/."""
    ui: Annotated[str, preset_among(PRESETS), Field(json_schema_extra={"enum": [*PRESETS]})] | None = None
    """The kind of page, which gives the selectors."""
    selectors: Selectors = Field(default_factory=Selectors)
    """Where the parts of the page are, such as {input: textarea, message: .bot}."""
    setup: Texts = Field(default_factory=list)
    """Page steps to take before each conversation, such as logging in."""
    session: Text | None = None
    """A stored session, as `playwright open --save-storage` writes it."""
    engine: Engine = "chromium"
    viewport: Annotated[tuple[int, int], BeforeValidator(_viewport), accepts("string")] = 1100, 750
    """Such as 390x844."""
    locale: Annotated[str, AfterValidator(_locale)] | None = None
    """Such as de-DE."""
    settle: Seconds | None = None
    """How long the text must stay unchanged to count as complete."""
    wait: Seconds = 5
    """How long a step waits for the page to show what it looks for."""
    trace: bool = False
    """Keeps a Playwright trace of each case that does not pass. Traces hold credentials."""

    @model_validator(mode="before")
    @classmethod
    def _with_preset(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(own := data.get("selectors") or {}, dict):
            return {**data, "selectors": {**PRESETS.get(str(data.get("ui")), {}), **own}}
        return data

    @model_validator(mode="after")
    def _has_needed_selectors(self) -> "BrowserSettings":
        selectors = self.selectors
        if not (selectors.input and selectors.message):
            raise ValueError(
                f"needs `selectors.input` and `selectors.message`, or a `ui`: {', '.join(PRESETS)}."
            )
        if selectors.feedback_dialog and not selectors.feedback_submit:
            raise ValueError("has `selectors.feedback_dialog`, so it needs `selectors.feedback_submit` too.")
        return self

    @property
    def placeholders(self) -> set[str]:
        return templates.names(self.url)

    @property
    def evidence(self) -> frozenset[Evidence]:
        parts = self.selectors
        return evidence_of(
            {
                "sources": parts.sources,
                "follow_ups": parts.follow_ups,
                "feedback": parts.like and parts.dislike,
                "fact_check": parts.fact_check,
            }
        )
