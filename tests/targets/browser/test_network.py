"""Reading what a page sent, and what came back."""

import pytest

from evaluator.targets.browser.network import PageRequest, ServerMessage


@pytest.mark.parametrize(
    ("ending", "is_cut_off"),
    [
        ('{"error": "crashed"}', True),
        ('{"finish_reason": "length"}', True),
        ('{"finish_reason": "stop"}', False),
    ],
)
def test_how_the_questions_own_stream_ends_is_read(ending, is_cut_off):
    assert (
        ServerMessage(f'data: {{"text": "Returns"}}\n\ndata: {ending}\n\ndata: [DONE]\n\n').is_cut_off
        == is_cut_off
    )


@pytest.mark.parametrize(
    ("url", "body", "values"),
    [
        ("/", '{"a": {"deep": true}, "list": [{"deep": 1}]}', [True, 1]),
        ("/?deep=on", "", ["on"]),
        ("/", "x=1&deep=a+b", ["a b"]),
        ("/", '--b\r\nContent-Disposition: form-data; name="deep"\r\n\r\nyes\r\n--b--', ["yes"]),
        ("/", '42["message", {"deep": null}]', [None]),
    ],
)
def test_a_requests_field_is_found_in_any_encoding(url, body, values):
    assert list(PageRequest(url, "fetch", body).values_of("deep")) == values
