"""Reading the whole answer from pages of many kinds, and nothing but the answer."""

import time

import pytest
from support.pages import PAGE, SELECTORS, answers, faults, html, parrot
from support.servers import Response

from evaluator.targets.browser.answer import ElementText, new_messages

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
def test_a_stream_that_is_still_open_outlasts_any_pause(project, chat, busy, settle):
    def chunks():
        for text in (b"Slow ", b"and steady."):
            time.sleep(1)
            yield text

    chat(lambda request: Response(chunks=chunks()), SELECTORS | {"busy": busy}, page=STREAMING, settle=settle)
    project.cases("Go on")
    [turn] = project.run().case["turns"]
    assert turn["answer"] == "Slow and steady."
    assert 0 < turn["first_text_ms"] < turn["latency_ms"]


@pytest.mark.parametrize("busy", [None, ".misspelt"])
def test_without_a_working_indicator_a_pause_of_three_seconds_is_sat_out(project, chat, busy):
    chat(lambda request: [[0, "…"], [300, "First."], [3000, "Last."]], SELECTORS | {"busy": busy})
    project.cases("Hi")
    assert answers(project.run()) == ["First.\n\nLast."]


@pytest.mark.parametrize(
    "say",
    [
        "document.querySelector('.bot').textContent = text",
        "document.body.insertAdjacentHTML('afterbegin', `<p class=bot>${text}</p>`)",
        "document.querySelector('.bot').outerHTML = `<p class=bot>${text}</p>`",
        "add(text); document.querySelectorAll('.bot').forEach(one => one.replaceWith(one.cloneNode(true)))",
        "add(document.querySelector('input').value); add(text)",
        "add(''); document.body.lastChild.attachShadow({mode: 'closed'}).innerHTML = text + '<style>b{}'",
    ],
    ids=["one box", "newest first", "only the latest", "redrawn", "the visitor's too", "shadow root"],
)
def test_only_the_new_message_is_the_answer(project, chat, say):
    chat(parrot, page=f"{PAGE}<script>const add = say; say = text => {{ {say} }}</script>")
    project.cases({"turns": [{"question": "one"}, {"question": "two"}]})
    assert answers(project.run()) == ["You said one.", "You said two."]


@pytest.mark.parametrize(
    ("before", "now", "new"),
    [
        (["Same"], [("Same", None), ("Same", None)], ["Same"]),
        (["Hello"], [("One", None), ("Two", None)], ["One", "Two"]),
        (["We ship on Monday. 1 min"], [("We ship on Monday. 2 min", None), ("New", None)], ["New"]),
        (["Hi", "Old, 1 min"], [("Hi", "Hi"), ("Old, 2 min", "Old, 1 min")], []),
        (["Hi", ""], [("Hi", "Hi"), ("Filled", "")], ["Filled"]),
    ],
)
def test_which_messages_are_new(before, now, new):
    assert [one.text for one in new_messages(before, [ElementText(*one) for one in now])] == new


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
    assert (outcome.code, turn["answer"]) == (0, "You can return a kettle within 14 days 1."), outcome.output
    assert turn["links"] == [turn["sources"][0]["url"]] and turn["follow_ups"] == ["More?"]


def test_a_link_goes_where_it_stands_although_its_text_came_before():
    assert ElementText("14 days 1.", links=[["1", "/a", 1]]).markdown == "14 days [1](/a)."


def test_missing_sources_fail_with_a_hint_at_the_selector(project, chat):
    chat(parrot, SELECTORS | {"sources": ".absent"}, wait="1s")
    project.cases({"question": "Hi", "expect": {"min_sources": 1}})
    [check] = project.run().checks
    assert check["status"] == "failed" and "Check `selectors.sources`" in check["reason"]


def test_a_malformed_selector_is_named(project, chat):
    chat(parrot, SELECTORS | {"busy": "div[["})
    project.cases("Hi")
    assert faults(project.run()) == ["`div[[` is not a selector. Correct `selectors.busy`."]


HOST = """<!doctype html>%s
<button id="open"
  onclick="document.body.insertAdjacentHTML('beforeend', '<iframe id=w src=/widget></iframe>')">Chat</button>
<div id="veil" style="position: fixed; inset: 0; background: white">
<button onclick="veil.remove()">Accept</button></div>"""


@pytest.mark.parametrize(("other", "frame"), [("", None), ("<input placeholder=Search>", "#w")])
def test_a_chat_in_a_frame_behind_a_launcher_and_a_cookie_banner(project, chat, other, frame):
    selectors = SELECTORS | {"launcher": "#open", "cookie_banner": "#veil button", "frame": frame}
    chat(parrot, selectors, routes={"/": lambda request: html(HOST % other)})
    project.cases("Hi")
    assert answers(project.run()) == ["You said Hi."]


def scripted(code):
    """A page whose submit handler is this code."""
    return f"""{PAGE}<script>
      const post = path => fetch(path, {{ method: "POST", body: document.querySelector("input").value }});
      const sleep = time => new Promise(done => setTimeout(done, time));
      document.forms[0].onsubmit = async event => {{ event.preventDefault(); {code} }}</script>"""


def test_an_indicator_that_only_means_typing_does_not_end_a_pushed_answer(project, chat):
    code = "await post('/chat'); await sleep(800); say('Wait.'); await sleep(800); busy.hidden = false;"
    chat(agree, page=scripted(f"{code} await sleep(300); busy.hidden = true; say('Done.')"))
    project.cases("Hi")
    assert answers(project.run()) == ["Wait.\n\nDone."]


def agree(request):
    return [[0, "Yes."]]


def test_a_greeting_that_comes_before_the_reply_is_no_part_of_it(project, chat):
    def slowly(request):
        time.sleep(1.5)
        return "Yes."

    chat(slowly, page=scripted("sleep(200).then(() => say('Hello!')); await post('/chat'); say('Yes.')"))
    project.cases("Hi")
    assert answers(project.run()) == ["Yes."]


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (scripted("await post('/chat'); await fetch('/broken?job=7'); say('Sorry.')"), "HTTP 500"),
        (scripted("post('/chat'); await post('/denied'); say('Sorry.')"), "HTTP 401"),
        ("<form method=post action=/broken><input name=q></form>", "HTTP 500"),
        (
            scripted(
                "busy.hidden = false; say('Half'); document.forms[0].outerHTML += '<u>Oops</u>';"
                "await sleep(800); document.querySelector('u').remove(); busy.hidden = true"
            ),
            "The page shows an error: Oops",
        ),
    ],
    ids=["a job's result", "no login", "a form", "a toast that vanishes"],
)
def test_a_failure_behind_the_page_is_no_answer(project, chat, page, words):
    routes = {
        "/broken": lambda request: html("<p class=bot>Sorry.", 500),
        "/denied": lambda request: html("", 401),
    }
    chat(agree, SELECTORS | {"error": "u"}, page=page, routes=routes)
    project.cases("Hi there")
    [message] = faults(project.run())
    assert words in message


def test_a_button_that_waits_for_a_key_gets_one(project, chat):
    page = PAGE.replace("<input>", "<input onkeyup='go.disabled = false'><button id=go disabled>Go</button>")
    chat(parrot, SELECTORS | {"send": "#go"}, page=page)
    project.cases("Hi")
    assert answers(project.run()) == ["You said Hi."]
