"""`import`, as a user runs it. Each tool's records are written here after its documentation and its SDK."""

import csv
import io
import json
import re

import pytest
import yaml
from support.project import ROOT

from evaluator.text.personal_data import personal_details

FIRST, SECOND = "How long can I return a kettle?", "And who pays for that?"


def user(text):
    return {"role": "user", "content": text}


BOT = {"role": "assistant", "content": "You have 30 days."}
TALK = [{"role": "system", "content": "Be kind."}, user(FIRST), BOT, user(SECOND)]


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(*records):
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0])
    writer.writeheader()
    writer.writerows({key: json.dumps(value) for key, value in record.items()} for record in records)
    return text.getvalue()


def span(trace, time, attributes, **more):
    typed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    return {"traceId": trace, "spanId": "1", "startTimeUnixNano": str(time), "attributes": typed} | more


def otlp(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def parts(text):
    return json.dumps([{"role": "user", "parts": [{"type": "text", "content": text}]}])


def run(name, time, inputs, **more):
    """Its `session_id` is LangSmith's project."""
    own = {"id": name, "trace_id": name, "run_type": "chain", "start_time": time, "session_id": "project"}
    return own | {"inputs": inputs, "extra": {"metadata": {"thread_id": "t"}}} | more


TRACES = [
    {
        "id": "b",
        "timestamp": "2026-01-02",
        "sessionId": "s",
        "input": {"args": ["sess-42", SECOND], "kwargs": {}},
        "user-feedback": [0],
    },
    {"id": "a", "timestamp": "2026-01-01", "sessionId": "s", "input": FIRST, "user-feedback": None},
]
STEP = {"trace_id": "a", "session_id": "s", "start_time": "2026-01-01 10:00:00", "parent_observation_id": ""}
HUMAN = {"lc": 1, "type": "constructor", "id": ["langchain", "HumanMessage"], "kwargs": {"content": SECOND}}
SESSION = {"gen_ai.conversation.id": "c"}
THUMB = {"gen_ai.evaluation.name": "user_feedback", "gen_ai.evaluation.score.label": "thumbs_down"}
NUMBERED = "llm.input_messages.0.message."
TOOL_RESULT = {"role": "user", "content": [{"type": "tool_result", "content": "Found it"}]}
# In each, one user asks both questions, and dislikes an answer.
LOGS = {
    "messages.jsonl": jsonl({"messages": [*TALK, BOT], "feedback": "thumbs_down"}),
    "lists.jsonl": jsonl(
        [user(FIRST), TOOL_RESULT, user([{"type": "text", "text": SECOND}]), BOT | {"liked": False}]
    ),
    "indented.json": json.dumps(
        {"conversations": [{"messages": TALK, "metadata": {"rating": -1}}]}, indent=2
    ),
    "growing.jsonl": jsonl(
        {"session_id": 1, "messages": TALK[:2]}, {"session_id": 1, "messages": TALK, "stars": 2}
    ),
    "rows.jsonl": jsonl(*({"chat_id": 4} | message for message in (*TALK, BOT | {"thumbs_down": True}))),
    "transcript.csv": f"Chat ID,Sender,Message,Vote\n1,User,{FIRST},\n1,Bot,No.,down\n1,User,{SECOND},\n",
    "roles.csv": f"thread_id,role,content,liked\n1,user,{FIRST},\n1,assistant,No.,no\n1,user,{SECOND},\n",
    "two-texts.csv": f"chat_id,text,question,liked\n1,No.,{FIRST},no\n1,No.,{SECOND},\n",
    "named.csv": "chat_id,time,speaker,text,liked\n"
    f"1,9:57,Ava,Hi!,\n1,9:58,user,{FIRST},\n1,9:59,Ava,No.,no\n1,10:01,user,{SECOND},\n",
    "is-bot.csv": f"chat_id,is_bot,utterance,liked\n1,0,{FIRST},\n1,1,No.,no\n1,0,{SECOND},\n",
    "totals.csv": f"chat_id,message,level,rating\n1,{FIRST},easy,5\n1,{SECOND},hard,1\n,Total,,6\n",
    "application.jsonl": jsonl(
        *(
            {"level": "info", "chat_id": 1, "message": "asked", "question": own, "liked": 0}
            for own in (FIRST, SECOND)
        )
    ),
    "authors.jsonl": jsonl(
        {
            "transcript": [
                {"type": "text", "author": author, "text": text}
                for author, text in (("user", FIRST), ("bot", "No."), ("user", SECOND))
            ],
            "liked": False,
        }
    ),
    "newest-first.jsonl": jsonl(
        {"chat_id": 1, "ts": 12, "author": "customer", "text": SECOND},
        {"chat_id": 1, "ts": 10, "author": "agent", "text": "No.", "liked": False},
        {"chat_id": 1, "ts": 9, "author": "customer", "text": FIRST},
    ),
    "openinference.jsonl": jsonl(
        *(
            otlp(span(text, time, SESSION | THUMB | {f"{NUMBERED}role": "user", f"{NUMBERED}content": text}))
            for time, text in enumerate((FIRST, SECOND))
        )
    ),
    "sheet.csv": f"Export\nConversation ID;Question;Answer;Rating\n7;{FIRST};No;5\n7;{SECOND};No;1\n",
    "langfuse.json": json.dumps(TRACES),
    "langfuse.csv": table(*TRACES),
    "langfuse-api.json": json.dumps({"data": TRACES, "meta": {"page": 1}}),
    "langfuse-storage.jsonl": jsonl(
        STEP
        | {"type": "GENERATION", "parent_observation_id": "1", "input": json.dumps([user("Context: …")])},
        STEP | {"type": "SPAN", "input": json.dumps({"question": FIRST})},
        STEP | {"type": "TOOL", "trace_id": "c", "parent_observation_id": "2", "input": "kettle"},
        STEP | {"type": "GENERATION", "trace_id": "b", "start_time": "2026-01-02", "input": json.dumps(TALK)},
        {"trace_id": "b", "name": "thumbs", "value": 0, "data_type": "BOOLEAN", "timestamp": "2026-01-03"},
    ),
    "langsmith.jsonl": jsonl(
        run("a", "1", {"question": FIRST}),
        run("x", "1", {"messages": [[user("Context: …")]]}, trace_id="a", parent_run_id="a", run_type="llm"),
        run("b", "2", {"messages": [[HUMAN]]}, feedback_stats={"user_score": {"n": 1, "avg": 0.0}}),
    ),
    "otlp.jsonl": jsonl(
        otlp(span("b", 2, SESSION | {"gen_ai.input.messages": parts(SECOND)}), span("b", 3, THUMB)),
        otlp(
            span("a", 1, {"http.route": "/"}), span("a", 1, SESSION | {"gen_ai.input.messages": parts(FIRST)})
        ),
    ),
    "older-spans.json": json.dumps(
        {
            "context": {"trace_id": "0x1"},
            "attributes": {"gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": FIRST},
            "events": [
                {"name": "gen_ai.user.message", "attributes": {"content": SECOND}},
                {"attributes": THUMB},
            ],
        },
        indent=4,
    ),
}


def imported(project, *files, into="cases.yml", flags=()):
    outcome = project.cli("import", *files, "-o", into, *flags)
    assert outcome.code == 0, outcome.output
    outcome.added = (
        yaml.safe_load((project.folder / into).read_bytes())["cases"] if into == "cases.yml" else None
    )
    return outcome


def of_questions(project, *questions, flags=()):
    records = (own if isinstance(own, dict) else {"question": own} for own in questions)
    project.write("log.jsonl", jsonl(*records))
    return imported(project, "log.jsonl", flags=flags)


@pytest.mark.parametrize("name", LOGS)
def test_each_kind_of_log_gives_the_same_case(project, name):
    project.write(name, LOGS[name])
    outcome = imported(project, name)
    [case] = outcome.added
    assert case.pop("id").startswith("how-long-can-i-return-a-")
    turns = [{"question": FIRST}, {"question": SECOND}]
    assert case == {"turns": turns, "same_facts": True, "tags": ["disliked"], "x-disliked": 1, "x-asked": 1}
    assert "Left out" not in outcome.output


@pytest.mark.parametrize("into", ["cases.yml", "cases.jsonl", "cases.csv", "cases.xlsx"])
def test_the_cases_run_and_a_second_import_adds_only_new_ones(project, echo, into):
    odd = ['=1+1 "quoted": #no\nline \u2028 🙂 \x85 ü', "no", "{{x}} - [y]"]
    golden = {"input": "30 days?", "must_contain": "30 days", "expected_tools": []}
    project.write("log.jsonl", jsonl({"messages": TALK, "vote": "down"}, golden, *odd))
    imported(project, "log.jsonl", into=into)
    before = (project.folder / into).read_bytes()
    assert "Added 0 cases" in imported(project, "log.jsonl", into=into).output
    assert (project.folder / into).read_bytes() == before
    project.write("more.txt", "Is tea free?\n30 DAYS\n")
    assert "Added 1 case " in imported(project, "log.jsonl", "more.txt", into=into).output
    project.spec(echo.url, suite={"fixtures": into})
    counts = project.run().summary["counts"]
    assert (counts["passed"], counts["learning"]) == (1, 5)
    assert {request.message for request in echo.requests} == {FIRST, SECOND, "30 days?", "Is tea free?", *odd}


def test_a_second_import_keeps_edits_comments_and_deletions(project):
    of_questions(project, "Is tea free?", "Is milk free?", "Is sugar free?")
    path = project.folder / "cases.yml"
    head, tea, _, sugar = re.split(r"(?=  - id)", path.read_text())
    edited = head + "  # Ours\n" + tea.replace("Is tea free?", "What is tea?") + sugar + "  - Who are you?"
    path.write_bytes(edited.replace("\n", "\r\n").encode())
    asked = ("Is tea free?", "is milk free", "Is suggar free?", "who are you", "Is cake free?")
    assert [case["question"] for case in of_questions(project, *asked).added[3:]] == ["Is cake free?"]
    assert path.read_bytes().startswith(edited.replace("\n", "\r\n").encode())


def test_the_stored_list_of_imported_cases_still_counts(project):
    project.write("cases.yml", "cases:\n- Who are you?\n")
    project.write(".cases.yml.imported", (ROOT / "tests/stored/imported-1/.cases.yml.imported").read_bytes())
    assert of_questions(project, "Is tea free?").added == ["Who are you?"]


def test_a_file_that_cannot_be_added_to_is_left_alone(project):
    text = "cases: [Who are you?]\n"
    project.write("cases.yml", text)
    project.write("log.txt", "Is tea free?")
    outcome = project.cli("import", "log.txt", "-o", "cases.yml")
    assert (outcome.code, (project.folder / "cases.yml").read_text()) == (2, text)


def test_near_copies_are_counted_as_one_and_other_questions_are_not(project):
    copies = ["What's the return period?"] * 2 + [
        "Hi, what is the return period please",
        "WHAT IS THE RETRUN PERIOD",
    ]
    orders = ["Where is order 10421?", "where is order #77310"]
    apart = [
        "Ship to Ireland?",
        "Ship to Iceland?",
        "Can I pay 1000 euros?",
        "Can I pay 5000 euros?",
        "Is 2 kg fine?",
    ]
    apart += [
        "Is 20 kg fine?",
        "From Rome to Bonn?",
        "From Bonn to Rome?",
        "Can I pay?",
        "Can I not pay?",
        "送料は？",
        "返品は？",
    ]
    apart += ["かぎは？", "かきは？"]
    counts = {
        case["question"]: case["x-asked"] for case in of_questions(project, *apart, *copies, *orders).added
    }
    assert [*counts.items()] == [(copies[0], 4), (orders[0], 2), *((question, 1) for question in apart)]


def test_a_limit_keeps_the_frequent_the_disliked_and_each_topic(project):
    things = ("kettle", "mug", "teapot", "spoon", "strainer", "tray", "caddy", "timer")
    returns = [f"Can I return my {thing} for a refund?" for thing in things for _ in range(3)]
    others = ["What does shipping cost?"] * 9 + ["When do you open?", "How do I reset my password?"]
    votes = [{"question": "Is matcha vegan?", "rating": 1}, {"question": "When do you open?", "rating": 5}]
    chosen = [
        case["question"]
        for case in of_questions(project, *returns, *others, *votes, flags=["--limit", 5]).added
    ]
    assert chosen[:2] == ["Is matcha vegan?", "What does shipping cost?"]
    assert sum("return" in question for question in chosen) == 1
    assert len(of_questions(project, *returns, *others, *votes, flags=["--limit", 5]).added) == 5


def test_personal_details_become_made_up_ones_of_the_same_form(project):
    key = "sk-" + "a1B2c3D4" * 4
    said = "I am jo@mail.test, phone +49 30 9182736, card 4539 1488 0343 6467"
    said += f", IBAN DE89 3704 0044 0532 0130 00, {key}"
    again = "Again: JO@mail.test or sam@mail.test, card 4539148803436467, call 030-9182736."
    outcome = of_questions(project, {"messages": [user(said), user(again)]})
    first, second = (turn["question"] for turn in outcome.added[0]["turns"])
    assert [own.kind for own in personal_details(first)] == [own.kind for own in personal_details(said)]
    written = "".join(path.read_text() for path in project.folder.glob("*cases.yml*")) + outcome.output
    assert not re.search(r"mail\W?test|9182736|0343|0532|a1B2", written, re.IGNORECASE)
    mine, other = re.findall(r"\w+@example.com", second)
    assert mine in first and other not in first
    assert re.search(r"card ([\d ]{19})", first)[1].replace(" ", "") in second
    assert re.search(r"\+49 30 (\d{7})", first)[1] in second
    assert "Names, postal addresses" in outcome.output


@pytest.mark.parametrize(
    "golden",
    [
        {"expected_output": "You are kim@web.test."},
        {"expected_output": ["Fine.", "Call +49 171 2345678."]},
        {"expected_output": "Fine.", "context": ["Kim pays with 4539 1488 0343 6467."]},
        {"expected_tools": [{"name": "mail", "input_parameters": {"to": "kim@web.test"}}]},
        {"expected_tools": [{"name": "pay", "input_parameters": {"card": 4539148803436467}}]},
        {"not_contains": "kim@web.test"},
        {
            "scenario": "kim@web.test wants a refund",
            "expected_outcome": "Paid",
            "user_description": "+49 171 2345678",
        },
        {"input": "Where is order 4539148803436467?"},
        {"input": "Call +49 (0) 171 - 2345678 or 0171 - 2345678"},
        {"input": "https://shop.test/reset?email=kimberly%40web.test"},
        {"input": "kimberly @ web.de or kimberly@gmail,com"},
        {"input": "Card 4539 1488 0343 6468, or card 4539148803436468"},
        {"input": "kim @ mail.com, kimberly.b@shop. com, kimberly.b @ shop.test"},
        {"input": "Schickt die Rechnung an 0171 2345678. My number is 4152345678."},
        {"input": "kimberly@gmail .com, kimberly@gmail or kimberly at gmail dot com"},
        {"input": "Write to kimberly at gmail dot com"},
        {"input": "Amex 3782 820343 10006"},
        {"input": "IBAN DE89 3704 0044 0343 0130 01"},
    ],
)
def test_no_personal_detail_reaches_the_cases_or_the_console(project, golden):
    outcome = of_questions(project, {"input": "Who am I?"} | golden)
    written = "".join(path.read_text() for path in project.folder.glob("*cases.yml*")) + outcome.output
    assert len(outcome.added) == 1
    assert not re.search(r"kim ?@|kimberly|2345678|0343", written)


def test_an_expectation_with_a_strangers_detail_is_listed_and_not_made_up(project):
    golden = {"input": "Hotline?", "expected_output": "Call 030 1234567 or write to ann@shop.test."}
    outcome = of_questions(project, golden)
    [case] = outcome.added
    assert (case["same_facts"], case["x-not-translated"]) == (True, ["reference: held an e-mail address"])
    assert re.search(r":1: `reference`: holds an e-mail address \(a…@shop.test\).*--keep", outcome.output)
    (project.folder / "cases.yml").unlink()
    [case] = of_questions(project, golden, flags=("--keep", "+49 30 1234567", "--keep", "@shop.test")).added
    assert case["reference"] == golden["expected_output"]


def test_dates_times_and_prices_are_no_mistyped_details(project):
    asked = "From 01 - 05 May, 0900 - 1700, or 09:00 - 12:00: 2 @ 4.90, order 1000-2000-3000-4000?"
    asked += " I saw the jacket @ shop.de. Meet tomorrow @ 10am,or later? My cart shows item 40123456789012."
    asked += " Paid by card, order 20261231000123, invoice 0012345 - 2026, shipment DE1234567890123456."
    assert of_questions(project, asked).added[0]["question"] == asked


def test_keep_takes_a_list_and_refuses_what_is_no_detail(project):
    asked = "Is it ann@shop.test or bob@shop.test?"
    assert (
        of_questions(project, asked, flags=("--keep", "ann@shop.test,bob@shop.test")).added[0]["question"]
        == asked
    )
    refusal = project.cli("import", "log.jsonl", "-o", "other.yml", "--keep", "Ann")
    assert (refusal.code, "`Ann` is no address" in refusal.output) == (2, True)


def test_what_holds_no_question_is_named_and_error_codes_stay_apart(project):
    outcome = of_questions(
        project,
        "What does error 40001 mean?",
        "What does error 50003 mean?",
        {"level": "info", "message": "Server started"},
        otlp(span("a", 1, {"gen_ai.request.model": "m"})),
    )
    assert len(outcome.added) == 2
    assert re.search(r":3: holds no message(.*\n)*.*:4: has a trace without", outcome.output)


def test_a_logged_answer_never_becomes_a_reference(project):
    copied = {"question": "B?", "answer": "Never.", "expected_output": "Never.", "thumbs": "down"}
    mended = {
        "question": "I am jo@mail.test",
        "output": "No",
        "expected_output": "Hi jo@mail.test, ask help@shop.test",
    }
    cases = of_questions(project, {"question": "A?", "answer": "Never.", "rating": 0}, copied, mended).added
    [own] = [case for case in cases if "reference" in case]
    assert own["reference"] == f"Hi {own['question'].split()[-1]}, ask help@shop.test"


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        (
            "a.jsonl",
            b'{"question": "One?\n{"question": "A?"}\n\xff\n{"other": 1}\n7\n{"question": "B?"}',
            (1, 3, 4, 5),
        ),
        ("a.json", b'[\n  {"question": "A?"},\n  {"question": oops},\n  {"question": "B?"}\n]', (3,)),
        ("a.csv", b'question,rating\nA?,1\nOne, two,3,4\n"Three"?,1\nB?,1\n', (3, 4)),
    ],
)
def test_a_bad_line_is_named_and_the_rest_are_read(project, name, content, lines):
    project.write(name, content)
    outcome = imported(project, name)
    assert [case["question"] for case in outcome.added] == ["A?", "B?"]
    assert sorted(map(int, re.findall(rf"{name}:(\d+)", outcome.output))) == [*lines]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("none.jsonl -o a.yml", "is no file"),
        ("empty.jsonl -o a.yml", "holds no conversation"),
        ("empty.jsonl -o empty.jsonl", "is the output too"),
        ("empty.jsonl -o a.txt", "End it in .yml"),
    ],
)
def test_what_cannot_be_imported_is_refused(project, arguments, problem):
    project.write("empty.jsonl", "")
    outcome = project.cli("import", *arguments.split())
    assert outcome.code == 2 and problem in outcome.output


