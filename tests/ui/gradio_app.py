import gradio
from answers import words


def respond(message, history):
    text = ""
    for word in words(message, len(history) // 2 + 1):
        text += word
        yield text


with gradio.ChatInterface(respond, examples=["Opening hours"], concurrency_limit=8) as app:
    app.chatbot.like(lambda: None)
app.launch()
