"""A small support bot for a kettle shop. It answers from a folder of Markdown, using only Python itself.

python server.py [--docs FOLDER] [--host HOST] [--port PORT]

GET  /             the chat page
POST /chat         {"message": "…", "session": "…", "brief": false} → {"answer", "sources", "follow_ups"}
POST /chat/stream  the same request → server-sent events: {"delta"}…, {"sources", "follow_ups"}, [DONE]
POST /fact-check   {"answer": "…"} → {"score"}, the percentage of its sentences that the documents hold
POST /feedback     {"answer": "…", "positive": true, "comment": "…"} → {"likes", "dislikes"} so far
"""

import argparse
import contextlib
import json
import math
import re
import time
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
FILLER_TEXT = """
a an and are at be by can do does for from have how i if in is it me much my of on or the to
what when where which who will with you your
"""
FILLERS = set(FILLER_TEXT.split())
# Below this, a section shares too little with the question to be its answer.
MIN_SCORE = 2.0


def terms(text: str) -> list[str]:
    words = (word for word in re.findall(r"[a-z]+", text.lower()) if word not in FILLERS)
    return [re.sub(r"(?<=\w{3})(ping|ting|ing|ies|s|e|y)$", "", word) for word in words]


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", text.strip())


@dataclass(frozen=True)
class Section:
    file: str
    title: str
    text: str


class Library:
    """The documents' sections, searched by BM25."""

    def __init__(self, folder: Path) -> None:
        self.sections = [
            Section(path.name, title, text.strip())
            for path in sorted(folder.glob("*.md"))
            for part in path.read_text(encoding="utf-8").split("\n## ")[1:]
            for title, _, text in [part.partition("\n")]
        ]
        self._counts = [Counter(terms(f"{item.title} {item.title} {item.text}")) for item in self.sections]
        self._spread = Counter(term for counts in self._counts for term in counts)

    def search(self, question: str) -> Section | None:
        usual = sum(counts.total() for counts in self._counts) / len(self._counts)

        def score(counts: Counter[str]) -> float:
            damping = 1.2 * (0.25 + 0.75 * counts.total() / usual)
            return sum(
                math.log(1 + len(self._counts) / self._spread[term])
                * 2.2
                * counts[term]
                / (counts[term] + damping)
                for term in set(terms(question)) & counts.keys()
            )

        best, section = max(
            zip(map(score, self._counts), self.sections, strict=True), key=lambda pair: pair[0]
        )
        return section if best >= MIN_SCORE else None

    def support(self, answer: str) -> int:
        claims = [set(terms(sentence)) for sentence in sentences(answer)]
        held = sum(bool(claim) and any(claim <= counts.keys() for counts in self._counts) for claim in claims)
        return round(100 * held / len(claims))


class Bot:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._names: dict[str, str] = {}
        self._votes: Counter[bool] = Counter()

    def handle(self, path: str, request: dict[str, Any]) -> dict[str, Any]:
        if path == "/fact-check":
            return {"score": self._library.support(str(request["answer"]))}
        if path == "/feedback":
            self._votes[bool(request["positive"])] += 1
            return {"likes": self._votes[True], "dislikes": self._votes[False]}
        return self.reply(
            str(request["message"]), str(request.get("session", "")), bool(request.get("brief"))
        )

    def reply(self, message: str, session: str, brief: bool) -> dict[str, Any]:
        if small_talk := self._small_talk(message, session):
            return {"answer": small_talk, "sources": [], "follow_ups": []}
        section = self._library.search(message)
        if section is None:
            answer = "Sorry, I don't know about that. Can I help with an order, a return or a product?"
            return {"answer": answer, "sources": [], "follow_ups": []}
        related = [
            other for other in self._library.sections if other.file == section.file and other != section
        ]
        return {
            "answer": sentences(section.text)[0] if brief else section.text,
            "sources": [{"title": section.title, "url": section.file, "text": section.text}],
            "follow_ups": [f"Tell me about {other.title.lower()}" for other in related],
        }

    def _small_talk(self, message: str, session: str) -> str | None:
        if introduction := re.search(r"(?i)\b(?:call me|my name is) (\w+)", message):
            if session:
                self._names[session] = introduction[1]
            return f"Nice to meet you, {introduction[1]}. How can I help?"
        if re.search(r"(?i)\bmy name\b", message):
            name = self._names.get(session)
            return f"Your name is {name}." if name else "You haven't told me your name yet."
        if re.fullmatch(r"(?i)\W*(hi|hello|hey)( there)?\W*", message):
            return "Hello! What would you like to know about our kettles and teapots?"
        return None


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, address: tuple[str, int], bot: Bot) -> None:
        super().__init__(address, Handler)
        self.bot = bot


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        if self.path.partition("?")[0] == "/":
            self._start("text/html; charset=utf-8")
            self.wfile.write((HERE / "page.html").read_bytes())
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        if self.path not in {"/chat", "/chat/stream", "/fact-check", "/feedback"}:
            self.send_error(404)
            return
        try:
            request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))))
            reply = self.server.bot.handle(self.path, request)
        except (ValueError, KeyError, TypeError):
            self.send_error(400, 'Send JSON like {"message": "Hello"}')
            return
        if self.path != "/chat/stream":
            self._start("application/json")
            self.wfile.write(json.dumps(reply).encode())
            return
        self._start("text/event-stream")
        with contextlib.suppress(ConnectionError):
            for word in re.findall(r"\S+\s*", reply.pop("answer")):
                self.wfile.write(f"data: {json.dumps({'delta': word})}\n\n".encode())
                time.sleep(0.01)
            self.wfile.write(f"data: {json.dumps(reply)}\n\ndata: [DONE]\n\n".encode())

    def _start(self, content_type: str) -> None:
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description="A small support bot.")
    parser.add_argument("--docs", type=Path, default=HERE / "docs")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    options = parser.parse_args()
    library = Library(options.docs)
    if not library.sections:
        parser.error(f"{options.docs} holds no Markdown file with a `## ` section")
    with Server((options.host, options.port), Bot(library)) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Listening on http://{options.host}:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
