import os

import evaluator


def answer(message, role="guest"):
    if message == "Crash":
        raise RuntimeError("out of order")
    return {
        "text": f"Dear {role}, you have {os.environ.get('DAYS', '30')} days. Grüße 👋",
        "sources": [{"title": "Returns", "text": "You have 30 days."}],
        "follow_ups": ["And refunds?"],
        "tools": [{"name": "lookup", "arguments": {"topic": "returns"}}],
        "input_tokens": 12,
        "output_tokens": 9,
    }


@evaluator.check
def polite(sample, opening="Dear"):
    return sample.answer.startswith(opening)
