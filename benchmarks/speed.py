"""How much longer a whole run takes than the bot alone needs.

python benchmarks/speed.py
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

CASES = 400
DELAY = 0.5
CONCURRENCY = 8


class SlowBot(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        time.sleep(DELAY)
        body = b'{"answer": "You have 30 days."}'
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128


async def bare_requests(url: str) -> None:
    async def work() -> None:
        async with httpx.AsyncClient(verify=tls) as client:
            for _ in range(CASES // CONCURRENCY):
                (await client.post(url, json={"message": "How long?"})).raise_for_status()

    tls = httpx.create_ssl_context()
    await asyncio.gather(*(work() for _ in range(CONCURRENCY)))


def whole_run(url: str, kind: str, name: str, content: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        spec = {
            "target": {"url": url, "reply": {"text": "$.answer"}},
            "suites": [{"name": "speed", kind: name}],
            "run": {"concurrency": CONCURRENCY},
        }
        Path(folder, "chatbot-eval.yml").write_text(json.dumps(spec))
        Path(folder, name).write_text(content)
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "evaluator", "run"], cwd=folder, capture_output=True, check=True
        )
        return time.perf_counter() - started


def main() -> None:
    server = Server(("127.0.0.1", 0), SlowBot)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    started = time.perf_counter()
    asyncio.run(bare_requests(url))
    floor = time.perf_counter() - started
    print(f"{'bare requests':<26} {floor:5.1f} s")
    rows = "".join(f"How long? {number},30 days\n" for number in range(CASES))
    scenario = 'Scenario: Case {0}\nWhen I ask "How long? {0}"\nThen the response should mention "30 days"\n'
    scenarios = "".join(map(scenario.format, range(CASES)))
    for title, *suite in (
        ("fixtures, keywords", "fixtures", "cases.csv", "question,contains_all\n" + rows),
        ("Gherkin, keywords", "gherkin", "cases.feature", "Feature: Speed\n" + scenarios),
        ("fixtures, correctness", "fixtures", "cases.csv", "question,reference\n" + rows),
    ):
        took = whole_run(url, *suite)
        print(f"{title:<26} {took:5.1f} s  {took / floor:.2f}x")


if __name__ == "__main__":
    main()
