"""Stand-ins for eight chat APIs. Each remembers a conversation as its original does.

Every answer shows what the server was told. With `tools` in the question, it calls two tools first.
"""

import itertools
import json

from support.servers import Response, sse

CALLS = [("find_order", {"order": 12, "shop": "Zürich"}), ("refund", {"amount": 9.5})]
TITLE, LINK, PASSAGE = "Returns", "https://shop.example/returns", "Returns are accepted for 30 days."
TOKENS = 21, 7


def answer(questions):
    return f"Café\u2028 heard {' | '.join(questions)}."


def pieces(text):
    return [text[start : start + 3] for start in range(0, len(text), 3)]


def calls_for(questions):
    return CALLS if "tools" in questions[-1] else []


def lines(*documents, label="application/x-ndjson"):
    chunks = (json.dumps(item, ensure_ascii=False).encode() + b"\n" for item in documents)
    return Response(chunks=chunks, headers={"content-type": label})


def named(*events):
    frames = (f"event: {item['type']}\r\ndata: {json.dumps(item)}\r\n\r\n".encode() for item in events)
    return Response(chunks=frames, headers={"content-type": "text/event-stream"})


def asked(messages):
    return [item["content"] for item in messages if item["role"] == "user"]


def openai(request):
    questions = asked(request.json["messages"])
    text = answer(questions)
    calls = [
        {
            "id": f"call_{n}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        for n, (name, arguments) in enumerate(calls_for(questions))
    ]
    cited = {"url": LINK, "title": TITLE, "start_index": 0, "end_index": 4}
    notes = [{"type": "url_citation", "url_citation": cited}]
    usage = {"prompt_tokens": TOKENS[0], "completion_tokens": TOKENS[1], "total_tokens": sum(TOKENS)}
    head = {"id": "chatcmpl-1", "created": 1, "model": "m"}
    reason = "tool_calls" if calls else "stop"
    if not request.json.get("stream"):
        if "stream_options" in request.json:
            return Response({"error": {"message": "stream_options needs stream"}}, 400)
        message = {"role": "assistant", "content": text, "tool_calls": calls, "annotations": notes}
        choices = [{"index": 0, "message": message, "finish_reason": reason}]
        return head | {"object": "chat.completion", "choices": choices, "usage": usage}
    deltas = [{"role": "assistant", "content": None}, {"reasoning": "Hmm"}]
    deltas += [{"content": piece} for piece in pieces(text)] + [{"annotations": notes}]
    for index, call in enumerate(calls):
        opening = call | {"index": index, "function": call["function"] | {"arguments": ""}}
        rest = (
            {"index": index, "function": {"arguments": item}}
            for item in pieces(call["function"]["arguments"])
        )
        deltas += [{"tool_calls": [item]} for item in (opening, *rest)]
    parts = [{"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    parts.append({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
    parts += [{"choices": [], "usage": usage}] * bool(request.json.get("stream_options"))
    return sse(*(head | {"object": "chat.completion.chunk"} | part for part in parts), "[DONE]")


def openai_responses(request):
    questions = asked(request.json["input"])
    text = answer(questions)
    note = {"type": "url_citation", "url": LINK, "title": TITLE, "start_index": 0, "end_index": 4}
    part = {"type": "output_text", "text": text, "annotations": [note]}
    message = {
        "type": "message",
        "id": "msg_1",
        "role": "assistant",
        "status": "completed",
        "content": [part],
    }
    output = [{"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": "Hmm"}]}]
    output += [
        {
            "type": "function_call",
            "id": name,
            "call_id": name,
            "name": name,
            "arguments": json.dumps(arguments),
        }
        for name, arguments in calls_for(questions)
    ]
    usage = {
        "input_tokens": TOKENS[0],
        "output_tokens": TOKENS[1],
        "total_tokens": sum(TOKENS),
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    empty = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "error": None, "output": []}
    empty |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "status": "in_progress"}
    whole = empty | {"status": "completed", "output": [*output, message], "usage": usage}
    if not request.json.get("stream"):
        return whole
    place = {"item_id": "msg_1", "output_index": len(output), "content_index": 0}
    events = [("created", {"response": empty})]
    for index, item in enumerate(output):
        events += [
            (f"output_item.{stage}", {"output_index": index, "item": item}) for stage in ("added", "done")
        ]
    events += [
        ("output_item.added", {"output_index": len(output), "item": message | {"content": []}}),
        ("content_part.added", place | {"part": part | {"text": "", "annotations": []}}),
        *(("output_text.delta", place | {"delta": piece, "logprobs": []}) for piece in pieces(text)),
        ("output_text.done", place | {"text": text, "logprobs": []}),
        ("output_item.done", {"output_index": len(output), "item": message}),
        ("completed", {"response": whole}),
    ]
    return named(
        *({"type": f"response.{kind}", "sequence_number": n} | item for n, (kind, item) in enumerate(events))
    )


