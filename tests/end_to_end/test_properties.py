"""What holds for any text: in templates, through any cut of a stream, in the log and in every report."""

import json
from itertools import pairwise
from xml.etree import ElementTree

import pypdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluator.analysis.summary import Baseline, analyse
from evaluator.core import templates
from evaluator.core.cases import ToolCall
from evaluator.core.secrets import Redactor
from evaluator.core.text import printable, well_formed
from evaluator.log.events import CaseEnd, CheckResult, Fault, RunEnd, RunStart, SuiteInfo, Turn
from evaluator.log.long_cases import LongCaseStore
from evaluator.log.reader import read_run
from evaluator.log.writer import LogWriter
from evaluator.reports.comment import MAX_BYTES
from evaluator.reports.console import make_console, print_summary
from evaluator.reports.folder import OutputFolder
from evaluator.targets.http.apis import APIS
from evaluator.targets.replies.streams import SniffingDecoder

TROUBLE = [
    "{{message}}",
    "{{",
    "}}",
    "</script>",
    "<cases>",
    "]]>",
    "<!--",
    "\x00",
    "\x1b[1m",
    "\u2028",
    "\ud83d",
]
TROUBLE += ["\r", "\n", "\\", '"', "|", "`", "\uffff", "\u202e", "🙂", "עברית", "\\1", "\n::error::"]
TEXT = st.lists(st.sampled_from(TROUBLE) | st.text(max_size=5), max_size=6).map("".join)
KEYS = st.sampled_from(
    ["a", "b", "type", "text", "delta", "content", "choices", "message", "obj", "event", "id"]
)
WORDS = st.sampled_from(
    ["message", "text-delta", "finish", "stop", "content_block_start", "response.completed"]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@given(TEXT, TEXT)
def test_a_value_is_put_in_once_and_as_it_is(message, role):
    template = {"a": ["{{message}}"], "b": "<{{ role }}|{{message}}>", "{{role}}": 1}
    filled = templates.fill(template, {"message": message, "role": role})
    assert filled == {"a": [message], "b": f"<{role}|{message}>", "{{role}}": 1}


@given(TEXT)
def test_a_prompt_from_a_file_has_no_placeholders(text):
    prompt = templates.Verbatim(text)
    assert (templates.names([prompt]), templates.fill([prompt], {})) == (set(), [text])


@given(
    st.lists(TEXT.map(well_formed), min_size=2, max_size=4),
    st.sampled_from(["data: {}\n\n", ": hi\nevent: e\ndata:{}\n\n", "{}\n", "\n{}\n", None]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "\ufeff"]),
    st.lists(st.integers(0, 80)),
)
def test_any_framing_is_recognised_wherever_it_is_cut(texts, frame, ending, mark, cuts):
    documents = [{"t": text} for text in texts]
    framed = (frame.format(json.dumps(item, ensure_ascii=False)) for item in documents if frame)
    data = (
        mark + ("".join(framed) or json.dumps({"all": documents}, indent=1)).replace("\n", ending)
    ).encode()
    decoder = SniffingDecoder()
    events = [event for a, b in pairwise([0, *sorted(cuts), None]) for event in decoder.feed(data[a:b])]
    found = [json.loads(event.data) for event in events + decoder.finish()]
    assert (found if frame else json.loads(decoder.body)["all"]) == documents


@settings(max_examples=400)
@given(st.sampled_from([*APIS.values()]), st.lists(JSON, max_size=3))
def test_any_json_gives_a_preset_text_or_a_fault_of_the_bots(api, documents):
    reader = api()
    try:
        for document in documents:
            reader.add_document(document)
        assert reader.reply(0, None).text == "".join(reader.pieces)
    except Exception as error:
        assert getattr(error, "kind", None) == "bad_reply"


@pytest.mark.slow
@settings(max_examples=25)
@given(TEXT, TEXT, st.sampled_from(["passed", "failed", "errored"]), st.sampled_from([1, 300]))
def test_any_text_survives_the_log_and_every_report(tmp_path_factory, name, text, status, times):
    folder, answer = OutputFolder(tmp_path_factory.mktemp("run")), f"A{text}Z" * times
    turn = Turn(
        question=text,
        answer=answer,
        sources=[{text: text}, text],
        tool_calls=[ToolCall(name=name, arguments={text: text})],
        checks=[CheckResult(name="equals", status=status, reason=text, expected=text)],
    )
    fault = Fault(kind="bad_reply", message=text) if status == "errored" else None
    start = RunStart(name=name, suites=[SuiteInfo(name=name, cases=1, target=text)])
    with LogWriter(folder.log, Redactor(), start) as log:
        log.add(
            CaseEnd(suite=name, id=name, name=text, tags=[text], status=status, turns=[turn], fault=fault)
        )
    run = read_run(folder.log, store=LongCaseStore())
    assert len(folder.log.read_text(encoding="utf-8").splitlines()) == 2
    assert run.load_full(run.cases[0]).turns[0].answer == well_formed(answer)

    analysis = analyse(log.run(RunEnd()), Baseline(run))
    folder.write_reports(analysis, None)
    read = {path.name: path.read_bytes() for path in folder.path.iterdir()}
    assert json.loads(read["summary.json"])["counts"][status] == 1
    assert printable(answer) in ElementTree.fromstring(read["junit.xml"]).findtext(".//system-out")
    data = read["report.html"].decode().partition('id="data">')[2].partition("</script>")[0]
    assert json.loads(data)["cases"][0]["tries"][0]["lines"][1]["text"] == printable(answer)
    assert read["comment.md"].startswith(b"### ") and len(read["comment.md"]) < MAX_BYTES
    assert "Evaluation report" in pypdf.PdfReader(folder.path / "report.pdf").pages[0].extract_text()
    with (console := make_console()).capture() as printed:
        print_summary(console, analysis)
    assert "\x1b" not in printed.get() and "\n::" not in printed.get()
