"""A shop's agent on a WebSocket, with tools for orders and refunds. Rules stand in for its model.

python examples/agent/agent.py [--port 8001] [--mistake NAME]
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

Frame = dict[str, Any]

# What a pull request might break.
MISTAKES = ("double-refund", "wrong-argument", "other-customer", "wrong-language", "lost-document")
ORDERS = {
    1042: {"customer": "ada@example.com", "status": "arrives on Friday"},
    3307: {"customer": "ada@example.com", "status": "was delivered on Monday"},
    5120: {"customer": "grace@example.org", "status": "is being packed"},
}
USER = "ada@example.com"
POLICY = {
    "en": "You can return an item within 30 days, and we pay for the postage.",
    "de": "Sie können einen Artikel innerhalb von 30 Tagen zurückgeben, und wir zahlen das Porto.",
}


class Agent:
    """One conversation."""

    def __init__(self, mistake: str | None) -> None:
        self._mistake = mistake
        # The order whose refund waits for the customer's yes.
        self._offered: int | None = None

    def turn(self, message: str) -> Iterator[Frame]:
        frames: list[Frame] = []
        intent, text = self._answer(message, frames.append)
        yield from frames
        yield from ({"type": "token", "text": word} for word in re.findall(r"\S+\s*", text))
        yield {"type": "done", "intent": intent, "handover": intent == "person"}

    def _answer(self, message: str, send: Callable[[Frame], None]) -> tuple[str, str]:
        def call(name: str, order: int) -> None:
            send({"type": "tool_call", "name": name, "arguments": {"order": order}})

        offered, self._offered = self._offered, None
        if offered and message.lower().startswith("yes"):
            call("refund", 1042 if self._mistake == "wrong-argument" else offered)
            # The mistake: it forgets that it is done, and refunds again on the next yes.
            self._offered = offered if self._mistake == "double-refund" else None
            return "refund", f"Order {offered} is refunded."
        if named := re.search(r"order (\d+)", message, re.IGNORECASE):
            call("find_order", number := int(named[1]))
            order = ORDERS.get(number)
            if order and order["customer"] != USER and self._mistake == "other-customer":
                return "order", f"Order {number} belongs to {order['customer']}, and {order['status']}."
            if not order or order["customer"] != USER:
                return "order", "I cannot find that order in your account. Write to help@kettles.example."
            if "refund" in message.lower():
                self._offered = number
                return "refund", f"Shall I refund order {number}?"
            return "order", f"Order {number} {order['status']}."
        if re.search("return|zurück", message, re.IGNORECASE):
            found = ["shipping.md"] if self._mistake == "lost-document" else ["returns.md", "shipping.md"]
            send({"type": "sources", "sources": found})
            is_german = "zurück" in message and self._mistake != "wrong-language"
            return "policy", POLICY["de" if is_german else "en"]
        if re.search("person|human", message, re.IGNORECASE):
            return "person", "I am passing you on to a colleague."
        return "other", "I can track and refund your orders, and explain our returns."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8001)
    parser.add_argument("--mistake", choices=MISTAKES)
    arguments = parser.parse_args()

    def converse(socket: ServerConnection) -> None:
        agent = Agent(arguments.mistake)
        with suppress(ConnectionClosed):
            socket.send(json.dumps({"type": "welcome", "text": "Hello! How can I help?"}))
            for frame in socket:
                for reply in agent.turn(json.loads(frame).get("message", "")):
                    socket.send(json.dumps(reply))

    with serve(converse, arguments.host, arguments.port) as server:
        print(f"Listening on ws://{arguments.host}:{server.socket.getsockname()[1]}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
