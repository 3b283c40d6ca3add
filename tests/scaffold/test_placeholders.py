"""Which parts of a request become the question, the history and the session id."""

import pytest

from evaluator.scaffold.draft import Draft
from evaluator.scaffold.placeholders import HISTORY, MESSAGE, SESSION, mark_question, mark_sessions

URL = "https://shop.example/chat"
GRAPHQL = "query Ask($t: String) { ask(t: $t) }"


def user(text):
    return {"role": "user", "content": text}


@pytest.mark.parametrize(
    ("body", "template"),
    [
        ({"messages": [user("Hi"), user("Why?")]}, {"messages": [HISTORY, user(MESSAGE)]}),
        ({"question": "Why?", "history": [user("Hi")]}, {"question": MESSAGE, "history": HISTORY}),
        ({"input": "Why?", "prompt": "Why?", "q": "x"}, {"input": MESSAGE, "prompt": MESSAGE, "q": "x"}),
        ({"frage": "Why?", "laden": "Am Markt"}, {"frage": MESSAGE, "laden": "Am Markt"}),
        ({"query": GRAPHQL, "variables": {"t": "Why?"}}, {"query": GRAPHQL, "variables": {"t": MESSAGE}}),
        ({"q": "Why?", "history": [["Hi", "Hello"]]}, {"q": MESSAGE, "history": []}),
    ],
)
def test_the_question_and_the_history_are_marked(body, template):
    request, draft = {"url": URL, "body": body}, Draft()
    mark_question(request, None, draft)
    assert request["body"] == template
    assert draft.question == "Why?"


def test_the_question_option_chooses_among_fields():
    request = {"url": f"{URL}?frage=Why+not", "body": {"question": "A topic"}}
    mark_question(request, "Why not", Draft())
    assert request == {"url": f"{URL}?frage={MESSAGE}", "body": {"question": "A topic"}}


def test_a_session_id_is_marked_wherever_it_occurs():
    session = "a-long-session-id"
    body = {"conversation": {"id": session}, "ref": session, "messages": [{"sender": "user"}]}
    request = {"url": f"{URL}/threads/t17?a=1&a=2", "headers": {"X-Session-Id": "7"}, "body": body}
    assert mark_sessions(request) == ["conversation", "X-Session-Id", "the address"]
    assert request == {
        "url": f"{URL}/threads/{SESSION}?a=1&a=2",
        "headers": {"X-Session-Id": SESSION},
        "body": {"conversation": {"id": SESSION}, "ref": SESSION, "messages": [{"sender": "user"}]},
    }
