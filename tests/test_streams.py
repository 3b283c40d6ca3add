"""The stream decoders give the same events wherever the bytes are cut."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from evaluator.targets.streams import Event, LineDecoder, SseDecoder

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
