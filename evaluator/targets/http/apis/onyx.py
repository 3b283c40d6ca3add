"""Onyx in its three shapes: packets under `obj`, one whole reply, and the bare lines of Danswer."""

from typing import Any, ClassVar
from urllib.parse import urlsplit

from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import PartialToolCall, items, reported_error

_DOCUMENTS = ("top_documents", "final_documents", "documents")
# The tools whose packets do not name them.
_TOOLS = {
    "search_tool_start": "internal_search",
    "internal_search_tool_start": "internal_search",
    "open_url_start": "open_url",
    "python_tool_start": "run_python",
    "bash_tool_start": "bash",
    "coding_agent_start": "coding_agent",
    "file_reader_start": "read_file",
    "memory_tool_start": "add_memory",
    "image_generation_start": "generate_image",
    "image_generation_tool_start": "generate_image",
}


class Onyx(Api):
    title, closing_event = "Onyx's chat API", "`stop`"
    evidence = frozenset({"sources", "tools"})
    is_model = False
    url_endings = ("/send-chat-message", "/chat/send-message")
    minimal_body: ClassVar = {"message": "{{message}}", "chat_session_id": "{{session_id}}"}
    turn_keys = ("parent_message_id",)
    streams_unasked = True

    def __init__(self) -> None:
        super().__init__()
        self._documents: list[Json] = []
        # The number of each cited document, by its id.
        self._cited: dict[Any, Any] = {}
        self._level = 0

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        body = {"message": turn.message, "chat_session_id": turn.saved.get("chat_session_id")}
        if not urlsplit(turn.url).path.rstrip("/").endswith("/send-message"):
            return body | {"stream": turn.stream}
        return body | {
            "parent_message_id": turn.saved.get("parent_message_id"),
            "prompt_id": None,
            "file_descriptors": [],
            "search_doc_ids": None,
            "retrieval_options": {"run_search": "auto", "real_time": True},
        }

    @staticmethod
    def setup_request(url: str, body: Json) -> Json:
        return {
            "url": f"{url.partition('?')[0].rstrip('/').rpartition('/')[0]}/create-chat-session",
            "body": {"persona_id": body.get("persona_id", 0)},
            "save": {"chat_session_id": "$.chat_session_id"},
        }

    def read_document(self, document: Any) -> None:
        if error := document.get("error_msg"):
            raise reported_error(error)
        if last := document.get("reserved_assistant_message_id") or document.get("message_id"):
            self.saved["parent_message_id"], self.recognised = last, True
        if "obj" in document:
            self._read_packet(document["obj"])
        elif "answer_piece" in document:
            self._read_piece(document)
        elif "message_id" in document or "answer" in document:
            self._read_whole(document)
        elif "tool_args" in document and not document.get("level_question_num"):
            self.add_tool_call(document)
        elif not document.get("level_question_num"):
            self._read_evidence(document)

    def _read_packet(self, packet: Json) -> None:
        self.recognised, kind = True, packet.get("type")
        if kind == "error":
            raise reported_error(packet)
        if kind in {"message_start", "message_delta"}:
            self.append_text(packet.get("content"))
        elif kind in _TOOLS or kind == "custom_tool_start":
            name = (
                "web_search" if packet.get("is_internet_search") else packet.get("tool_name") or _TOOLS[kind]
            )
            self.calls[object()] = PartialToolCall(name, {})
        elif self.calls and (arguments := packet.get("tool_args") or _queries(packet)):
            named = [call for call in self.calls.values() if packet.get("tool_name", call.name) == call.name]
            for call in named[-1:]:
                call.arguments = arguments
        self._read_evidence(packet)
        self.finished |= kind == "stop"

    def _read_piece(self, line: Json) -> None:
        """An agent search answers its sub-questions first, and may answer again at a deeper level."""
        self.recognised = True
        if line.get("level_question_num") or line.get("answer_type") == "agent_sub_answer":
            return
        if line["answer_piece"] and (level := line.get("level") or 0) > self._level:
            self.pieces, self._level = [], level
        self.append_text(line["answer_piece"])

    def _read_whole(self, reply: Json) -> None:
        self.recognised = self.finished = True
        if not self.pieces:
            self.append_text(reply.get("answer") or reply.get("message"))
        self._read_evidence(reply)
        self._documents += items(dig(reply, "context_docs", "top_documents"))
        for call in items(reply.get("tool_calls")) if not self.calls else ():
            self.add_tool_call(call)

    def _read_evidence(self, part: Json) -> None:
        self._documents += [document for key in _DOCUMENTS for document in items(part.get(key))]
        for citation in (part, *items(part.get("citations")), *items(part.get("citation_info"))):
            if number := citation.get("citation_number") or citation.get("citation_num"):
                self._cited.setdefault(citation.get("document_id"), number)

    def validate_complete(self) -> None:
        """Its sources are the documents that the answer cites, not all that were found."""
        super().validate_complete()
        self.sources = [self._source(key, number) for key, number in self._cited.items()]

    def _source(self, key: Any, number: Any) -> Json:
        chunks = [chunk for chunk in self._documents if dig(chunk, "document_id") == key]

        def texts(name: str) -> list[str]:
            return list(
                dict.fromkeys(chunk[name].strip() for chunk in chunks if isinstance(chunk.get(name), str))
            )

        return {
            "citation_num": number,
            "id": key,
            "title": " ".join(next(iter(texts("semantic_identifier")), "").split()),
            "url": next(iter(texts("link")), ""),
            "content": "\n\n".join(filter(None, texts("content"))) or "\n\n".join(texts("blurb")),
        }


def _queries(packet: Json) -> Json | None:
    return next(({key: packet[key]} for key in ("queries", "urls") if packet.get(key)), None)
