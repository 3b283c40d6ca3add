"""A Python function as the target."""

import sys

import pytest


@pytest.fixture
def bot(project, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def write(code, python="bots/bot.py:answer", run=None, **target):
        project.write("bots/bot.py", code)
        suites = [{"name": "main", "fixtures": "cases.yml"}]
        project.write(
            "chatbot-eval.yml", {"target": {"python": python} | target, "suites": suites, "run": run or {}}
        )

    return write


@pytest.mark.parametrize(
    ("code", "streams"),
    [
        ("def answer(q): return q + '!'", False),
        ("async def answer(q): return q + '!'", False),
        ("def answer(q): return {'text': q + '!'}", False),
        ("import types\ndef answer(q): return types.SimpleNamespace(text=q + '!')", False),
        ("def answer(q): yield from (q, '!')", True),
        ("async def answer(q):\n    yield q\n    yield {'text': '!'}", True),
    ],
)
def test_any_kind_of_function(project, bot, code, streams):
    bot(code)
    project.cases("Hi")
    [turn] = project.run().case["turns"]
    assert turn["answer"] == "Hi!"
    assert (turn["first_text_ms"] is not None) == streams


def test_it_gets_what_it_names_and_may_return_more_than_text(project, bot):
    project.write("bots/shop_words.py", "GREETING = 'Hello'")
    bot(
        """
        from shop_words import GREETING

        def answer(message, history, role, tone="plain"):
            calls = [{"name": "look", "arguments": {"for": message}}]
            return {"said": f"{GREETING} {role} {tone} {len(history)}", "sources": ["a.md"], "tools": calls}
        """,
        reply={"text": "$.said"},
    )
    checks = {"equals": "Hello buyer dry 2", "min_sources": 1, "tool_arguments": {"look": {"for": "Two"}}}
    project.cases(
        {
            "role": "buyer",
            "tone": "dry",
            "turns": [{"question": "One"}, {"question": "Two", "expect": checks}],
        },
        {"role": "seller", "question": "One", "expect": {"equals": "Hello seller plain 0"}},
    )
    assert project.run().statuses == ["passed"] * 2


def test_blocking_functions_run_at_once(project, bot):
    bot("import threading\nmet = threading.Barrier(8, timeout=15)\ndef answer(q): return str(met.wait())")
    project.cases(*map(str, range(16)))
    assert project.run().code == 0


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return {}[q]", "raised KeyError: 'bad'"),
        ("raise SystemExit(0)", "SystemExit"),
        ("return None", "gave no answer. Return text"),
        ("return {'answer': q}", "Set `reply.text` to `$.answer`?"),
        pytest.param("import time; time.sleep(60)", "No complete answer within", marks=pytest.mark.slow),
        ("import itertools; return itertools.repeat('and ' * 100_000)", "larger than"),
    ],
)
def test_its_faults_are_errors_of_one_case(project, bot, body, words):
    timeout = "1s" if "within" in words else "20s"
    bot(f"def answer(q):\n    if q == 'good': return q\n    {body}", run={"timeout": timeout, "retries": 0})
    project.cases("bad", "good")
    outcome = project.run()
    assert outcome.code == 3
    assert outcome.statuses == ["errored", "passed"]
    assert words in outcome.output


@pytest.mark.parametrize(
    ("code", "python", "words"),
    [
        ("", "bots/bot.py", "Write it like bot.py:answer"),
        ("", "bot.py:answer", "there is no file `bot.py`"),
        ("def answer(q): ...", "bots/bot.py:anser", "Did you mean `answer`?"),
        ("def answer(): ...", "bots/bot.py:answer", "takes no question"),
        ("def answer(q, role): ...", "bots/bot.py:answer", "{{role}}"),
        ("import not_installed", "bots/bot.py:answer", "Install what it imports"),
        ("", "not_installed.bot:answer", "could not be loaded"),
    ],
)
def test_one_that_cannot_be_called_is_refused(project, bot, code, python, words):
    bot(code, python)
    project.cases("Hi")
    assert words in project.refusal()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        pytest.param("RELEASE.wait(60); return q", "No complete answer within 1s", marks=pytest.mark.slow),
        ("raise SystemExit(0)", "SystemExit"),
        ("raise asyncio.CancelledError", "CancelledError"),
    ],
)
def test_an_async_function_that_blocks_or_quits_is_an_error(project, bot, body, words):
    code = f"import asyncio, threading\nRELEASE = threading.Event()\nasync def answer(q):\n    {body}"
    bot(code, run={"timeout": "1s", "retries": 0})
    project.cases("Hi")
    outcome = project.run()
    for name, module in [*sys.modules.items()]:
        if name.startswith("own_") and hasattr(module, "RELEASE"):
            module.RELEASE.set()
    assert outcome.code == 3
    assert words in outcome.case["fault"]["message"]