def anthropic(request):
    body = request.json
    sound = all(item["role"] != "system" and item["content"] for item in body["messages"])
    if not (sound and body.get("max_tokens") and request.headers.get("anthropic-version")):
        return Response({"type": "error", "error": {"type": "invalid_request_error", "message": "No"}}, 400)
    questions = asked(body["messages"])
    text, calls = answer(questions), calls_for(questions)
    cited = {"type": "web_search_result_location", "url": LINK, "title": TITLE, "cited_text": PASSAGE}
    cited["encrypted_index"] = "x"
    # A citation cuts the text into blocks in the middle of a sentence.
    blocks = [
        {"type": "thinking", "thinking": "Hmm", "signature": "s"},
        {"type": "text", "text": text[:3]},
        {"type": "text", "text": text[3:], "citations": [cited]},
        *({"type": "tool_use", "id": name, "name": name, "input": arguments} for name, arguments in calls),
    ]
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    usage = {"input_tokens": TOKENS[0] - 5, "cache_read_input_tokens": 5, "output_tokens": TOKENS[1]}
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    if not body.get("stream"):
        return head | stop | {"content": blocks, "usage": usage}
    events = [
        {"type": "message_start", "message": head | {"content": [], "usage": usage | {"output_tokens": 1}}}
    ]
    for index, block in enumerate(blocks):
        blank, deltas = {"thinking": ""}, [{"type": "thinking_delta", "thinking": "Hmm"}]
        if block["type"] == "text":
            blank = {"text": "", "citations": None}
            deltas = [{"type": "citations_delta", "citation": item} for item in block.get("citations", [])]
            deltas += [{"type": "text_delta", "text": piece} for piece in pieces(block["text"])]
        elif block["type"] == "tool_use":
            blank = {"input": {}}
            deltas = [
                {"type": "input_json_delta", "partial_json": item}
                for item in pieces(json.dumps(block["input"]))
            ]
        events.append({"type": "content_block_start", "index": index, "content_block": block | blank})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events += [{"type": "content_block_stop", "index": index}, {"type": "ping"}]
    last = {"type": "message_delta", "delta": stop, "usage": {"output_tokens": TOKENS[1]}}
    return named(*events, last, {"type": "message_stop"})


def ollama(request):
    questions = asked(request.json["messages"])
    calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in calls_for(questions)]
    end = {"done": True, "done_reason": "stop", "prompt_eval_count": TOKENS[0], "eval_count": TOKENS[1]}

    def line(**message):
        return {"model": "m", "message": {"role": "assistant", "content": ""} | message, "done": False}

    if not request.json.get("stream", True):
        return line(content=answer(questions), thinking="Hmm", tool_calls=calls) | end
    said = (line(content=piece) for piece in pieces(answer(questions)))
    return lines(line(thinking="Hmm"), *(line(tool_calls=[call]) for call in calls), *said, line() | end)


def vercel_ai(request):
    questions = [item["parts"][0]["text"] for item in request.json["messages"] if item["role"] == "user"]
    usage = {"inputTokens": TOKENS[0], "outputTokens": TOKENS[1]}
    reply = sse(
        {"type": "start"},
        {"type": "reasoning-start", "id": "r"},
        {"type": "reasoning-delta", "id": "r", "delta": "Hmm"},
        {"type": "reasoning-end", "id": "r"},
        *(
            {"type": "tool-input-available", "toolCallId": name, "toolName": name, "input": arguments}
            for name, arguments in calls_for(questions)
        ),
        {"type": "source-url", "sourceId": "1", "url": LINK, "title": TITLE},
        {"type": "text-start", "id": "t"},
        *({"type": "text-delta", "id": "t", "delta": piece} for piece in pieces(answer(questions))),
        {"type": "text-end", "id": "t"},
        {"type": "finish", "finishReason": "stop", "messageMetadata": {"totalUsage": usage}},
        "[DONE]",
    )
    reply.headers["x-vercel-ai-ui-message-stream"] = "v1"
    return reply


class Dify:
    def __init__(self):
        self.conversations, self.numbers = {}, itertools.count(1)

    def __call__(self, request):
        body = request.json
        key = body.get("conversation_id") or f"c-{next(self.numbers)}"
        if body.get("conversation_id") and (body["user"], key) not in self.conversations:
            return Response({"code": "not_found", "message": "Conversation Not Exists."}, 404)
        questions = self.conversations.setdefault((body["user"], key), [])
        questions.append(body["query"])
        metadata = {
            "usage": {"prompt_tokens": TOKENS[0], "completion_tokens": TOKENS[1]},
            "retriever_resources": [{"position": 1, "document_name": TITLE, "content": PASSAGE}],
        }
        head = {"conversation_id": key, "message_id": "m"}
        if body["response_mode"] == "blocking":
            return head | {"event": "message", "answer": answer(questions), "metadata": metadata}
        calls = dict(calls_for(questions))
        thought = {
            "event": "agent_thought",
            "id": "t",
            "tool": ";".join(calls),
            "tool_input": json.dumps(calls),
        }
        kind = "agent_message" if calls else "message"
        events = [thought, thought | {"observation": "Done"}] if calls else []
        events += [{"event": kind, "answer": piece} for piece in pieces(answer(questions))]
        reply = sse(*(head | item for item in (*events, {"event": "message_end", "metadata": metadata})))
        reply.chunks = itertools.chain([b"event: ping\n\n"], reply.chunks)
        return reply


