"""The real frameworks, each serving the bot of `answers.py` on loopback."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest
from support.project import ROOT

HERE = Path(__file__).parent
BIN = ROOT / ".venv/ui/bin"
COMMANDS = {
    "gradio": [BIN / "python", HERE / "gradio_app.py"],
    "chainlit": [BIN / "chainlit", "run", HERE / "chainlit_app.py", "--headless"],
    "streamlit": [BIN / "streamlit", "run", HERE / "streamlit_app.py"],
    "deep-chat": [sys.executable, HERE / "deep_chat_app.py"],
}
PORTS = "GRADIO_SERVER_PORT", "CHAINLIT_PORT", "STREAMLIT_SERVER_PORT", "PORT"
SETTINGS = {
    "GRADIO_ANALYTICS_ENABLED": "False",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
    "STREAMLIT_SERVER_HEADLESS": "true",
}


@pytest.fixture(scope="session", params=COMMANDS)
def app(request, tmp_path_factory):
    """The `browser` section for it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url, folder = f"http://127.0.0.1:{port}", tmp_path_factory.mktemp(request.param)
    environment = os.environ | SETTINGS | dict.fromkeys(PORTS, str(port))
    with subprocess.Popen(COMMANDS[request.param], cwd=folder, env=environment) as server:
        try:
            while not answers(url):
                assert server.poll() is None
                time.sleep(0.2)
            yield {"url": url, "ui": request.param}
        finally:
            server.kill()


def answers(url):
    try:
        return httpx.get(url).is_success
    except httpx.TransportError:
        return False
