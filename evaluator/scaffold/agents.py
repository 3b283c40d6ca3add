"""The agents' protocols that a bare address may speak, for a bot that has rejected our usual requests."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from evaluator.scaffold.draft import Section
from evaluator.scaffold.probe import Probe
from evaluator.targets.http.apis.langgraph import server_url
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import items

_CARD = "/.well-known/agent-card.json"


def agent_targets(request: Section, probe: Probe, notes: list[str]) -> Iterator[tuple[Section, bool]]:
    """Each with whether the server has shown that it speaks that protocol. They are looked up one by one."""
    address, mark, query = request["url"].partition("?")
    address, query = re.sub(r"/\.well-known/agent(-card)?\.json$", "", address).rstrip("/"), mark + query
    kept = {key: request[key] for key in ("headers", "proxy", "ca_file") if key in request}
    origin = "/".join(address.split("/")[:3]) if "://" in address else address
    for base in dict.fromkeys([address, origin]):
        card = probe.look_up(kept | {"url": base + _CARD + query})
        if found := _a2a_interface(card):
            name, url = found
            # A card may name another host, which must not get the user's credentials.
            path = urlsplit(url).path if address == base and "://" in address else None
            stream = {"stream": True} if dig(card, "capabilities", "streaming") is True else {}
            yield (
                {"url": (address if path is None else origin + path) + query, "api": name} | stream | kept,
                True,
            )
    server = server_url(address)
    assistants = items(probe.look_up(kept | {"url": f"{server}/assistants/search{query}", "body": {}}))
    if graphs := sorted({graph for own in assistants if isinstance(graph := dig(own, "graph_id"), str)}):
        chosen = "agent" if "agent" in graphs else graphs[0]
        if len(graphs) > 1:
            notes.append(
                f"The server has the graphs {', '.join(graphs)}. `assistant_id` in the spec picks one."
            )
        yield {"url": server + query, "api": "langgraph", "body": {"assistant_id": chosen}} | kept, True
    yield {"url": request["url"], "api": "ag-ui"} | kept, False


def _a2a_interface(card: object) -> tuple[str, str] | None:
    """The preset and the address of its newest JSON-RPC interface."""
    offered = [
        ("a2a" if str(dig(own, "protocolVersion")).startswith("1") else "a2a-0.3", str(dig(own, "url")))
        for own in (*items(dig(card, "supportedInterfaces")), card, *items(dig(card, "additionalInterfaces")))
        if dig(own, "url")
        if (dig(own, "protocolBinding") or dig(own, "preferredTransport") or dig(own, "transport"))
        in (None, "JSONRPC")
    ]
    return min(offered, key=lambda interface: interface[0], default=None)
