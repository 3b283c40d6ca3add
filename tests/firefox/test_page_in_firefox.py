"""report.html in Firefox, through WebDriver. `make firefox-test` runs this."""

import shutil
import subprocess

import httpx
import pytest

ENTER = "\ue007"


class Firefox:
    def __init__(self, client):
        self.client = client

    def post(self, path, **body):
        return self.client.post(path, json=body).raise_for_status().json()["value"]

    def element(self, selector):
        [found] = self.post("element", using="css selector", value=selector).values()
        return f"element/{found}"

    def click(self, selector):
        self.post(f"{self.element(selector)}/click")

    def type(self, selector, text):
        self.post(f"{self.element(selector)}/value", text=text)

    def texts(self, selector):
        self.element(selector)  # This waits for it.
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return self.post("execute/sync", script=script, args=[selector])


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Install Firefox, such as Debian's firefox-esr."
    preferences = {
        "browser.download.dir": str(tmp_path),
        "browser.download.folderList": 2,
        "toolkit.telemetry.enabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
    }
    options = {"binary": program, "args": ["-headless"], "prefs": preferences}
    capabilities = {"alwaysMatch": {"moz:firefoxOptions": options, "timeouts": {"implicit": 5000}}}
    command = ["geckodriver", "--port", "0", "--websocket-port", "0", "--log", "info"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver:
        try:
            url = f"http://{driver.stdout.readline().split()[-1]}/session"
            with httpx.Client(timeout=60, trust_env=False) as client:
                session = Firefox(client).post(url, capabilities=capabilities)["sessionId"]
                client.base_url = f"{url}/{session}/"
                try:
                    yield Firefox(client)
                finally:
                    client.delete(f"{url}/{session}")
        finally:
            driver.terminate()


def test_a_review_from_the_cause_to_the_exported_marks(firefox, project, shop):
    project.run(into="main")
    shop.answers["returns"] = "You have **14 days**."
    titles = ".case > summary bdi"
    firefox.post("url", url=(project.run("--baseline", "main").folder / "report.html").as_uri())
    assert firefox.texts(".case[open] strong") == ["14 days"]
    firefox.type("[name=q]", f"2 years{ENTER}")
    firefox.type(":focus", ENTER)
    firefox.post("refresh")
    assert (firefox.texts(titles), firefox.texts(".answer mark")) == (["warranty"], ["2 years"])
    firefox.click(".entry a")
    assert firefox.texts(f"{titles}:not(:has(mark))") == ["returns"]
    firefox.post("back")
    assert firefox.texts(".answer mark") == ["2 years"]
    firefox.click("[aria-pressed]")
    firefox.click("#export")
    firefox.post("execute/async", script="setTimeout(arguments[0], 2000)", args=[])
    assert '- case: "main/warranty"' in (project.folder / "review.labels.yml").read_text()
