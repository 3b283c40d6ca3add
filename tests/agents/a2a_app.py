"""The A2A SDK's server, which speaks 1.0 and 0.3. It reports tool calls as data, as Google's ADK does."""

import sys
import uuid
from collections import defaultdict

import script
import uvicorn
from a2a.helpers import new_data_part, new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from starlette.applications import Starlette

PORT = int(sys.argv[1])
SAID = defaultdict(list)


class Scripted(AgentExecutor):
    async def execute(self, context, queue):
        message, said = context.get_user_input(), SAID[context.context_id]
        is_answer = context.current_task is not None
        if not is_answer:
            said.append(message)
        if "name" in message:
            await queue.enqueue_event(
                new_text_message(script.next_move(said, None), None, context.context_id)
            )
            return None
        if not is_answer:
            await queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)

        def saying(text):
            return task.new_agent_message([new_text_part(text)])

        await task.start_work(saying("Working on it"))
        if "Fail" in message:
            return await task.failed(saying("The order system is down"))
        move = script.next_move(said, None)
        if move[0] == "refund" and not is_answer:
            return await task.requires_input(saying(script.REFUND_QUESTION))
        if is_answer and message != "Yes":
            return await task.complete(saying("Then I will leave it."))
        if not isinstance(move, str):
            name, arguments = move
            result, call = getattr(script, name)(**arguments), {"id": str(uuid.uuid4()), "name": name}
            for data in (call | {"args": arguments}, call | {"response": {"result": result}}):
                await task.start_work(task.new_agent_message([new_data_part(data)]))
            move = script.next_move(said, result)
        artifact = str(uuid.uuid4())
        await task.add_artifact([new_text_part(move[:9])], artifact)
        await task.add_artifact([new_text_part(move[9:])], artifact, append=True, last_chunk=True)
        return await task.complete()

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


card = AgentCard(
    name="Orders",
    description="Tracks and refunds orders.",
    version="1",
    capabilities=AgentCapabilities(streaming=True),
    supported_interfaces=[
        AgentInterface(
            url=f"http://127.0.0.1:{PORT}/rpc", protocol_binding="JSONRPC", protocol_version=version
        )
        for version in ("1.0", "0.3")
    ],
)
handler = DefaultRequestHandler(Scripted(), InMemoryTaskStore(), card)
routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat=True)]
uvicorn.run(Starlette(routes=routes), port=PORT)
