"""The selectors of well-known chat pages. A framework's has only the parts that all of its apps have."""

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
        # When its bot crashes, the cursor is all that tells a part of an answer from a whole one.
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
