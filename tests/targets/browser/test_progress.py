"""A turn lasts while the page fetches its answer or shows a placeholder, and no longer."""

import base64
import contextlib
import hashlib
import json
import socketserver
import threading
import time

import pytest
from support.pages import html
from support.servers import Response

pytestmark = pytest.mark.browser

ANSWER, FIRST = "Returns are free.", "Good question."
# Several times `settle`.
PAUSE = 1.5

# Each question names the function that answers it.
PAGE = """<!doctype html><meta charset="utf-8"><form><input></form><script>
  const sleep = time => new Promise(done => setTimeout(done, time));
  const get = async path => (await fetch(path)).json();
  const xhr = path => new Promise(done => {
    const request = new XMLHttpRequest();
    request.onload = () => done(JSON.parse(request.response));
    request.open("GET", path);
    request.send();
  });
  let question, bubble;
  const show = text => { bubble.textContent = text; };
  const ask = async path => (await fetch(path, { method: "POST", body: question })).json();
  const poll = async (path, every, read = get) => {
    for (let reply = {}; !reply.last; ) {
      await sleep(every);
      if ((reply = await read(path)).text) show(reply.text);
    }
  };
  %s
  document.forms[0].onsubmit = event => {
    event.preventDefault();
    question = document.querySelector("input").value;
    bubble = document.body.appendChild(Object.assign(document.createElement("p"), { className: "bot" }));
    ways[question]();
  };
</script>"""


def is_late(request):
    return time.time() - float(request.query["id"]) > PAUSE


def until_late(early):
    return lambda request: {"text": ANSWER, "last": True} if is_late(request) else early


def long_poll(request):
    time.sleep(PAUSE)
    return {"text": ANSWER, "last": True}


def events(request):
    def chunks():
        yield f"data: {request.query['first']}\n\n".encode()
        time.sleep(PAUSE)
        yield f"data: {ANSWER}\n\nevent: done\ndata: end\n\n".encode()
        time.sleep(10)

    return Response(chunks=chunks(), headers={"content-type": "text/event-stream"})


ROUTES = {
    "/start": lambda request: {"id": str(time.time()), "text": FIRST},
    "/say": lambda request: {"text": request.query["text"]},
    "/job": until_late({"text": None}),
    "/state": until_late({"status": "running", "text": FIRST}),
    "/growing": until_late({"text": FIRST}),
    "/job/broken": lambda request: html("", 500),
    "/held": long_poll,
    "/events": events,
    "/news": lambda request: {"unread": 0, "time": time.time()},
}


@pytest.fixture
def results(pages):
    """Asks for each way on one page, and gives the answer or the error of each."""

    def run(ways, setup="", timeout=8):
        code = ", ".join(f"{json.dumps(name)}: async () => {{ {body} }}" for name, body in ways.items())
        page = PAGE % f"{setup}; const ways = {{ {code} }};"
        selectors = {"input": "input", "message": ".bot"}
        target = pages.target(None, selectors, page=page, routes=ROUTES, settle="400ms", timeout=timeout)
        found = pages.each({name: (target, name) for name in ways})
        return {name: "".join(result) for name, result in found.items()}

    return run


def test_a_turn_lasts_while_the_page_fetches_its_answer(results):
    start = "const { id, text } = await ask('/start');"
    stream = """const source = new EventSource('/events?first=%s');
        source.onmessage = ({ data }) => show(data); source.addEventListener('done', () => {})"""
    ways = {
        "own-words": f"show('Beep boop'); {start} poll('/job?id=' + id, 100)",
        "rare-polls": f"show('Beep boop'); {start} poll('/job?id=' + id, 1800, xhr)",
        "empty-job": f"{start} show(text); poll('/job?id=' + id, 100, xhr)",
        "running": f"{start} poll('/state?id=' + id, 700)",
        "growing": f"{start} poll('/growing?id=' + id, 100)",
        "long-poll": f"show('Beep boop'); {start} poll('/held', 0)",
        "events": start + stream % FIRST,
        "no-request": f"show('Einen Moment…'); await sleep(1500); show('{ANSWER}')",
    }
    assert results(ways) == dict.fromkeys(ways, ANSWER)


