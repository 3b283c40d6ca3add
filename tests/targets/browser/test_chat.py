"""Reading the whole answer from pages of many kinds, and nothing but the answer."""

import time

import pytest
from support.pages import PAGE, SELECTORS, hang_up, html, parrot
from support.servers import Response

from evaluator.core.errors import TargetError

pytestmark = pytest.mark.browser

# Shows its indicator only until the first word.
STREAMING = """<!doctype html><i id="busy" hidden>…</i><form><input></form><script>
  document.forms[0].onsubmit = async event => {
    event.preventDefault();
    busy.hidden = false;
    const bubble = document.body.appendChild(document.createElement("p"));
    bubble.className = "bot";
    const response = await fetch("/chat", { method: "POST", body: document.querySelector("input").value });
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      busy.hidden = true;
      bubble.append(text);
    }
  };
</script>"""


@pytest.mark.parametrize(("busy", "settle"), [("#busy", None), (None, "200ms")])
def test_a_stream_that_is_still_open_outlasts_any_pause(pages, busy, settle):
    def chunks():
        yield b"Slow "
        time.sleep(1)
        yield b"and steady."

    selectors = SELECTORS | {"busy": busy}
    target = pages.target(lambda request: Response(chunks=chunks()), selectors, page=STREAMING, settle=settle)
    [reply] = pages.replies(target, "Go on")
    assert reply.text == "Slow and steady."
    assert 0 < reply.first_text < reply.latency


def test_a_pause_between_bubbles_does_not_end_the_turn(pages):
    def respond(request):
        return [[0, "One moment."], [700, f"Desk {request.message}."]]

    found = pages.each(
        {
            "indicator": (pages.target(respond), "12", "13"),
            "none": (pages.target(respond, SELECTORS | {"busy": None}, settle="1500ms"), "12", "13"),
        }
    )
    assert found == {name: ["One moment.\n\nDesk 12.", "One moment.\n\nDesk 13."] for name in found}


def test_without_a_working_indicator_a_pause_of_three_seconds_does_not_end_the_turn(pages):
    def respond(request):
        return [[0, "…"], [300, "First."], [3000, "Last."]]

    found = pages.each(
        {busy: (pages.target(respond, SELECTORS | {"busy": busy}), "Hi") for busy in (None, ".misspelt")}
    )
    assert found == {busy: ["First.\n\nLast."] for busy in found}


WAYS_TO_SHOW = {
    "one box": "document.querySelector('.bot').textContent = text",
    "newest first": "document.body.insertAdjacentHTML('afterbegin', `<p class=bot>${text}</p>`)",
    "only the latest": "document.querySelector('.bot').outerHTML = `<p class=bot>${text}</p>`",
    "redrawn": "add(text); document.querySelectorAll('.bot').forEach(p => p.replaceWith(p.cloneNode(true)))",
    "the visitor's too": "add(document.querySelector('input').value); add(text)",
    "shadow root": "add(''); document.body.lastChild.attachShadow({mode: 'closed'}).innerHTML = "
    "text + '<style>b{}'",
}


def test_only_the_new_message_is_the_answer(pages):
    def showing(code):
        return pages.target(
            parrot, page=f"{PAGE}<script>const add = say; say = text => {{ {code} }}</script>"
        )

    found = pages.each({name: (showing(code), "one", "two") for name, code in WAYS_TO_SHOW.items()})
    assert found == {name: ["You said one.", "You said two."] for name in WAYS_TO_SHOW}


@pytest.mark.model
def test_links_and_late_sources_serve_the_checks_as_they_do_over_http(project, chat):
    late = """<script>const add = say; say = html => { add(html); setTimeout(() =>
        document.body.insertAdjacentHTML("beforeend", `<p class=source><a href="/returns">Returns</a>
        You can return a kettle within 14 days.</p><button>More?</button>`), 1000) }</script>"""
    answer = "You can return a kettle within 14 days <a href='/returns'>1</a>."
    chat(
        lambda request: [[0, answer]],
        SELECTORS | {"sources": ".source", "follow_ups": "button"},
        page=PAGE + late,
    )
    expect = {"contains_all": "/returns", "matches": "/returns$", "min_sources": 1, "min_follow_ups": 1}
    project.cases({"question": "How long?", "expect": expect | {"citations": True}})
    outcome = project.run()
    [turn] = outcome.case["turns"]
    assert outcome.code == 0, outcome.output
    assert turn["answer"] == "You can return a kettle within 14 days 1."
    assert turn["links"] == [turn["sources"][0]["url"]]
    assert turn["follow_ups"] == ["More?"]


def test_missing_sources_fail_with_a_hint_at_the_selector(project, chat):
    chat(parrot, SELECTORS | {"sources": ".absent"}, wait="1s")
    project.cases({"question": "Hi", "expect": {"min_sources": 1}})
    [check] = project.run().checks
    assert check["status"] == "failed"
    assert "Check `selectors.sources`" in check["reason"]


