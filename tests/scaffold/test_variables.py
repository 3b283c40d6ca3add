"""Secrets become variables, and their values go only into `.env`."""

import re

import pytest
import yaml
from dotenv import dotenv_values
from support.scaffold import KEY, RANDOM, WORKFLOW, answer_to, contents, curl, git, lint_workflow
from support.servers import Response


def test_secrets_go_only_into_dotenv(project, init, serve, monkeypatch):
    secrets = {"BOT_TOKEN": KEY, "BOT_KEY": "in-the-query", "BOT_PASSWORD": "it's #1 $\\"}
    secrets["BOT_COOKIE"] = "sid=in-the-cookie"
    server = serve(lambda request: f"{answer_to(request)} {request.headers['authorization']} in-the-cookie.")
    git("init", "--initial-branch", "trunk")
    project.write(".env", "OTHER=1")
    monkeypatch.setenv("SHOP", "of-the-environment")
    body = {"message": "Why?", "password": secrets["BOT_PASSWORD"]}
    flags = [
        "-b",
        "_ga=1; sid=in-the-cookie",
        "-H",
        "Origin: https://shop.example",
        "-H",
        "sec-fetch-mode: cors",
    ]
    line = curl(f"{server.url}/?key=in-the-query", body, *flags)
    target = init(f'{line} -H "Authorization: Bearer ${{UNSET:-{KEY}}}" -H "X-Shop: $SHOP"')["target"]
    assert list(target["headers"]) == ["Cookie", "Authorization", "X-Shop"]
    assert dotenv_values(".env", interpolate=False) == {"OTHER": "1"} | secrets
    assert (project.folder / ".env").stat().st_mode & 0o777 == 0o600
    assert git("check-ignore", ".env") == ".env\n"
    written = "".join(data.decode() for name, data in contents(project).items() if data and name != ".env")
    hidden = [KEY, "in-the-", "s #1", "of-the-environment"]
    assert [secret for secret in hidden if secret in written + init.output] == []
    assert project.run().code == 0
    last = server.requests[-1]
    assert last.query == {"key": "in-the-query"}
    assert last.json["password"] == secrets["BOT_PASSWORD"]
    assert last.headers["authorization"] == f"Bearer {KEY}"
    assert last.headers["cookie"] == "sid=in-the-cookie"
    workflow = yaml.safe_load((project.folder / WORKFLOW).read_text())
    assert workflow[True]["push"] == {"branches": ["trunk"]}
    assert workflow["jobs"]["evaluate"]["steps"][-1]["env"] == {
        name: f"${{{{ secrets.{name} }}}}" for name in [*secrets, "SHOP"]
    }
    lint_workflow()


@pytest.mark.parametrize(
    ("tail", "written"),
    [
        (f"/hook/{RANDOM}/chat", "/hook/${BOT_URL_KEY}/chat"),
        ("/hook/3f2b8c1e-52d7-4c55-9a39-7f1d2c8e4b60", "/hook/${BOT_URL_KEY}"),
        (f"/chat?v=2&code={RANDOM}%3D", "/chat?v=2&code=${BOT_CODE_SECRET}"),
        (f"/chat?{RANDOM}", "/chat?${BOT_URL_KEY}"),
        (f"/chat#{RANDOM}", "/chat"),
        ("/gpt-4o-mini/chat?api-version=2024-10-21", "/gpt-4o-mini/chat?api-version=2024-10-21"),
    ],
)
def test_a_key_in_the_address_becomes_a_variable(project, init, bot, tail, written):
    assert init(bot.url + tail)["target"]["url"] == bot.url + written
    assert bot.requests[-1].target == tail.partition("#")[0]
    assert project.cli("validate").code == 0
    files = "".join(str(data) for name, data in contents(project).items() if name != ".env")
    assert not re.search(f"{RANDOM}|3f2b8c1e", files + init.output)


def test_a_key_in_the_host_becomes_a_variable(project, init, bot):
    """The bot stands in as the proxy, so that no name is looked up."""
    spec = init(curl(f"http://{RANDOM}.bot.test/chat", {"q": "Why?"}, "--proxy", bot.url))
    assert spec["target"]["url"] == "http://${BOT_URL_KEY}.bot.test/chat"
    assert dotenv_values(".env") == {"BOT_URL_KEY": RANDOM}
    assert RANDOM.lower() not in init.output.lower()


def test_a_refusal_shows_no_key_of_the_address(refusal, nowhere, monkeypatch):
    monkeypatch.setenv("BOT_URL", f"{nowhere}/{RANDOM}")
    assert RANDOM not in refusal(f"{nowhere}/{RANDOM}", code=3) + refusal("$BOT_URL", code=3)
    assert RANDOM not in refusal(f"bot.test/{RANDOM}")


def test_a_refusal_shows_no_secret(refusal, serve):
    server = serve(lambda request: Response({"error": f"{request.headers['x-api-key']} is wrong"}, 401))
    assert "*** is wrong" in refusal(server.url, "-H", f"X-Api-Key: {KEY}", code=3)
