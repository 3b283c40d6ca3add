"""Bots that limit their rate, are down, are still starting, or never stop talking."""

import itertools
import socket
import threading
import time

import pytest
from support.servers import HangUpError, Response, sse


def busy(wait="0.2"):
    return Response("Slow down", 429, {"retry-after": wait} if wait else {})


class Quota:
    """Admits so many requests in each window, and notes when each one came."""

    def __init__(self, size, window=0.2):
        self.size, self.window, self.lock = size, window, threading.Lock()
        self.ends = self.used = 0

    def __call__(self, request):
        with self.lock:
            if (now := time.monotonic()) >= self.ends:
                self.ends, self.used = now + self.window, 0
            self.used += 1
            return "Fine" if self.used <= self.size else busy(f"{self.ends - now + 0.001:.3f}")


@pytest.mark.slow
def test_a_rate_limit_fails_no_case_and_uses_up_no_retry(project, serve):
    bot = serve(Quota(5))
    project.spec(bot.url, run={"retries": 1, "concurrency": 32})
    project.cases(*map(str, range(60)))
    assert project.run().statuses == ["passed"] * 60
    assert len(bot.requests) < 150


@pytest.mark.slow
def test_a_conversation_longer_than_the_quota_gets_through(project, serve):
    project.spec(serve(Quota(2)).url, run={"retries": 1})
    project.cases(*({"id": name, "turns": [{"question": "Go on"}] * 4} for name in "abc"))
    assert project.run().statuses == ["passed"] * 3


@pytest.mark.slow
def test_a_limit_on_requests_at_once_lowers_ours(project, serve):
    room = threading.Semaphore(2)

    def respond(request):
        if not room.acquire(blocking=False):
            return busy("0")
        time.sleep(0.02)
        room.release()
        return "Fine"

    bot = serve(respond)
    project.spec(bot.url, run={"retries": 1, "concurrency": 16})
    project.cases(*map(str, range(60)))
    assert project.run().statuses == ["passed"] * 60
    assert len(bot.requests) < 110


@pytest.mark.slow
def test_one_429_holds_back_every_case_and_the_wait_is_no_timeout(project, serve):
    times = []

    def respond(request):
        times.append(time.monotonic())
        return busy("2") if len(times) == 1 else "Fine"

    # Without retries, whatever comes after the refusal is another case, and here of another suite too.
    suites = [{"name": name, "fixtures": "cases.yml", "concurrency": 1} for name in "ab"]
    project.spec(serve(respond).url, suites=suites, run={"timeout": "1500ms"})
    project.cases("Hi")
    assert project.run().summary["counts"] == {"passed": 1, "failed": 0, "errored": 1, "skipped": 0}
    assert times[1] - times[0] >= 2


@pytest.mark.slow
@pytest.mark.parametrize("wait", ["0", None, "86400"])
def test_a_quota_that_never_lifts_ends_the_run(project, serve, monkeypatch, wait):
    monkeypatch.setattr("evaluator.targets.throttle.FIRST_PAUSE_BUDGET", (2, 60))
    bot = serve(lambda request: busy(wait))
    project.spec(bot.url, run={"retries": 2})
    project.cases(*map(str, range(300)))
    outcome = project.run()
    assert outcome.code == 3
    assert outcome.statuses == ["errored"] * 300
    assert "quota" in outcome.output
    assert len(bot.requests) < 60


@pytest.mark.parametrize("rate", ["20/s", "1200/min", "72000 per hour", "2/100ms", 20])
def test_the_rate_is_a_ceiling_for_turns(project, echo, rate):
    project.spec(echo.url, run={"rate": rate})
    project.cases(*({"turns": [{"question": name}, {"question": "Two"}]} for name in "abc"))
    assert project.run().events[-1]["duration_ms"] >= 5 * 48


@pytest.mark.parametrize("rate", ["0", "fast", "5/fortnight", "-1/s"])
def test_a_rate_that_is_none_is_refused(project, echo, rate):
    project.spec(echo.url, run={"rate": rate})
    project.cases("Hi")
    assert "Write it like 5/s" in project.refusal()


def hang_up(request=None):
    raise HangUpError


@pytest.mark.slow
@pytest.mark.parametrize("fault", [hang_up, busy, lambda: Response("", 500), lambda: time.sleep(1.5)])
def test_no_turn_is_sent_twice_into_one_conversation(project, serve, fault):
    numbers = itertools.count(1)
    bot = serve(lambda request: (fault() or "Late") if next(numbers) == 2 else "Fine")
    project.spec(bot.url, run={"retries": 1, "timeout": "1s"})
    project.cases({"turns": [{"question": "One"}, {"question": "Two"}]})
    assert (project.run().code, bot.messages) == (0, ["One", "Two", "One", "Two"])
    assert len({(request.json["session_id"], request.message) for request in bot.requests}) == 4


