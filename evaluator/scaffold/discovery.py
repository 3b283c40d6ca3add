"""From an address or a request to the target that reaches the bot."""

import asyncio
import copy
import re
from collections.abc import Callable
from urllib.parse import urlsplit

import httpx

from evaluator.core.errors import InputError, Place, TargetError, UnfinishedError
from evaluator.core.extras import missing_extra
from evaluator.core.text import one_line
from evaluator.scaffold import guesses, presets
from evaluator.scaffold.cleaning import hide_secrets, without_noise
from evaluator.scaffold.curl import headers_of
from evaluator.scaffold.draft import QUESTION, Draft, Options, Section
from evaluator.scaffold.placeholders import mark_question, mark_sessions, refuse_braces
from evaluator.scaffold.probe import Heard, Probe
from evaluator.scaffold.replies import settle
from evaluator.scaffold.variables import Variables
from evaluator.targets.config import address

MAX_PROBES = 4

_REJECTED = {400, 422, 500}
_NO_ENDPOINT = {301, 302, 303, 307, 308, 403, 404, 405, 501}
_COPY = "Give `init` a curl command that works, such as the browser's “Copy as cURL” of a question."
# The run's remedies name keys of a spec, which there is not yet.
_REMEDIES = {
    "Check the credentials in the spec.": "Check the credentials, or add -H 'Authorization: Bearer $TOKEN'.",
    "Raise `run.timeout`": "Raise --timeout",
    "Put the final address in `url`.": "Give `init` that address.",
    "set `ca_file`": "give a curl command with --cacert",
    "Check `url` and the login.": "Check the address and the login.",
}