def test_a_malformed_selector_is_named(pages):
    with pytest.raises(TargetError, match=r"`div\[\[` is not a selector.*`selectors.busy`"):
        pages.replies(pages.target(parrot, SELECTORS | {"busy": "div[["}), "Hi")


def test_a_selector_that_matches_nothing_is_named_with_what_may_be_meant(pages):
    closed = "<style>form { opacity: 0; pointer-events: none }</style><button id=go>Chat</button>"
    parts = {
        "input": (PAGE, "input"),
        "message": (PAGE, ".bot"),
        "send": (PAGE.replace("<input>", "<input><button id=go>Send</button>"), "#go"),
        "launcher": (PAGE + closed, "#go"),
    }
    found = pages.each(
        {
            part: (pages.target(parrot, SELECTORS | {part: ".absent"}, page=page, timeout=4, wait="1s"), "Hi")
            for part, (page, _) in parts.items()
        }
    )
    for part, (_, likely) in parts.items():
        assert f"Check `selectors.{part}`. Likely candidates: `{likely}`" in found[part]


HOST = """<!doctype html>%s
<button id="open"
  onclick="document.body.insertAdjacentHTML('beforeend', '<iframe id=w src=/widget></iframe>')">Chat</button>
<div id="veil" style="position: fixed; inset: 0; background: white">
<button onclick="veil.remove()">Accept</button></div>"""


@pytest.mark.parametrize(("other", "frame"), [("", None), ("<input placeholder=Search>", "#w")])
def test_a_chat_in_a_frame_behind_a_launcher_and_a_cookie_banner(pages, other, frame):
    selectors = SELECTORS | {"launcher": "#open", "cookie_banner": "#veil button", "frame": frame}
    target = pages.target(parrot, selectors, routes={"/": lambda request: html(HOST % other)})
    assert pages.answers(target, "Hi") == ["You said Hi."]


def scripted(code):
    """A page whose submit handler is this code."""
    return f"""{PAGE}<script>
      const post = path => fetch(path, {{ method: "POST", body: document.querySelector("input").value }});
      const sleep = time => new Promise(done => setTimeout(done, time));
      document.forms[0].onsubmit = async event => {{ event.preventDefault(); {code} }}</script>"""


def test_an_indicator_that_only_means_typing_does_not_end_a_pushed_answer(pages):
    code = "await post('/chat'); await sleep(800); say('Wait.'); await sleep(800); busy.hidden = false;"
    page = scripted(f"{code} await sleep(300); busy.hidden = true; say('Done.')")
    assert pages.answers(pages.target(agree, page=page), "Hi") == ["Wait.\n\nDone."]


def agree(request):
    return [[0, "Yes."]]


def test_a_greeting_that_comes_before_the_reply_is_not_part_of_it(pages):
    def slowly(request):
        time.sleep(1.5)
        return "Yes."

    page = scripted("sleep(200).then(() => say('Hello!')); await post('/chat'); say('Yes.')")
    assert pages.answers(pages.target(slowly, page=page), "Hi") == ["Yes."]


def test_a_failure_behind_the_page_is_an_error(pages):
    routes = {
        "/broken": lambda request: html("<p class=bot>Sorry.", 500),
        "/denied": lambda request: html("", 401),
        "/analytics": lambda request: {},
        "/lost": hang_up,
    }
    toast = """busy.hidden = false; say('Half'); document.forms[0].outerHTML += '<u>Oops</u>';
        await sleep(2000); document.querySelector('u').remove(); busy.hidden = true"""
    failures = {
        "a job's result": (
            scripted("await post('/chat'); await fetch('/broken?job=7'); say('Sorry.')"),
            "HTTP 500",
        ),
        "no login": (scripted("post('/chat'); await post('/denied'); say('Sorry.')"), "HTTP 401"),
        "a form": ("<form method=post action=/broken><input name=q></form>", "HTTP 500"),
        "a toast that vanishes": (scripted(toast), "The page shows an error: Oops"),
        "working analytics": (PAGE.replace('"/chat"', '"/broken"'), "HTTP 500"),
        "a dropped connection": (
            PAGE.replace('"/chat"', '"/lost"').replace('"/analytics"', '"/lost"'),
            "broke off",
        ),
    }
    selectors = SELECTORS | {"error": "u"}
    found = pages.each(
        {
            name: (pages.target(agree, selectors, page=page, routes=routes), "Hi there")
            for name, (page, _) in failures.items()
        }
    )
    for name, (_, words) in failures.items():
        assert words in found[name], name


def test_a_button_that_waits_for_a_key_gets_one(pages):
    page = PAGE.replace("<input>", "<input onkeyup='go.disabled = false'><button id=go disabled>Go</button>")
    assert pages.answers(pages.target(parrot, SELECTORS | {"send": "#go"}, page=page), "Hi") == [
        "You said Hi."
    ]
