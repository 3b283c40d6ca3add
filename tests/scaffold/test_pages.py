"""`init` with the address of a chat page, or with the EEA tests' settings."""

import json

import pytest
from support.pages import html
from support.scaffold import ANSWER, RANDOM, SPEC

from evaluator.scaffold.draft import DEFAULT_QUESTION

EEA_PAGE = """<!doctype html><div id=log></div><form>
<div class=textarea-wrapper><textarea id=box></textarea></div>
<div class=chat-right-actions><button aria-label=Send>Send</button></div></form>
<script>
  box.form.onsubmit = async event => {
    event.preventDefault();
    box.disabled = true;
    await new Promise(done => setTimeout(done, 150));
    const reply = await (await fetch("/ask", { method: "POST", body: box.value })).json();
    log.innerHTML += `<div class=comment><i class="circle assistant"></i>
      <div class=answer-tab><p class=answer-content>${reply.answer}</p></div></div>`;
    box.disabled = false;
  };
</script>"""


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    """`init` has no option for how long an answer must stay unchanged."""
    monkeypatch.setattr("evaluator.scaffold.pages.SETTLE_SECONDS", 0.3)
    monkeypatch.setattr("evaluator.targets.browser.answer.DEFAULT_SETTLE", 0.4)


@pytest.mark.browser
def test_a_chat_page_gives_a_browser_suite(project, init, example_bot):
    [suite] = init(f"{example_bot}/#/chat/{RANDOM}")["suites"]
    selectors = {"input": "#message", "send": "#send", "message": ".assistant"}
    assert suite["browser"] == {"url": example_bot + "/#/chat/${BOT_URL_KEY}", "selectors": selectors}

    lines = (project.folder / SPEC).read_text(encoding="utf-8").splitlines(keepends=True)
    offered = ("  # - name", "  #   ")
    project.write(SPEC, "".join(line.replace("# ", "", line.startswith(offered)) for line in lines))
    project.write("faq.csv", "question,must_contain\nHow long do I have to return a product?,30 days\n")
    project.cli("import", "faq.csv", "-o", "cases.yml")
    assert "faq (fixtures" in project.cli("validate").output


def test_a_chat_page_needs_the_extra(refusal, example_bot, no_extras):
    assert "chatbot-evaluator[browser]" in refusal(example_bot)


@pytest.mark.browser
def test_a_page_that_only_apologises_is_refused(refusal, serve):
    server = serve(lambda request: "Sorry, try later." if request.path == "/ask" else html(EEA_PAGE))
    assert "do not depend on the question" in refusal(server.url, code=3)


@pytest.mark.browser
def test_the_page_of_the_eea_settings_is_asked(project, init, serve):
    server = serve(lambda request: ANSWER if request.method == "POST" else html(EEA_PAGE))
    project.write("config.json", json.dumps({"chatbot_base_url": server.url, "chatbot_path": "/en/chat"}))
    [suite] = init("config.json")["suites"]
    assert suite["browser"]["url"] == f"${{CHATBOT_BASE_URL:-{server.url}}}${{CHATBOT_PATH:-/en/chat}}"
    assert f"It answered: {ANSWER}" in init.output
    assert [request.body.decode() for request in server.requests if request.body] == [DEFAULT_QUESTION]