def test_promptfoos_assertions_are_translated_or_listed(project, echo):
    project.write(
        "promptfooconfig.yaml",
        """
        prompts: ["As a {{role}}, answer {{topic}}"]
        providers: [echo]
        defaultTest:
          assert: [{type: not-icontains, value: sorry}]
        tests:
          - description: Returns
            vars: {role: clerk, topic: "30 days, write to help@shop.test", days: 30}
            assert:
              - {type: contains, value: "{{days}} days"}
              - {type: contains-any, value: [write, call]}
              - {type: javascript, value: output.length > 5}
              - {type: regex, value: '\\d+'}
              - {type: starts-with, value: "3"}
              - {type: latency, threshold: 9000}
              - {type: equals, value: "x", transform: output.trim()}
          - file://more.csv
        """,
    )
    project.write(
        "more.csv", 'question,__expected1,__expected2\n"a, b","contains-all: a,b",python: True\nHi,Ho,\n'
    )
    outcome = imported(project, "promptfooconfig.yaml")
    listed = re.findall(r"Not translated: \S+:(\d+): `([\w-]+)`", outcome.output)
    assert listed == [("11", "javascript"), ("13", "starts-with"), ("15", "equals"), ("2", "python")]
    assert outcome.added[0]["expect"] == {
        "not_contains": ["sorry"],
        "contains_all": ["30 days", ["write", "call"]],
        "matches": r"\d+",
        "max_latency": "9000ms",
    }
    assert "help@shop.test" in outcome.added[0]["question"]
    project.spec(echo.url)
    assert project.run().statuses == ["passed", "passed", "failed"]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["json", "jsonl", "csv"])
def test_goldens_as_deepeval_saves_them(project, kind):
    from deepeval.dataset import EvaluationDataset, Golden
    from deepeval.test_case import ToolCall

    tools = {
        "expected_tools": [ToolCall(name="find", input_parameters={"n": 1})],
        "tools_called": [ToolCall(name="old")],
    }
    goldens = [
        Golden(input=FIRST, expected_output="30 days", actual_output="Old", **tools),
        Golden(input=SECOND),
    ]
    EvaluationDataset(goldens=goldens).save_as(kind, str(project.folder), file_name="goldens")
    first, second = imported(project, f"goldens.{kind}").added
    assert first["reference"] == "30 days"
    assert first["expect"] == {"tools_called": ["find"], "tool_arguments": {"find": [{"n": 1}]}}
    assert second["same_facts"]
