"""A bot that costs next to no CPU, so that the clients are what is measured. It prints its port.

`POST /SECONDS/CHARACTERS` answers after that time with an answer of that length. `GET /` gives the number
of questions since the last such request. `PUT /` takes a JSON object of questions and their own answers.
"""

import asyncio
import json
import re
from functools import cache
from typing import ClassVar, cast

SENTENCE = "You have 30 days to return it. "


@cache
def answer(length: int) -> bytes:
    return response({"answer": (SENTENCE * (length // len(SENTENCE) + 1))[:length]})


def response(document: object) -> bytes:
    body = json.dumps(document).encode()
    return b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n%s" % (
        len(body),
        body,
    )


class Bot(asyncio.Protocol):
    asked: ClassVar[int] = 0
    answers: ClassVar[dict[str, str]] = {}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.write = cast(asyncio.Transport, transport).write
        self.received = b""

    def data_received(self, data: bytes) -> None:
        self.received += data
        head, ended, body = self.received.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        if not ended or (length and len(body) < int(length[1])):
            return
        self.received = b""
        if head.startswith(b"GET"):
            self.write(response(Bot.asked))
            Bot.asked = 0
            return
        if head.startswith(b"PUT"):
            Bot.answers = json.loads(body)
            self.write(response(None))
            return
        Bot.asked += 1
        _, delay, size = head.split()[1].split(b"/")
        own = Bot.answers and Bot.answers.get(json.loads(body)["message"])
        reply = response({"answer": own}) if own else answer(int(size))
        asyncio.get_running_loop().call_later(float(delay), self.write, reply)


async def main() -> None:
    server = await asyncio.get_running_loop().create_server(Bot, "127.0.0.1", 0, backlog=256)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