OUTAGES = {
    "401": lambda: Response("", 401),
    "403": lambda: Response("", 403),
    "502": lambda: Response("", 502),
    "drops": hang_up,
    "hangs": lambda: time.sleep(3) or "Late",
}


@pytest.mark.slow
@pytest.mark.parametrize("after", [0, 20])
@pytest.mark.parametrize("outage", OUTAGES)
def test_a_bot_that_is_or_goes_down_stops_the_run(project, serve, outage, after):
    numbers = itertools.count()
    bot = serve(lambda request: "Fine" if next(numbers) < after else OUTAGES[outage]())
    suites = [{"name": name, "fixtures": "cases.yml"} for name in "ab"]
    project.spec(bot.url, suites=suites, run={"retries": 1, "timeout": "1s" if outage == "hangs" else "20s"})
    project.cases(*map(str, range(200)))
    outcome = project.run()
    assert (outcome.code, outcome.summary["counts"]["errored"]) == (3, 400 - after)
    assert len(bot.requests) < after + 80
    assert "unasked" in outcome.text("comment.md")


def test_a_host_that_never_takes_the_connection_is_not_waited_for(project, monkeypatch):
    monkeypatch.setattr("evaluator.targets.client.CONNECT_SECONDS", 0.2)
    # With its queue full, a socket drops further attempts as a firewall does.
    with (
        socket.create_server(("127.0.0.1", 0), backlog=0) as full,
        socket.create_connection(full.getsockname()),
    ):
        project.spec(f"http://127.0.0.1:{full.getsockname()[1]}", run={"retries": 2})
        project.cases(*map(str, range(200)))
        outcome = project.run()
    assert outcome.code == 3
    assert "ConnectTimeout" in outcome.output
    assert sum(case["unasked"] for case in outcome.cases.values()) > 170


def endless(pause):
    def events():
        while True:
            yield from sse({"answer": "and " * (1 if pause else 20_000)}).chunks
            time.sleep(pause)

    return Response(chunks=events())


BAD = {
    "forbidden": lambda: Response("", 403),
    "crash": lambda: Response("", 500),
    "silent": OUTAGES["hangs"],
    "endless": lambda: endless(0.02),
    "huge": lambda: endless(0),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", BAD)
def test_questions_that_each_go_wrong_are_no_outage(project, serve, monkeypatch, fault):
    monkeypatch.setattr("evaluator.targets.replies.reader.MAX_REPLY_BYTES", 1_000_000)
    bot = serve(lambda request: sse({"answer": "Fine"}) if int(request.message) % 3 else BAD[fault]())
    timeout = "1500ms" if fault in {"silent", "endless"} else "20s"
    project.spec(bot.url, target={"stream": "sse"}, run={"timeout": timeout})
    project.cases(*map(str, range(60)))
    assert project.run().statuses == ["errored", "passed", "passed"] * 20


def test_a_reply_past_the_limit_is_not_asked_for_again(project, serve):
    bot = serve(lambda request: endless(0))
    project.spec(bot.url, target={"stream": "sse"}, run={"retries": 2})
    project.cases("Hi")
    assert "larger than 25 MB" in project.run().output
    assert len(bot.requests) == 1


@pytest.mark.slow
def test_wait_for_a_bot_that_does_not_listen_yet(project, serve):
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    replies = itertools.chain([Response("Loading", 503)] * 16, itertools.repeat("Fine"))

    def start():
        holder.close()
        serve(lambda request: next(replies), port=port)

    project.spec(f"http://127.0.0.1:{port}", run={"wait_for": "30s"})
    project.cases(*map(str, range(20)))
    threading.Timer(1.5, start).start()
    assert project.run().statuses == ["passed"] * 20


def test_wait_for_an_address(project, serve):
    health = iter([503, 404, 200])
    bot = serve(lambda request: Response("", next(health)) if request.method == "GET" else "Fine")
    project.spec(bot.url, target={"wait_for": f"{bot.url}/health"})
    project.cases("Hi")
    assert project.run().code == 0
    assert [request.path for request in bot.requests] == ["/health"] * 3 + ["/"]


@pytest.mark.parametrize("polled", [True, False])
def test_the_wait_has_an_end(project, nowhere, polled):
    project.spec(nowhere, run={"wait_for": {"timeout": "500ms"} | ({"url": nowhere} if polled else {})})
    project.cases(*map(str, range(20)))
    outcome = project.run()
    assert outcome.code == 3
    assert ("not ready within 0.5s" in outcome.output) == (polled)
