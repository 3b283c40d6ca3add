"""Curl commands as browsers, vendors' manuals and people write them."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from evaluator.core.errors import InputError
from evaluator.scaffold.curl import Curl, find_curl
from evaluator.scaffold.variables import Variables

URL = "https://shop.example/chat"
BODY = {"q": 'It\'s "é"!\n100%'}

FORMS = {
    "chrome": r"""curl 'URL' \
  -H 'x-shop: 7' \
  --data-raw $'{"q":"It\'s \\"é\\"\u0021\\n100%"}' \
  --compressed""",
    "firefox": r"""curl 'URL' -X POST -H 'x-shop: 7' --data-raw $'{"q":"It\'s \\"\xe9\\"\041\\n100%"}'""",
    "chrome for cmd": r'''curl ^"URL^" ^
  -H ^"x-shop: 7^" ^
  --data-raw ^"^{^\^"q^\^":^\^"It's ^\^\^\^"é^\^\^\^"^!^\^\n100^%^\^"^}^"''',
    "postman": r"""curl --location --request POST 'URL' \
--header 'x-shop: 7' \
--data '{
    "q": "It'\''s \"é\"!\n100%"
}'""",
    "a manual": r"""```sh
$ export SHOP=7  # yours
$ curl -sSXPOST URL -H "x-shop: $SHOP" -d @- <<'END'
{"q": "It's \"é\"!\n100%"}
END
```""",
    "a pipe": r"""curl --url=URL -m5 -H"x-shop: ${SHOP:-7}" --json @body.json 2>/dev/null | jq .answer""",
}


def read(text):
    return Curl(find_curl(text.replace("URL", URL), "ask.sh", Variables({}, set())), Path()).request()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_request(project, form):
    project.write("body.json", r"""{"q": "It's \"é\"!\n100%"}""")
    expected = {"url": URL, "method": "POST", "headers": {"x-shop": "7"}, "format": "json", "body": BODY}
    assert read(FORMS[form]) == expected


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize(
    "flags",
    [
        "-G --data-urlencode 'q=Why not?' -d lang=en",
        "-d lang=en --data-urlencode 'question=Is 1+1 & 2 the same?' -u 'ada:p@ss:word'",
        "-X PUT -H 'Content-Type: text/plain' --data-binary 'Why not?' -b a=1 -b b=2",
    ],
)
def test_the_probe_sends_what_curl_sends(project, serve, flags):
    server = serve(lambda request: f"We got {request.target} and {request.body}.")
    words = ["curl", "--silent", server.url, *shlex.split(flags)]
    subprocess.run(words, capture_output=True, check=True)
    assert project.cli("init", *words).code == 0

    def seen(request):
        headers = [request.headers.get(name, "").replace(" ", "") for name in ("authorization", "cookie")]
        return request.method, request.query, request.body.replace(b"%20", b"+"), headers

    theirs, ours = map(seen, server.requests[:2])
    assert ours == theirs


def test_fields_are_read_from_options_and_from_a_copied_multipart_body():
    copied = r"""curl URL -H 'content-type: multipart/form-data; boundary=XX' --data-raw \
        $'--XX\r\nContent-Disposition: form-data; name="q"\r\n\r\nWhy?\r\n--XX--\r\n'"""
    for text in (copied, """curl URL -F 'q="Why?"'"""):
        assert [read(text)[key] for key in ("format", "body")] == ["multipart", {"q": "Why?"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("curl URL \\\n -d '{", "ask.sh:2: opens a quote that is never closed"),
        ("curl URL\n -d q=Why", "ask.sh:2: continues the curl command"),
        ("curl URL\ncurl URL", "ask.sh:2: starts a second curl command"),
        ("curl URL -d `cat q`", "ask.sh:1: runs another command"),
        ("""curl URL -d '{"q": "Why?",}'""", "not valid JSON"),
        ("curl URL -H “a: b”", "check that the quotes are straight"),
        ("curl URL -H", "ends after `-H`"),
        ("curl URL -H secret", "has a header without a colon"),
        ("curl URL --cert me.pem", "`--cert`, which is not supported"),
        ("curl URL --model m", "goes before `curl`"),
        ("curl URL -F file=@a.pdf", "uploads a file"),
        ("curl URL -b cookies.txt", "reads its cookies from a file"),
        ("curl URL -d @missing.json", "missing.json: cannot be read"),
    ],
)
def test_a_bad_command_is_refused_with_its_place(text, message):
    with pytest.raises(InputError) as raised:
        read(text)
    assert message in str(raised.value)
