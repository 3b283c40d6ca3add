import streamlit
from answers import words

history = streamlit.session_state.setdefault("history", [])
for role, text in history:
    streamlit.chat_message(role).write(text)
if message := streamlit.chat_input():
    streamlit.chat_message("user").write(message)
    answer = streamlit.chat_message("assistant").write_stream(words(message, len(history) // 2 + 1))
    history += [("user", message), ("assistant", answer)]
