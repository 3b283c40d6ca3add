"""Two graphs for `langgraph dev`: LangChain's agent with approvals, and one that hands work to another."""

import json
import uuid

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt
from script import REFUND_QUESTION, next_move, refund, track

USAGE = {"input_tokens": 7, "output_tokens": 3, "total_tokens": 10}


class Scripted(BaseChatModel):
    _llm_type = property(lambda self: "scripted")

    def bind_tools(self, tools, **options):
        return self

    def _stream(self, messages, *arguments, **options):
        said = [message.text for message in messages if message.type == "human"]
        move = next_move(said, messages[-1].text if messages[-1].type == "tool" else None)
        if isinstance(move, str):
            chunks = [AIMessageChunk(move[:9]), AIMessageChunk(move[9:], usage_metadata=USAGE)]
        else:
            call = {"name": move[0], "args": json.dumps(move[1]), "id": str(uuid.uuid4()), "index": 0}
            chunks = [AIMessageChunk("", tool_call_chunks=[call], usage_metadata=USAGE)]
        yield from (ChatGenerationChunk(message=chunk) for chunk in chunks)

    def _generate(self, messages, *arguments, **options):
        first, *rest = (chunk.message for chunk in self._stream(messages))
        whole = sum(rest, first)
        message = AIMessage(whole.content, tool_calls=whole.tool_calls, usage_metadata=whole.usage_metadata)
        return ChatResult(generations=[ChatGeneration(message=message)])


agent = create_agent(Scripted(), [track, refund], middleware=[HumanInTheLoopMiddleware({"refund": True})])
helper = create_agent(Scripted(), [track, refund])


class State(MessagesState):
    intent: str


def hand_over(state):
    """Only the helper's last message gets into this graph's state."""
    question = state["messages"][-1].text
    if "Refund" in question and interrupt(REFUND_QUESTION) != "Go ahead":
        return {"messages": [AIMessage("Then I will leave it.")], "intent": "none"}
    return {"messages": helper.invoke({"messages": state["messages"]})["messages"][-1:], "intent": "orders"}


supervisor = StateGraph(State).add_node(hand_over).add_edge(START, "hand_over").compile()
