"""What the scripted model of every server says and calls."""

import re

REFUND_QUESTION = "Shall I refund order 12?"


def next_move(said, tool_result):
    """Text, or a tool's name and arguments. `said` are the user's messages, and the last is the question."""
    question = said[-1]
    if tool_result is not None:
        return f"Here is the result: {tool_result}"
    if "Crash" in question:
        raise RuntimeError("The model is down")
    if order := re.search(r"order (\d+)", question):
        return "refund" if "Refund" in question else "track", {"order": int(order[1])}
    if "What is my name" in question:
        names = re.findall(r"My name is (\w+)", " ".join(said))
        return f"You are {names[-1]}." if names else "I do not know your name."
    return "Hello, I can track and refund orders."


def track(order: int) -> str:
    """Say where an order is."""
    return f"order {order} arrives on Friday"


def refund(order: int) -> str:
    """Refund an order."""
    return f"order {order} is refunded"
