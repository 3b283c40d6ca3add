"""What the bot's answers cost in tokens, and how soon they began."""

from collections.abc import Iterable

from evaluator.analysis.noise import percentile
from evaluator.log.events import CaseEnd, Record


class BotUsage(Record):
    # Of every logged try, further ones included.
    input_tokens: int | None
    output_tokens: int | None
    # In seconds, over the streamed turns.
    first_text_p50: float | None
    first_text_p95: float | None


def bot_usage(cases: Iterable[CaseEnd]) -> BotUsage | None:
    turns = [turn for case in cases for one in (case, *case.tries) for turn in one.turns]
    sent = [turn.input_tokens for turn in turns if turn.input_tokens is not None]
    made = [turn.output_tokens for turn in turns if turn.output_tokens is not None]
    times = [turn.first_text_ms / 1000 for turn in turns if turn.first_text_ms is not None]
    if not (sent or made or times):
        return None
    return BotUsage(
        input_tokens=sum(sent) if sent else None,
        output_tokens=sum(made) if made else None,
        first_text_p50=round(percentile(times, 0.5), 4) if times else None,
        first_text_p95=round(percentile(times, 0.95), 4) if times else None,
    )
