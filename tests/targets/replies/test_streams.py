"""The stream decoders give the same events wherever the bytes are cut, and stray events are no answer."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.servers import Response

from evaluator.targets.replies.streams import Event, LineDecoder, SseDecoder

LINE = st.text(st.characters(codec="utf-8", exclude_characters="\r\n\ufeff"), max_size=8)
ENDING = st.sampled_from(["\n", "\r\n", "\r"])
CUTS = st.lists(st.integers(0, 200))


def decode(decoder, text, cuts):
    data = text.encode()
    pieces = [data[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    return [event for piece in pieces for event in decoder.feed(piece)] + decoder.finish()


@given(st.lists(st.lists(LINE, min_size=1, max_size=3), max_size=4), ENDING, CUTS)
def test_sse(events, ending, cuts):
    text = "".join(": ping\n" + "".join(f"data: {line}\n" for line in lines) + "\n" for lines in events)
    assert decode(SseDecoder(), text.replace("\n", ending), cuts) == [Event("\n".join(e)) for e in events]


@given(st.lists(LINE.filter(str.strip), max_size=6), ENDING, CUTS)
def test_ndjson(lines, ending, cuts):
    assert decode(LineDecoder(), "\ufeff" + ending.join(lines), cuts) == [Event(line) for line in lines]


def test_an_event_name_does_not_carry_over():
    assert decode(SseDecoder(), "event: a\ndata:1\n\ndata: 2", []) == [Event("1", "a"), Event("2")]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("$.t", 'data: ping\n\nevent: status\ndata: looking it up\n\ndata: {"t": "Hi"}\n\ndata: [END]'),
        (None, "data: H\n\nevent: ping\ndata: alive\n\ndata: i\n\nevent: done\ndata: end"),
    ],
)
def test_control_events_are_not_part_of_the_answer(endpoint, path, body):
    assert endpoint(Response(body), {"stream": "sse", "reply": {"text": path}}).ask().text == "Hi"


@pytest.mark.parametrize(
    ("stream", "path", "body"),
    [
        ("ndjson", "$.t", '{"t": "Our policy"}\nTraceback (most recent call last):'),
        ("sse", "$.t", 'data: {"t": "Our policy"}\n\ndata: Error: the model crashed'),
        ("ndjson", None, "<!DOCTYPE html>\n<p>Sign in</p>"),
    ],
)
def test_a_crash_or_a_web_page_in_a_stream_is_an_error(endpoint, stream, path, body):
    assert endpoint(Response(body), {"stream": stream, "reply": {"text": path}}).error().kind == "bad_reply"
