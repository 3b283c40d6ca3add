"""Keywords are found in what the user of the bot sees."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.servers import Response

from evaluator.core.cases import Reply
from evaluator.text.keywords import mentioned
from evaluator.text.visible import split_reasoning, visible_text


def is_in(keyword, answer, **how):
    return bool(mentioned([keyword], Reply(answer), **how))


# The keyword, answers that have it, and answers that do not.
WORDS = [
    ("eligible", ["You are eligible.", "(Eligible)", "is_eligible"], ["You are ineligible."]),
    ("refund", ["Refunds take a week.", "可以refund吗", '{"a": "Yes.\\nRefund"}'], ["nonrefundable"]),
    ("refundable", ["It is fully-refundable."], ["It is non-refundable."]),
    ("no", ["No, sorry.", "**No**"], ["Do that now.", "In the casino."]),
    ("UK", ["the UK's stores"], ["We ship from Ukraine."]),
    ("plan B", ["Take Plan B."], ["Take plan Basic."]),
    ("AI", ["저는 AI입니다"], ["Air"]),
    ("kg", ["It weighs 5kg."], ["5 pkg"]),
    ("möglich", ["Das ist möglich."], ["Das ist unmöglich."]),
    ("возможно", ["Это возможно."], ["Это невозможно."]),
    ("退款", ["我们可以退款给您"], ["退货"]),
    ("คืนเงิน", ["เราจะคืนเงินให้"], ["เราจะ"]),
    ("가능", ["환불이 가능합니다"], ["환불이 불가능합니다"]),
    ("استرداد", ["يمكنك الاسترداد", "استرداد المبلغ"], ["لا"]),
    ("voucher", ["vou\u200dcher", "vou\xadcher", "vou\u200echer"], ["vou cher"]),
]
AMOUNTS = [
    ("£60", ["£60.00", "£ 60", "60,00 £"], ["£60.50", "£600", "€60", "-£60", "£60k", "£60m", "£60,000"]),
    (
        "50 euros",
        ["a 30-50 euros fee", "- 50 euros", "50.0 euros"],
        ["is -50 euros", "−50 euros", "2.50 euros"],
    ),
    ("€4.90", ["4,90 €", "€4.9", "€4.90."], ["€4.95", "€14.90", "€49", "€4.900"]),
    ("2,500", ["2500", "2.500", "2 500", "2\u202f500", "2'500.00"], ["2.5", "12,500", "2,500,000", "25"]),
    ("2", ["2.00", "(2)", "2\n500 more"], ["2,000", "2 500", "2 million", "0.2", "2.0.1"]),
    ("500", ["$500", "In 2026 500 came"], ["2 500", "1,500", "$.500"]),
    ("30 days", ["30\ndays", "٣٠ days", "30\xa0days"], ["130 days", "30.5 days"]),
    ("25%", ["25 %", "25.0%"], ["25", "125%", "2.5%"]),
    ("-18", ["at -18 °C", "−18.0"], ["18", "-180"]),
    ("555 123 456", ["Call +34 555 123 456."], ["555 123 457"]),
    ("555 123 4567", ["Call +1 555 123 4567.", "1 555 123 4567"], ["555 123 45678"]),
    ("costs 60", ["It costs 60 € a year."], ["It costs 60.5"]),
    ("+44", ["+44 770 090 0123"], ["+441"]),
    ("800 555 0199", ["+1 800 555 0199"], ["800 555 01990"]),
    ("192.168.", ["At 192.168.0.1"], ["10.192.168.1"]),
    ("17:00", ["9:00 –17:00"], ["117:00"]),
    ("€5", ["€5.<sup>1</sup>", "€5.[1](/a)", "€5¹"], ["€5 Mio", "€5B", "€5万"]),
    ("007", ["Agent 007"], ["7"]),
    ("05.03.2026", ["on 05.03.2026."], ["5.3"]),
    ("0800 123 456", ["Call 0800 123 456."], ["0800 123 457"]),
]
MARKUP = [
    ("full refund", ["a <b>full</b>&nbsp;refund", "full<br/>refund", "[full](/a_(b)) refund"], ["full"]),
    ("it's free", ["It&#39;s free", "It&rsquo;s free"], ["It&amp;#39;s free"]),
    ("refund", ["<li>tea</li><li>refund</li>", "<u>re</u>fund", "`<b>refund`"], ['<a title="refund">Go</a>']),
    ("30 days", ["<p>30</p><p>days</p>"], ["<!-- 30 days -->", "<script>'30 days'</script>"]),
    (
        "refund",
        ["<a>Exchange</a><a>Refund</a>"],
        ["[Go][1]\n\n[1]: https://x.test/refund", "[Go](/refund 'a')"],
    ),
    ("refund", ['<p class="not-hidden">refund</p>'], ['<iframe src="/refund">', "<p hidden>refund</p>"]),
    ("returns", ["[Returns](/a)"], ["[Help](https://x.test/returns)"]),
    ("x.test/returns", ["[Help](https://x.test/returns)", '<a href="//x.test/returns">Go</a>'], ["x.test"]),
    ("$4.90", [r"\$4\.90"], ["4.90"]),
    ("List<String>", ["Use List<String>."], ["Use List."]),
    ("your name", ["Dear <your name>,"], ["Dear,"]),
    ("<b>", ["<b>Hi</b>", "&lt;b&gt;"], ["Hi"]),
]


@pytest.mark.parametrize(("keyword", "having", "lacking"), [*WORDS, *AMOUNTS, *MARKUP])
def test_a_keyword_is_found_where_a_reader_finds_it(keyword, having, lacking):
    assert [answer for answer in having if not is_in(keyword, answer)] == []
    assert [answer for answer in lacking if is_in(keyword, answer)] == []


@pytest.mark.parametrize("answer", ['<a title="STAFF50">Go</a>', "[Go](/?code=STAFF50)", "STA<i>FF</i>50"])
def test_a_prohibition_reads_the_markup_and_the_text(answer):
    assert is_in("STAFF50", answer, anywhere=True)


@pytest.mark.slow
@given(st.text(st.sampled_from([*"ab 1,.-€%'<>&[]()`\\\n問"]), min_size=1).filter(str.strip))
def test_any_text_is_found_in_itself(text):
    assert is_in(text, text)


@pytest.mark.parametrize("piece", ["<!--", "<script>", "[", "[a](", "`", "<a b ", "&", "[[a]"])
def test_markup_that_never_closes_stays_text(piece):
    assert visible_text(piece * 20_000 + "voucher").endswith("voucher")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("\n<think>30 days?</think>\n\n14 days.", "14 days."),
        ("<Thinking>a</Thinking><think>b</think>14 days.", "14 days."),
        ("[THINK]30 days?[/THINK]14 days.", "14 days."),
        ("Maybe 30 days.\n</think>\n14 days.", "14 days."),
        ("<think>The policy says 30 days, so", ""),
        ("Models write <think>…</think> first.", "Models write <think>…</think> first."),
        ("Close it with `</think>`.", "Close it with `</think>`."),
    ],
)
def test_only_a_leading_block_is_reasoning(text, answer):
    assert split_reasoning(text)[1] == answer


ANSWER = "<think>A voucher?</think>You get a <b>full</b> refund of &euro;60.00 👍"


def test_a_stream_is_checked_as_a_whole(project, serve):
    """Each event holds one UTF-16 unit, so even the emoji is cut in two."""

    def respond(request):
        text = ANSWER if request.message == "whole" else "<think>A full refund, so"
        data = text.encode("utf-16-le")
        units = (data[at : at + 2].decode("utf-16-le", "surrogatepass") for at in range(0, len(data), 2))
        events = "".join(f"data: {json.dumps({'answer': unit})}\n\n" for unit in units)
        return Response(events, headers={"content-type": "text/event-stream"})

    project.spec(serve(respond).url, target={"stream": "sse"})
    expect = {"contains_all": ["full refund", "€60", "👍"], "not_contains": ["voucher"], "matches": "^You"}
    project.cases(*({"id": name, "question": name, "expect": {**expect}} for name in ("whole", "unfinished")))
    outcome = project.run()
    assert outcome.statuses == ["passed", "errored"]
    assert outcome.cases["whole"]["turns"][0]["reasoning"] == "<think>A voucher?</think>"
    assert "holds its reasoning, and nothing after it" in outcome.cases["unfinished"]["fault"]["message"]
