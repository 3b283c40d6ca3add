"""What can be said of a scored check without any model: that there is nothing for it to go on."""

from evaluator.checks.base import Finding, Sample
from evaluator.checks.routing import lacks, requirements
from evaluator.core.cases import Reply
from evaluator.core.errors import ScorerError
from evaluator.core.text import plural


def ungrounded(name: str, sample: Sample) -> Finding | None:
    """A bot that cites nothing has answered badly; a case that gives nothing cannot be scored."""
    at_hand = {"reference": sample.references, "context": sample.context, "sources": sample.reply.passages}
    for needs in requirements(name):
        if any(at_hand.get(need, True) for need in needs):
            continue
        if "sources" in needs and not sample.reply.sources:
            return Finding(0, "The bot returned no sources, so nothing supports the answer.")
        if "sources" in needs:
            raise ScorerError(
                "The bot's sources hold no text. Point `reply.sources` at it, or give a context."
            )
        raise ScorerError(lacks(name, needs))
    return _uncited(sample.reply) if name == "citations" else None


def _uncited(reply: Reply) -> Finding | None:
    from evaluator.checks.local import markers

    found = markers.citations(reply)
    if not found:
        return Finding(0, "The answer cites no source: it has no marker such as [1], and no link to one.")
    if dangling := [one.marker for one in found if not one.sources]:
        returned = plural(len(reply.sources), "source")
        return Finding(0, f"The answer cites {dangling[0]}, which is not among the bot's {returned}.")
    cited = markers.cited_claims(reply)
    if not cited:
        return Finding(0, "The answer cites a source, but makes no claim that it could support.")
    if empty := [one.marker for claim in cited for one in claim.citations if not one.passages]:
        raise ScorerError(f"The source that {empty[0]} cites holds no text. Point `reply.sources` at it.")
    return None
