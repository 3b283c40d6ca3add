"""`localhost` in a container. A second loopback address is the gateway; `make image-test` has a real one."""

import sys

import pytest
from support.judges import scoring
from support.servers import Response

from evaluator.targets.client import GATEWAY_VARIABLE, default_route

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the image is Linux, and so is 127.0.0.2")

GATEWAY = "127.0.0.2"
SELECTORS = {"input": "#message", "message": ".assistant", "busy": "#typing"}


@pytest.fixture(autouse=True)
def gateway(monkeypatch):
    monkeypatch.setenv(GATEWAY_VARIABLE, GATEWAY)


@pytest.fixture
def port(nowhere):
    """Closed on loopback, and ours for as long as the test runs."""
    return int(nowhere.rpartition(":")[2])


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_bot_on_the_host_is_reached_under_its_own_name_and_keeps_its_cookies(project, serve, port, host):
    bot = serve(
        lambda request: Response({"answer": "Hi"}, headers={"set-cookie": "a=1"}), host=GATEWAY, port=port
    )
    project.spec(f"http://{host}:{port}/chat?x=1")
    project.cases({"turns": [{"question": "One"}, {"question": "Two"}]})
    assert project.run().code == 0
    seen = [
        (sent.target, sent.headers["host"], sent.headers.get("cookie"), sent.message) for sent in bot.requests
    ]
    assert seen == [
        ("/chat?x=1", f"{host}:{port}", None, "One"),
        ("/chat?x=1", f"{host}:{port}", "a=1", "Two"),
    ]


@pytest.mark.model
def test_a_judge_on_the_host_is_reached(project, serve, echo, port):
    serve(scoring(9), host=GATEWAY, port=port)
    project.spec(echo.url, judge={"url": f"http://localhost:{port}/v1", "model": "stand-in"})
    project.cases({"question": "A month", "reference": "30 days"})
    assert project.run().checks[0]["score"] == 0.9


@pytest.mark.browser
@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_page_on_the_host_is_reached_and_so_is_the_api_that_it_calls(project, serve, port, host):
    allow = {"access-control-allow-origin": "*", "access-control-allow-headers": "*"}
    api = serve(lambda request: Response("From the API", headers=allow), host=GATEWAY)
    page = f"""<input id=message onchange="fetch('http://{host}:{api.server_port}/').then(r => r.text())
        .then(text => document.body.insertAdjacentHTML('beforeend', '<p class=assistant>' + text))">"""
    serve(lambda request: Response(page, headers={"content-type": "text/html"}), host=GATEWAY, port=port)
    project.spec(
        f"http://{host}:{port}/", suite={"browser": {"url": f"http://{host}:{port}/", "selectors": SELECTORS}}
    )
    project.cases({"question": "Hello", "expect": {"equals": "From the API"}})
    assert project.run().statuses == ["passed"]


@pytest.mark.parametrize("browser", [False, pytest.param(True, marks=pytest.mark.browser)])
def test_loopback_comes_first(project, serve, example_bot, browser):
    other = serve(lambda request: "Wrong bot", host=GATEWAY, port=int(example_bot.rpartition(":")[2]))
    project.spec(
        f"{example_bot}/chat",
        suite={"browser": {"url": example_bot, "selectors": SELECTORS}} if browser else None,
    )
    project.cases({"question": "Hello"})
    assert project.run().code == 0
    assert other.requests == []


@pytest.mark.parametrize("browser", [False, pytest.param(True, marks=pytest.mark.browser)])
@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        (GATEWAY, f"or on its host at {GATEWAY}. Start the bot on 0.0.0.0, not on 127.0.0.1"),
        (
            "off",
            f"127.0.0.1 is this container, and no gateway is in use. "
            f"To reach the runner, set {GATEWAY_VARIABLE}",
        ),
        ("", "Is the bot running?"),
    ],
)
def test_the_error_says_what_to_change(project, serve, monkeypatch, nowhere, port, browser, setting, advice):
    if setting != GATEWAY:
        serve(lambda request: "Not to be asked", host=GATEWAY, port=port)
    monkeypatch.setenv(GATEWAY_VARIABLE, setting)
    project.spec(nowhere, suite={"browser": {"url": nowhere, "selectors": SELECTORS}} if browser else None)
    project.cases({"question": "Hello"})
    outcome = project.run()
    assert outcome.code == 3
    assert advice in outcome.text("comment.md").replace("\\", "")


@pytest.mark.parametrize(
    ("routes", "found"),
    [
        (["eth0 000012AC 00000000", "eth0 00000000 010012AC"], "172.18.0.1"),
        (["eth0 000012AC 00000000"], None),
        (["tun0 00000000 00000000"], None),
        (["eth0 00000000 0101A8C0", "docker0 000011AC 00000000"], None),
    ],
    ids=["a job's network", "no way out", "no gateway", "the host's network"],
)
def test_the_gateway_is_read_from_the_routing_table(routes, found):
    assert (
        default_route("\n".join(["Iface Destination Gateway Flags", *(f"{route} 0003" for route in routes)]))
        == found
    )
