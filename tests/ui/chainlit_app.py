import asyncio

import chainlit
from answers import words


@chainlit.set_starters
async def starters():
    return [chainlit.Starter(label="Opening hours", message="Opening hours")]


@chainlit.on_message
async def respond(message):
    if message.content == "crash":
        await chainlit.ErrorMessage("The model is down").send()
        return
    turn = chainlit.user_session.get("turn", 0) + 1
    chainlit.user_session.set("turn", turn)
    answer, stream = chainlit.Message(""), words(message.content, turn)
    while word := await asyncio.to_thread(next, stream, None):
        await answer.stream_token(word)
    await (answer.send() if turn % 2 else answer.update())
