"""How much a browser suite gains by running cases at once, and whether pauses ever cut an answer short.

python benchmarks/browser.py [speed | pauses]

The page is the example bot's. Behind it is a bot that takes two seconds, or one that pauses at random.
"""

import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PAGE = (Path(__file__).parents[1] / "examples/bot/page.html").read_bytes()
SELECTORS = {"input": "#message", "send": "#send", "message": ".assistant"}
CASES, DELAY = 40, 2.0
TURNS, PARTS, LONGEST_PAUSE = 100, 3, 3.0

# Gets the whole reply at once and does the pausing itself, so that nothing shows that more is to come.
SILENT_PAGE = b"""<!doctype html><form><input id="message"><button id="send">Send</button></form><script>
  document.forms[0].onsubmit = async event => {
    event.preventDefault();
    const body = JSON.stringify({ message: message.value });
    const response = await fetch("/parts", { method: "POST", body });
    for (const [pause, textContent] of await response.json()) {
      await new Promise(done => setTimeout(done, pause * 1000));
      const bubble = document.body.appendChild(document.createElement("p"));
      Object.assign(bubble, { className: "assistant", textContent });
    }
  };
</script>"""


def parts(message: str) -> Iterator[tuple[float, str]]:
    chance = random.Random(message)
    for number in range(PARTS):
        yield chance.uniform(0, LONGEST_PAUSE), f"{message} part {number}. "


class Bot(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._start("text/html; charset=utf-8")
        self.wfile.write(SILENT_PAGE if self.path == "/silent" else PAGE)

    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["content-length"])))["message"]
        self._start("text/plain")
        if self.path == "/parts":
            self.wfile.write(json.dumps(list(parts(message))).encode())
            return
        for pause, text in [(DELAY, "30 days")] if message.startswith("speed") else parts(message):
            time.sleep(pause)
            self.wfile.write(f"data: {json.dumps({'delta': text})}\n\n".encode())

    def _start(self, content_type: str) -> None:
        self.send_response(200)
        self.send_header("content-type", content_type)
        self.end_headers()

    def log_message(self, *args: object) -> None:
        pass


def run(url: str, busy: str | None, cases: list[Any], concurrency: int | None) -> tuple[float, int]:
    """The whole command's time, and the checks that passed."""
    browser = {"url": url, "selectors": SELECTORS | {"busy": busy}}
    suite = {"name": "page", "fixtures": "cases.json", "browser": browser, "concurrency": concurrency}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "chatbot-eval.yml").write_text(json.dumps({"suites": [suite], "run": {"retries": 0}}))
        Path(folder, "cases.json").write_text(json.dumps(cases))
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "evaluator", "run", "-o", "."], cwd=folder, capture_output=True)
        took = time.perf_counter() - started
        events = map(json.loads, Path(folder, "results.jsonl").read_bytes().splitlines())
    checks = (check for event in events for turn in event.get("turns", ()) for check in turn["checks"])
    return took, sum(check["status"] == "passed" for check in checks)


def speed(url: str) -> None:
    cases = [{"question": f"speed {number}", "expect": {"equals": "30 days"}} for number in range(CASES)]
    (serial, first), (parallel, second) = (run(url, "#typing", cases, limit) for limit in (1, None))
    print(
        f"one after another {serial:.1f} s, by default {parallel:.1f} s: {serial / parallel:.1f} times faster"
    )
    print(f"{first + second} of {2 * CASES} cases passed")


def pauses(url: str) -> None:
    turns = [
        {"question": question, "expect": {"equals": "".join(text for _, text in parts(question))}}
        for question in (f"Turn {number}" for number in range(TURNS))
    ]
    cases = [{"turns": turns[start : start + 4]} for start in range(0, TURNS, 4)]
    for title, path, busy in (
        ("a stream and a busy indicator", "/", "#typing"),
        ("a stream and no indicator", "/", None),
        ("several bubbles, no stream and no indicator", "/silent", None),
    ):
        print(f"{title}: {run(url + path, busy, cases, 8)[1]} of {TURNS} turns whole", flush=True)


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Bot)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for benchmark in (speed, pauses):
        if sys.argv[1:] in ([], [benchmark.__name__]):
            benchmark(f"http://127.0.0.1:{server.server_port}")


if __name__ == "__main__":
    main()