class Discovery:
    def __init__(self, options: Options, variables: Variables, say: Callable[[str], None]) -> None:
        self._options, self._variables, self._say = options, variables, say
        self._draft = Draft(question=options.question or QUESTION)
        self._probe = Probe(self._draft, variables, options.timeout)
        # The fields in which the user's request had a fixed session id.
        self._sessions: list[str] = []

    def of(self, request: Section) -> Draft:
        options, draft = self._options, self._draft
        added = headers_of(options.headers, Place("--header"))
        kept = {
            key: one
            for key, one in without_noise(request).items()
            if key.lower() not in map(str.lower, added)
        }
        request = request | {"url": self._address(request["url"]), "headers": kept | added}
        if "proxy" in request and "://" not in self._variables.expanded(request["proxy"]):
            request["proxy"] = f"http://{request['proxy']}"
        # A bare address may be a page's, whose ids are part of where it is.
        if "body" in request or mark_question(copy.deepcopy(request), options.question, Draft()):
            self._sessions = mark_sessions(request)
        hide_secrets(request, self._variables)
        exact = mark_question(request, options.question, draft)
        if not exact and "body" in request:
            problem = "The request has no field that is clearly the question."
            raise InputError.at(None, f"{problem} Give its text with --question, before `curl`.")
        if not exact:
            # What the clients of OpenAI's API take as their base address.
            request["url"] = re.sub(r"/v1/?$", "/v1/chat/completions", request["url"])
            request |= {"method": "POST", "body": guesses.first_body(self._url(request))}
        if options.model and isinstance(request.get("body"), dict):
            request["body"] = request["body"] | {"model": options.model}
        refuse_braces(request)
        request = _without_defaults(request)
        try:
            self._announce(request)
            if exact:
                draft.target = settle(self._probe, request, *self._send(request, exact=True), exact=True)
            else:
                draft.target = self._guess(request)
        except TargetError as error:
            raise UnfinishedError.at(None, self._explained(error, exact=exact)) from None
        return draft

    def of_page(self, draft: Draft) -> Draft:
        """The draft names its page and preset, so it is worth writing even if the preset does not fit."""
        assert draft.browser
        draft.question = self._draft.question
        self._announce(draft.browser)
        if error := self._probe.fetch(draft.browser["url"]).error:
            raise UnfinishedError.at(None, f"Nothing was written. {error}")
        if not missing_extra("browser"):
            from evaluator.scaffold.pages import try_preset

            try:
                asyncio.run(try_preset(self._variables.expanded(draft.browser), draft, self._options.timeout))
            except TargetError as fault:
                draft.notes.append(f"The page gave no answer, so the run will not pass yet. {fault}")
        return draft

    def _announce(self, request: Section) -> None:
        question = one_line(self._variables.redact(self._draft.question))
        self._say(f"Asking {address(self._url(request))}: {question}")

    def _address(self, url: str) -> str:
        url = url.strip().partition("#")[0]
        if "://" not in self._variables.expanded(url):
            url = f"http://{url}"
        try:
            httpx.URL(urlsplit(self._variables.expanded(url)).geturl())
        except (ValueError, httpx.InvalidURL):
            raise InputError.at(
                None, "The address is malformed. Write it like http://localhost:8000/chat."
            ) from None
        return url

    def _url(self, request: Section) -> str:
        return str(self._variables.expanded(request["url"]))

    def _send(self, request: Section, *, exact: bool) -> tuple[Section, Heard]:
        url = self._url(request)
        name = presets.by_address(url)
        known = name and name in presets.fitting(request)
        sent = presets.with_preset(name, request, url, exact=exact) if name and known else request
        return sent, self._probe.send(sent)

    def _guess(self, request: Section) -> Section | None:
        """None where the address is a page's."""
        sent, heard = self._send(request, exact=False)
        if (self._probe.fetch(request["url"]) if heard.status in _NO_ENDPOINT else heard).is_page:
            self._explore(request)
            return None
        for left in reversed(range(MAX_PROBES)):
            try:
                target = settle(self._probe, request, sent, heard, exact=False)
                break
            except TargetError as error:
                rejected = heard.status in _REJECTED or error.kind == "connection"
                rejected |= heard.succeeded and "reported an error" in str(error)
                body = guesses.better(request["body"], self._url(request), self._variables.redact(heard.text))
                if not (rejected and left and body):
                    raise
            self._say(f"The bot did not accept that. Asking again, with the fields {', '.join(body)}.")
            request = request | {"body": body}
            sent, heard = self._send(request, exact=False)
        if "api" not in target:
            self._draft.notes.append(
                "The request's `body` is a guess. Check that the answer fits the question, "
                "and that the bot reads its session from there."
            )
        return target

    def _explore(self, request: Section) -> None:
        self._say("That address serves a web page. To test the API behind it instead, give its endpoint.")
        if remedy := missing_extra("browser"):
            raise InputError.at(None, f"A chat page {remedy}")
        from evaluator.scaffold.pages import explore

        draft = self._draft
        found = asyncio.run(explore(self._url(request), draft, self._options.timeout))
        draft.browser = {"url": request["url"]} | found
        if request["headers"]:
            draft.notes.append("A browser suite sends no headers. Log in with `browser.setup`.")

    def _explained(self, error: TargetError, *, exact: bool) -> str:
        """The remedy comes before the bot's own words, which may be cut short."""
        problem, mark, said = str(error).partition(" It said: ")
        for spec_remedy, remedy in _REMEDIES.items():
            problem = problem.replace(spec_remedy, remedy)
        if exact and error.status == 403:
            problem += (
                " Origin, Referer and a browser's User-Agent were left out; -H before `curl` keeps one."
            )
        if error.kind == "http_status" and error.status:
            if re.search(r"\bmodel\b", said, re.IGNORECASE) and error.status < 500:
                problem += " Name a model that it has with --model."
            elif self._sessions and error.status < 500:
                problem += (
                    f" The id in {self._sessions[0]} was replaced by ours. If the bot hands out its own, "
                    "copy the request of a conversation's first question, or write a spec with `setup`."
                )
            else:
                problem += " Check the bot, and that the command works." if exact else f" {_COPY}"
        elif error.kind == "connection" or "reported an error" in problem:
            problem = f"{problem.rstrip('.')}. Look in the bot's log." + ("" if exact else f" {_COPY}")
        words = one_line(re.sub(r"<[^<>]*>", " ", self._variables.redact(said)), 600)
        return f"Nothing was written. {problem}{mark}{words}"


def _without_defaults(request: Section) -> Section:
    defaults = {"method": "POST", "format": "text" if isinstance(request.get("body"), str) else "json"}
    return {key: value for key, value in request.items() if key not in defaults or value != defaults[key]}