def test_traffic_that_never_stops_does_not_hold_up_an_answer(results):
    say = "show((await ask('/say?text=Well, maybe…')).text);"
    ways = {
        "plain": say,
        "new-poll": f"{say} setInterval(() => get('/news?new'), 100)",
        "heartbeat": f"{say} setInterval(() => fetch('/heartbeat', {{ method: 'POST' }}), 100)",
        "beacon": f"{say} setInterval(() => navigator.sendBeacon('/track', question), 100)",
        "long-poll": f"{say} for (;;) await get('/held')",
    }
    always = "setInterval(() => get('/say?text=0'), 150)"
    assert results(ways, always) == dict.fromkeys(ways, "Well, maybe…")


def test_what_never_becomes_an_answer_is_an_error(results):
    ways = {
        "stays": "show('Thinking…'); ask('/start')",
        "dots": "let count = 0; setInterval(() => show('Typing' + '.'.repeat(count++ % 4)), 600)",
        "counter": "let count = 0; setInterval(() => show(`Working (${count++}s)`), 600)",
        "unknown": "show('Hold your horses…'); ask('/start')",
        "visitor": "show(question)",
        "broken": "const { id, text } = await ask('/start'); show(text); await sleep(200);"
        "fetch('/job/broken?id=' + id)",
    }
    found = results(ways, timeout=3)
    assert all("still showed a placeholder" in found[name] for name in ("stays", "dots", "counter")), found
    assert "still waiting for the answer" in found["unknown"]
    assert "matches none of the visitor's" in found["visitor"]
    assert "HTTP 500" in found["broken"]


DROP, CLOSE = "drop", "close"
WHOLE = {"text": ANSWER}
# What the server does after each question: a frame, a pause, or the end of the connection.
FRAMES = {
    "silence": [PAUSE, WHOLE],
    "status": [{"type": "status", "text": "Beep beep"}, PAUSE, WHOLE],
    "typing": [{"text": FIRST}, {"type": "typing"}, {"type": "ping"}, PAUSE, WHOLE],
    "heartbeats": [WHOLE, {"type": "typing", "value": False}, *[0.1, {"type": "ping"}] * 90],
    "fresh-closes": [WHOLE, CLOSE],
    "closes": [{"text": "Returns are"}, CLOSE],
    "fails": [{"type": "error", "text": "Sorry."}],
    "drops": [{"text": "Returns are"}, DROP],
    "fresh-drops": [{"text": "Returns are"}, DROP],
}


class Socket(socketserver.StreamRequestHandler):
    def handle(self):
        lines = list(iter(lambda: self.rfile.readline().strip(), b""))
        [key] = [line.split()[1] for line in lines if line.lower().startswith(b"sec-websocket-key")]
        accept = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
        self.wfile.write(
            b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %s\r\n\r\n" % accept
        )
        with contextlib.suppress(ConnectionError, KeyError, IndexError):
            length, mask = self.rfile.read(2)[1] & 127, self.rfile.read(4)
            question = bytes(byte ^ mask[at % 4] for at, byte in enumerate(self.rfile.read(length)))
            for action in FRAMES[question.decode("latin-1")]:
                if action == DROP:
                    return
                if action == CLOSE:
                    self.wfile.write(b"\x88\x02\x03\xe8")
                elif isinstance(action, float):
                    time.sleep(action)
                else:
                    text = json.dumps(action).encode()
                    self.wfile.write(bytes([0x81, len(text)]) + text)
            self.rfile.read(1)


@pytest.fixture
def socket_url():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socket) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"ws://127.0.0.1:{server.server_address[1]}/"
        server.shutdown()


def test_a_turn_over_a_websocket_ends_with_the_whole_answer_or_an_error(results, socket_url):
    setup = f"""const connect = () => new Promise(done => {{
        const socket = new WebSocket("{socket_url}");
        socket.onopen = () => done(socket);
        socket.onmessage = ({{ data }}) => JSON.parse(data).text && show(JSON.parse(data).text);
    }}), opened = connect()"""
    ways = {
        name: f"show('Beep boop'); (await {'connect()' if 'fresh' in name else 'opened'}).send(question)"
        for name in FRAMES
    }
    closed = "The page's request to the bot broke off (its WebSocket closed)."
    assert results(ways, setup) == dict.fromkeys(ways, ANSWER) | dict.fromkeys(
        ("closes", "drops", "fresh-drops"), closed
    ) | {"fails": "The bot told the page that it had failed."}
