"""The built image, run as GitHub's runner runs it: as process 1, with its mounts and its own network.

`make image-test` starts pytest in an empty network namespace, which plays the runner's host.
"""

import json
import subprocess
from functools import partial
from pathlib import Path

import pytest
from support.github import GitHub
from support.runner import Runner

HOST, CONTAINER, SERVICE = "172.30.0.1", "172.30.0.2", "172.30.0.3"

# Started with the image's folder, the workspace and the runner's folder, and then the command.
ENTER = """
set -e
root=$1 workspace=$2 scratch=$3
shift 3
mkdir -p "$scratch/home" "$root/github/workspace" "$root/github/home" "$root/github/file_commands"
mount --bind "$workspace" "$root/github/workspace"
mount --bind "$scratch/home" "$root/github/home"
mount --bind "$scratch" "$root/github/file_commands"
mount --rbind /dev "$root/dev"
mount -t tmpfs -o size=64m shm "$root/dev/shm"
mount -t proc proc "$root/proc"
exec chroot "$root" "$@"
"""


def sh(command):
    return subprocess.run(command.split(), capture_output=True, text=True, check=True).stdout.strip()


@pytest.fixture(scope="session", autouse=True)
def network():
    if sh("ip route"):
        pytest.exit("These tests need a network of their own. Run `make image-test`.", 2)
    Path("/run/netns").mkdir(exist_ok=True)
    for command in (
        "mount -t tmpfs netns /run/netns",
        "ip link set lo up",
        "ip netns add container",
        "ip link add name host0 type veth peer name eth0 netns container",
        f"ip address add {HOST}/24 dev host0",
        f"ip address add {SERVICE}/24 dev host0",
        "ip link set host0 up",
        f"ip -n container address add {CONTAINER}/24 dev eth0",
        "ip -n container link set lo up",
        "ip -n container link set eth0 up",
        f"ip -n container route add default via {HOST}",
    ):
        sh(command)


class Container(Runner):
    new_interpreter = True

    def __init__(self, root, config, *arguments):
        super().__init__(*arguments)
        self._root, self._config = root, config

    def command(self, variables, program=None):
        mounts = {str(self.workspace): "/github/workspace", str(self.scratch): "/github/file_commands"}
        for outside, inside in mounts.items():
            variables = {name: value.replace(outside, inside) for name, value in variables.items()}
        settings = [*self._config["Env"], "HOME=/github/home", *map("=".join, variables.items())]
        isolated = [
            "nsenter",
            "--net=/run/netns/container",
            "unshare",
            "--mount",
            "--pid",
            "--fork",
            "--kill-child",
        ]
        entered = ["sh", "-c", ENTER, "-", self._root, self.workspace, self.scratch]
        started = [
            "env",
            "-i",
            "--chdir=/github/workspace",
            *settings,
            *(program or self._config["Entrypoint"]),
        ]
        return [*isolated, *entered, *started], None

    def execute(self, *program):
        return subprocess.run(self.command({}, program)[0], capture_output=True, text=True, check=False)


@pytest.fixture
def github(serve):
    return GitHub(partial(serve, host=HOST))


@pytest.fixture
def start(github, project, tmp_path_factory):
    names = []

    def container(tag):
        image = f"localhost/chatbot-evaluator:{tag}"
        names.append(sh(f"buildah from --pull-never {image}"))
        root = sh(f"buildah mount {names[-1]}")
        Path(root, "etc/hosts").write_text(f"127.0.0.1 localhost\n::1 localhost\n{SERVICE} bot\n")
        Path(root, "etc/resolv.conf").write_text("")
        config = json.loads(sh(f"buildah inspect --type image {image}"))["OCIv1"]["config"]
        assert "User" not in config
        return Container(root, config, github, project.folder, tmp_path_factory.mktemp("runner"))

    yield container
    for name in names:
        sh(f"buildah rm {name}")


@pytest.fixture
def runner(start):
    return start("test")
