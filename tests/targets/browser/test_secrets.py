"""Secrets on a page reach neither its screenshot nor the log."""

import json

import pytest
from support.pages import PAGE, SELECTORS, answers, html, parrot

from evaluator.core.errors import PageFailedError
from evaluator.targets.browser import steps
from evaluator.targets.browser.secrets import credentials_among

# The page shows what is typed into its field in every way that it can.
SHOWING = """<label>API key <input id=key></label><textarea></textarea><input id=hint>
<select><option></select>
<p id=split></p><div id=host></div><p id=clock></p><p id=styled></p><iframe></iframe>
<iframe id=blank></iframe><iframe loading=lazy src=/frame style='position: absolute; top: 30000px'></iframe>
<style>#styled::after { content: attr(data-key) }</style><script>
  key.oninput = ({ target: { value } }) => {
    document.querySelector("textarea").value = hint.placeholder = styled.dataset.key = value;
    document.querySelector("option").text = value;
    split.innerHTML = `😀 Before <b>${value.slice(0, 9)}</b><i hidden>x</i><u>${value.slice(9)}</u> after`;
    host.attachShadow({ mode: "open" }).innerHTML = `In a shadow root: ${value}`;
    document.querySelector("iframe").src = `http://localhost:${location.port}/frame#${value}`;
    blank.contentDocument.body.append(value);
    setInterval(() => { clock.textContent = `Redrawn: ${value}`; }, 20);
  };
</script>"""
FRAME = "<body><script>document.body.append(`In a frame: ${location.hash.slice(1)}`)</script>"
FAILS = {"question": "Hi", "expect": {"equals": "no"}}


def failed_with(project, chat, secret, page):
    setup = [f'I fill "API key" with "{secret}"']
    chat(
        parrot,
        {"input": "form input", "message": ".bot"},
        page=page,
        routes={"/frame": lambda request: html(FRAME)},
        setup=setup,
        settle="300ms",
    )
    project.cases(FAILS)
    return project.run()


@pytest.mark.browser
def test_a_screenshot_is_the_same_whatever_the_secret(project, chat):
    pictures = []
    for secret in ("sk-Wm4Wm7Wm9Wm2Wm5Wm8", "sk-il1il3il6il0il2il7il"):
        outcome = failed_with(project, chat, secret, PAGE + SHOWING)
        pictures.append((outcome.folder / outcome.case["screenshot"]).read_bytes())
    assert pictures[0] == pictures[1]
    assert outcome.case["trace"] is None
    assert not list(outcome.folder.rglob("*.zip"))


@pytest.mark.browser
def test_no_picture_is_kept_of_a_page_that_puts_the_secret_back(project, chat):
    stubborn = """<label>API key <input id=key></label><p id=shown></p><script>
      key.oninput = ({ target: { value } }) => {
        const draw = () => { if (shown.textContent !== value) shown.textContent = value; };
        new MutationObserver(draw).observe(shown, { subtree: true, characterData: true });
        draw();
      }</script>"""
    outcome = failed_with(project, chat, "sk-Wm4Wm7Wm9Wm2Wm5Wm8", PAGE + stubborn)
    assert outcome.statuses == ["failed"]
    assert outcome.case["screenshot"] is None


@pytest.mark.browser
def test_what_a_login_hands_out_is_masked(project, chat):
    cookie, token, temporary = "c00k1e9Xq2Lm8Tr7", "t0k3n7rT8mL2qX9f4", "s3ss10nQ4w8E2r6T"
    login = f"""<button onclick='
        localStorage.user = JSON.stringify({{ accessToken: "{token}", theme: "dark" }});
        sessionStorage.auth = "{temporary}"; fetch("/login")'>Log in</button>"""
    chat(
        lambda request: [[0, f"{cookie}, {token}, {temporary}, dark, {request.message}"]],
        page=PAGE + login,
        routes={"/login": lambda request: html("", **{"set-cookie": f"sid={cookie}; HttpOnly"})},
        setup=['I click "Log in"'],
    )
    project.cases("Where is order 12345678?")
    assert answers(project.run()) == ["***, ***, ***, dark, Where is order 12345678?"]


def test_settings_and_the_conversation_are_no_credentials():
    history = json.dumps([{"key": "warranty", "text": "It lasts two years."}])
    stored = [("history", history), ("zone", "Europe/Copenhagen"), ("token", "aB3dE5g"), ("auth", "guest")]
    assert credentials_among([("lang", "en-US"), ("sid", "plainword")], stored) == {"aB3dE5g", "plainword"}


def test_a_fields_name_says_whether_it_takes_a_secret():
    fields = ["Kennwort", "#api-key", "Passenger", "Keyword"]
    assert [steps.secret_in(f'I fill "{field}" with "x"') for field in fields] == ["x", "x", None, None]


@pytest.mark.browser
def test_a_long_value_is_masked_before_it_is_cut(pages):
    secret = "sk-Wm4Wm7Wm9Wm2Wm5Wm8"
    selectors, setup = SELECTORS | {"input": "form input"}, [f'I fill "#key" with "{secret}"']
    target = pages.target(parrot, selectors, page=PAGE + "<input id=key>", setup=setup, wait="1s")
    with pytest.raises(PageFailedError, match=r"word \*\*\*”\.$"):
        pages.replies(target, "word " * 37 + secret, 'the request should have "message" set to "Hi"')
