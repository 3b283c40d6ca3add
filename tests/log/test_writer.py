"""The bytes of `results.jsonl`."""

import json

import pytest


@pytest.mark.parametrize("answer", ['a,\n"b": {c}, é 😀\\n', "half \ud83d of an emoji", "long, " * 1000])
def test_a_line_is_plain_json_with_the_usual_spaces(project, serve, answer):
    project.spec(serve(lambda request: {"answer": answer}).url)
    project.cases({"question": "q", "equals": "x" * 3000 if len(answer) > 100 else "x"})
    outcome = project.run()
    for line in outcome.text("results.jsonl").splitlines():
        assert line == json.dumps(json.loads(line), ensure_ascii=False)
    [turn] = outcome.case["turns"]
    assert turn["answer"] == answer.replace("\ud83d", "\ufffd")
    assert len(turn["checks"][0]["reason"]) <= 2000