class Rasa:
    def __init__(self):
        self.conversations = {}

    def __call__(self, request):
        questions = self.conversations.setdefault(request.json["sender"], [])
        questions.append(request.json["message"])
        buttons = [{"title": "Refunds", "payload": "/refunds"}]
        messages = [{"text": "One moment."}, {"text": answer(questions), "buttons": buttons}]
        messages = [item | {"recipient_id": request.json["sender"]} for item in messages]
        return lines(*messages, label="text/event-stream") if request.query.get("stream") else messages


class Onyx:
    """`send-message` answers in the shape of that `age`: `older`, or `danswer`."""

    def __init__(self, age="older"):
        self.age, self.sessions, self.numbers = age, {}, itertools.count(1)

    def __call__(self, request):
        body = request.json
        if request.path == "/api/chat/create-chat-session":
            key = f"session-{next(self.numbers)}"
            self.sessions[key] = {None: []}
            return {"chat_session_id": key}
        threads, newer = self.sessions[body["chat_session_id"]], request.path.endswith("/send-chat-message")
        if not newer and not {"parent_message_id", "search_doc_ids", "retrieval_options"} <= body.keys():
            return Response({"detail": "Field required"}, 422)
        parent = body.get("parent_message_id", -1)
        number = next(self.numbers)
        questions = threads[number] = [*threads[[*threads][-1] if parent == -1 else parent], body["message"]]
        found = [
            {"document_id": "other", "semantic_identifier": "Other", "link": None, "blurb": "Not cited"},
            {"document_id": "d", "semantic_identifier": TITLE, "link": LINK, "blurb": PASSAGE},
        ]
        ids = {"user_message_id": 0, "reserved_assistant_message_id": number}
        text, calls = answer(questions), calls_for(questions)
        citation = {"citation_number" if newer else "citation_num": 2, "document_id": "d"}
        if newer and not body.get("stream", True):
            used = [{"tool_name": name, "tool_arguments": arguments} for name, arguments in calls]
            evidence = {"top_documents": found, "citation_info": [citation], "tool_calls": used}
            return {"answer": text, "message_id": number, "error_msg": None} | evidence
        if not newer and self.age == "danswer":
            parts = [{"tool_name": name, "tool_args": arguments} for name, arguments in calls]
            parts += [
                {"top_documents": found},
                {"answer_piece": "Aside", "level": 0, "level_question_num": 1},
            ]
            parts += [*({"answer_piece": piece} for piece in pieces(text)), {"answer_piece": None}, citation]
            stored = {"message_id": number, "message": text, "citations": {"2": 77}, "error": None}
            return lines(*parts, stored, label="text/event-stream")
        packets = [{"type": "reasoning_delta", "reasoning": "Hmm"}]
        for name, arguments in calls:
            packets.append({"type": "custom_tool_start", "tool_name": name})
            packets.append({"type": "custom_tool_args", "tool_name": name, "tool_args": arguments})
        packets.append({"type": "message_start", "final_documents": found})
        packets += [{"type": "message_delta", "content": piece} for piece in pieces(text)]
        packets.append(
            {"type": "citation_info"} | citation
            if newer
            else {"type": "citation_delta", "citations": [citation]}
        )
        return lines(
            ids, *({"obj": item} for item in (*packets, {"type": "stop"})), label="text/event-stream"
        )


# Each kind of server: its `api`, its path, and how to make one.
VENDORS = {
    "openai": ("openai", "/v1/chat/completions", lambda: openai),
    "responses": ("openai-responses", "/v1/responses", lambda: openai_responses),
    "anthropic": ("anthropic", "/v1/messages", lambda: anthropic),
    "ollama": ("ollama", "/api/chat", lambda: ollama),
    "vercel": ("vercel-ai", "/api/chat", lambda: vercel_ai),
    "dify": ("dify", "/v1/chat-messages", Dify),
    "rasa": ("rasa", "/webhooks/rest/webhook", Rasa),
    "onyx": ("onyx", "/api/chat/send-chat-message", Onyx),
    "older onyx": ("onyx", "/api/chat/send-message", Onyx),
    "danswer": ("onyx", "/api/chat/send-message", lambda: Onyx("danswer")),
}
