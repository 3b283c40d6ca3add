"""The real servers of the agent protocols, on loopback. `make agents-test` runs these tests."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from support.project import ROOT

HERE = Path(__file__).parent
BIN = ROOT / ".venv/agents/bin"
COMMANDS = {
    "langgraph": [BIN / "langgraph", "dev", "--no-browser", "--no-reload", "--port"],
    "ag-ui": [BIN / "python", HERE / "ag_ui_app.py"],
    "a2a": [BIN / "python", HERE / "a2a_app.py"],
}
GRAPHS = {"agent": "langgraph_app:agent", "supervisor": "langgraph_app:supervisor"}
SETTINGS = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "1",
    "LANGSMITH_TRACING": "false",
    "OTEL_SDK_DISABLED": "true",
    "PYTHONPATH": str(HERE),
}


@pytest.fixture(scope="session")
def agent_server(tmp_path_factory):
    """Starts the server of that name once, and gives its address."""

    @cache
    def start(name):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        folder = tmp_path_factory.mktemp(name)
        (folder / "langgraph.json").write_text(json.dumps({"dependencies": ["."], "graphs": GRAPHS}))
        log = stack.enter_context((folder / "server.log").open("w"))
        command, environment = [*COMMANDS[name], str(port)], os.environ | SETTINGS
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=log, process_group=0
        )
        stack.enter_context(server)
        stack.callback(os.killpg, server.pid, signal.SIGKILL)
        while not listens(port):
            assert server.poll() is None, (folder / "server.log").read_text()
            time.sleep(0.2)
        return f"http://127.0.0.1:{port}"

    with ExitStack() as stack:
        yield start


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
