"""OpenAI's chat completions, which many other servers speak too, and its Responses API."""

import re
from typing import Any, ClassVar

from evaluator.targets.http.apis.base import Api, ChatTurn, Json
from evaluator.targets.replies.jsonpaths import dig
from evaluator.targets.replies.reader import PartialToolCall, items, reported_error


class _OpenAi(Api):
    @staticmethod
    def headers(url: str, key: str | None) -> dict[str, str]:
        azure = re.search(r"api-version=|\.(openai|cognitiveservices|services\.ai)\.azure\.\w+[:/]", url)
        return {"api-key": key} if key and azure else Api.headers(url, key)


class OpenAiChat(_OpenAi):
    title, closing_event = "OpenAI's chat completions", "`[DONE]`"
    url_endings = ("/chat/completions",)
    optional_keys = ("stream_options",)

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        usage = {"stream_options": {"include_usage": True}} if turn.stream else {}
        model = {"model": turn.model} if turn.model else {}
        return model | {"messages": turn.all_messages, "stream": turn.stream} | usage

    def read_document(self, document: Any) -> None:
        self.recognised |= "choices" in document
        self.set_token_counts(
            dig(document, "usage", "prompt_tokens"), dig(document, "usage", "completion_tokens")
        )
        self.sources += items(document.get("search_results") or document.get("citations"))
        for choice in items(document.get("choices")):
            if not choice.get("index"):
                whole = "delta" not in choice and "message" in choice
                self._read_message(choice.get("message" if whole else "delta") or {}, whole)
                self.validate_stop_reason(reason := choice.get("finish_reason"))
                # A server that is aborted still writes `[DONE]`, but not every server gives a reason.
                self.closed = None if whole else self.closed or reason not in (None, "", "null")
                self.finished |= whole or bool(self.closed)

    def _read_message(self, message: Json, whole: bool) -> None:
        self.append_text(message.get("content"))
        for part in items(message.get("content")):
            self.append_text(dig(part, "text"))
        self.append_text(message.get("refusal"))
        cited = (dig(note, "url_citation") for note in items(message.get("annotations")))
        self.sources += [{"title": item.get("title"), "url": item.get("url")} for item in cited if item]
        self.sources += items(dig(message, "context", "citations"))
        for part in items(message.get("tool_calls")):
            if whole:
                self.add_tool_call(part)
            else:
                self._read_piece(part)

    def _read_piece(self, part: Json) -> None:
        """Some servers give every call the index 0, or none, so a name starts a new call."""
        name, arguments = dig(part, "function", "name"), dig(part, "function", "arguments")
        place = part.get("index"), part.get("id") or None
        earlier = [key for key in self.calls if isinstance(key, tuple) and key[0] == place[0]]
        key = place if not earlier or (name and place[1]) else earlier[-1]
        call = self.calls.setdefault(key, PartialToolCall())
        call.name = call.name or name or ""
        if isinstance(arguments, str):
            call.pieces.append(arguments)
        elif arguments:
            call.arguments = arguments


class OpenAiResponses(_OpenAi):
    title, closing_event = "OpenAI's Responses API", "`response.completed`"
    url_endings = ("/responses",)
    minimal_body: ClassVar = {"input": "{{history}}"}
    turn_keys = ("previous_response_id",)

    @staticmethod
    def body(turn: ChatTurn) -> Json:
        optional = {"model": turn.model, "instructions": turn.system}
        given = {key: value for key, value in optional.items() if value}
        # OpenAI needs no type, but llama.cpp refuses an assistant's message without one.
        messages = [{"type": "message"} | message for message in turn.messages]
        return given | {"input": messages, "stream": turn.stream}

    def read_document(self, document: Any) -> None:
        kind = document.get("type", "")
        self.recognised |= kind.startswith("response.") or "output" in document
        if kind == "error":
            raise reported_error(document)
        if kind in {"response.output_text.delta", "response.refusal.delta"}:
            self.append_text(document.get("delta"))
        elif kind == "response.output_item.added" and dig(document, "item", "type") == "message":
            self.new_paragraph()
        elif kind == "response.output_item.done":
            self._read_item(document["item"], document.get("output_index"))
        elif kind in {"response.completed", "response.incomplete", "response.failed"}:
            self._read_response({"status": kind.removeprefix("response.")} | (document.get("response") or {}))
        elif "output" in document:
            self._read_response(document)

    def on_done_event(self) -> None:
        """`[DONE]` is not part of this API, but some servers add it even to a stream that failed."""

    def _read_response(self, response: Json) -> None:
        output, streamed, called = items(response.get("output")), bool(self.pieces), bool(self.calls)
        for index, item in enumerate(output):
            if not called or item.get("type") == "message":
                self._read_item(item, index)
            if item.get("type") == "message" and not streamed:
                self.new_paragraph()
                for part in items(item.get("content")):
                    self.append_text(part.get("text") or part.get("refusal"))
        self.set_token_counts(dig(response, "usage", "input_tokens"), dig(response, "usage", "output_tokens"))
        self.validate_stop_reason(dig(response, "incomplete_details", "reason"))
        if response.get("error") or response.get("status", "completed") != "completed":
            raise reported_error(response.get("error") or f"its response is {response['status']}")
        self.finished = True

    def _read_item(self, item: Json, index: object) -> None:
        kind = item.get("type", "")
        if kind.endswith("_call"):
            # A hosted tool, such as `web_search_call`, has no name of its own.
            self.add_tool_call(
                {"name": kind.removesuffix("_call"), "input": item.get("action")} | item,
                item.get("id", index),
            )
        elif kind == "message":
            for part in items(item.get("content")):
                self.sources += [
                    {"title": note.get("title") or note.get("filename"), "url": note.get("url")}
                    for note in items(part.get("annotations"))
                    if note.get("type", "").endswith("_citation")
                ]
