"""Pydantic AI's AG-UI server. A refund needs approval, and the state counts the orders that were tracked."""

import json
import sys
import uuid

import script
import uvicorn
from ag_ui.core import StateDeltaEvent
from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests, RunContext, Tool, ToolReturn
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.ui import StateDeps
from pydantic_ai.ui.ag_ui import AGUIAdapter
from starlette.applications import Starlette
from starlette.routing import Route


class State(BaseModel):
    tracked: int = 0


async def scripted(messages, info):
    parts = [part for message in messages for part in message.parts]
    said = [part.content for part in parts if part.part_kind == "user-prompt"]
    move = script.next_move(said, parts[-1].content if parts[-1].part_kind == "tool-return" else None)
    if isinstance(move, str):
        yield move[:9]
        yield move[9:]
    else:
        arguments = json.dumps(move[1])
        yield {0: DeltaToolCall(move[0], arguments[:5], tool_call_id=str(uuid.uuid4()))}
        yield {0: DeltaToolCall(json_args=arguments[5:])}


def track(context: RunContext[StateDeps[State]], order: int):
    change = {"op": "add", "path": "/tracked", "value": context.deps.state.tracked + 1}
    return ToolReturn(script.track(order), metadata=[StateDeltaEvent(delta=[change])])


agent = Agent(
    FunctionModel(stream_function=scripted),
    deps_type=StateDeps[State],
    tools=[track, Tool(script.refund, requires_approval=True)],
    output_type=[str, DeferredToolRequests],
)


async def run(request):
    return await AGUIAdapter.dispatch_request(request, agent=agent, deps=StateDeps(State()))


uvicorn.run(Starlette(routes=[Route("/agent", run, methods=["POST"])]), port=int(sys.argv[1]))
