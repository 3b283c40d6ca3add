"""From an address or a request to a target that is shown to reach the bot."""

import asyncio
import re
from collections.abc import Callable
from urllib.parse import urlsplit

import httpx

from evaluator.core.errors import InputError, Place, TargetError, UnfinishedError
from evaluator.core.extras import missing_extra
from evaluator.core.text import one_line
from evaluator.scaffold import placeholders
from evaluator.scaffold.agents import agent_targets
from evaluator.scaffold.curl import parse_headers
from evaluator.scaffold.draft import DEFAULT_QUESTION, Draft, Options, Section
from evaluator.scaffold.field_search import SessionSearch, apply, find_question_field, only_read_field
from evaluator.scaffold.interview import Interview, MemoryTest
from evaluator.scaffold.probe import Probe
from evaluator.scaffold.requests import ALL_FIELDS, first_guess, next_guess
from evaluator.scaffold.variables import Variables, hide_in_url, hide_secrets
from evaluator.targets.base import Target
from evaluator.targets.browser.config import BrowserConfig
from evaluator.targets.config import display_url, is_socket
from evaluator.targets.errors import certificate_error

MAX_GUESSES = 4

_REJECTED = {400, 422, 500}
_NO_ENDPOINT = {301, 302, 303, 307, 308, 403, 404, 405, 501}
# What the server of an agent answers at an address that is not the agent's own.
_NO_AGENT = {404, 405, 406, 415}
_GIVE_CURL = "Give `init` a curl command that works, such as the browser's “Copy as cURL” of a question."
_CHECKING = "Checking that it reads the question and keeps conversations apart."
_LEAK = "The bot repeated in one conversation a name from another, so cases would affect each other."


class Discovery:
    def __init__(self, options: Options, variables: Variables, say: Callable[[str], None]) -> None:
        self._options, self._variables, self._say = options, variables, say
        self._draft = Draft(question=options.question or DEFAULT_QUESTION)
        self._probe = Probe(self._draft, variables, options.timeout)
        # The fields in which the user's request had a fixed session id.
        self._session_fields: list[str] = []

    def from_request(self, request: Section) -> Draft:
        # Only a page reads the fragment.
        url, separator, fragment = request["url"].strip().partition("#")
        fragment = hide_in_url(separator + fragment, self._variables)
        request = self._template(self._with_options(request | {"url": url}))
        self._announce(request)
        try:
            if is_socket(self._url(request)):
                self._draft.target = self._socket_target(request)
                return self._draft
            response = self._probe.send(request)
            if self._probe.guessed and response.status in _NO_ENDPOINT:
                response = self._probe.fetch(request["url"])
            if self._probe.guessed and response.is_page:
                self._draft.browser = self._explore_page(request["url"] + fragment, request["headers"])
            else:
                self._draft.target = self._verify(self._find_target_or_agent())
        except TargetError as error:
            raise _nothing_written(self._explain(error)) from None
        return self._draft

    def check_page(self, draft: Draft) -> Draft:
        """For a draft from another tool's settings, which is kept even if the page gives no answer."""
        assert draft.browser
        draft.question = self._draft.question
        self._announce(draft.browser)
        if error := self._probe.fetch(draft.browser["url"]).error:
            raise _nothing_written(str(error))
        if remedy := missing_extra("browser"):
            draft.notes.append(f"The run {remedy}")
            return draft
        interview = Interview(self._open_page, draft.question)
        try:
            draft.answer, draft.latency = interview.answer(draft.browser), interview.latency
        except TargetError as failure:
            draft.notes.append(f"The page gave no answer, so the run will not pass yet. {failure}")
        return draft

    def _with_options(self, request: Section) -> Section:
        request["headers"] = parse_headers(self._options.headers, Place("--header"), request["headers"])
        for key in ("url", "proxy"):
            if key in request and "://" not in self._variables.expand(request[key]):
                request[key] = f"http://{request[key]}"
        try:
            httpx.URL(urlsplit(self._url(request)).geturl())
        except (ValueError, httpx.InvalidURL):
            problem = "The address is malformed. Write it like http://localhost:8000/chat."
            raise InputError.at(None, problem) from None
        return request

    def _template(self, request: Section) -> Section:
        """The request with placeholders and variables, and with a guessed body if it holds no question."""
        question, model = self._options.question, self._options.model
        # A bare address may be that of a page, whose ids must stay.
        if "body" in request or placeholders.has_question(request, question):
            self._session_fields = placeholders.mark_sessions(request)
        hide_secrets(request, self._variables)
        if placeholders.has_question(request, question):
            placeholders.mark_question(request, question, self._draft)
        elif "body" in request:
            problem = "The request has no field that is clearly the question."
            raise InputError.at(None, f"{problem} Give its text with --question, before `curl`.")
        else:
            # Clients of OpenAI's API are given the address up to /v1.
            request["url"] = re.sub(r"/v1/?$", "/v1/chat/completions", request["url"])
            request |= {"method": "POST", "body": first_guess(self._url(request))}
            self._probe.guessed = True
        if model and isinstance(request.get("body"), dict):
            request["body"] = request["body"] | {"model": model}
        placeholders.refuse_unknown_placeholders(request)
        defaults = {"method": "POST", "format": "text" if isinstance(request.get("body"), str) else "json"}
        return {key: value for key, value in request.items() if key not in defaults or value != defaults[key]}

    def _announce(self, request: Section) -> None:
        question = one_line(self._variables.redact(self._draft.question))
        self._say(f"Asking {display_url(self._url(request))}: {question}")

    def _url(self, request: Section) -> str:
        return str(self._variables.expand(request["url"]))

    def _find_target_or_agent(self) -> Section:
        request = self._probe.request
        try:
            return self._find_target()
        except TargetError as error:
            failed = self._probe.request, self._probe.response
            if not (
                self._probe.guessed and (failed[1].succeeded or failed[1].status in _REJECTED | _NO_AGENT)
            ):
                raise
            for target, is_sure in agent_targets(request, self._probe, self._draft.notes):
                response = self._probe.send(target)
                if is_sure or response.has_form_of(target["api"]):
                    return self._probe.find_target()
            self._probe.request, self._probe.response = failed
            raise error

    def _socket_target(self, request: Section) -> Section:
        from evaluator.scaffold.sockets import ALL_NAMES, socket_targets

        draft, interview = self._draft, Interview(self._probe.open, self._draft.question)
        for target in socket_targets(request, self._probe, draft, self._options.timeout):
            self._say(_CHECKING)
            if interview.reads_question(target, draft.answer, memory := interview.test_memory(target)):
                if self._probe.guessed and isinstance(body := target["body"], dict) and "content" in body:
                    target = only_read_field(interview, target, [*ALL_NAMES], draft.answer)
                # A socket's conversation is its connection, so only a leak calls for a session's id.
                return self._with_session(interview, target, memory) if memory.leaks else target
        raise self._ignores_question(draft.answer)

    def _find_target(self, guesses: int = 1) -> Section:
        """For the request just sent or, if the bot rejects our guess, for a better one."""
        request, response = self._probe.request, self._probe.response
        try:
            return self._probe.find_target()
        except TargetError as error:
            rejected = response.succeeded or response.status in _REJECTED or error.kind == "connection"
            may_retry = self._probe.guessed and rejected and guesses < MAX_GUESSES
            rejection = self._variables.redact(response.text)
            if not (body := may_retry and next_guess(request["body"], self._url(request), rejection)):
                raise
        self._say(f"The bot did not accept that. Asking again, with the fields {', '.join(body)}.")
        self._probe.send(request | {"body": body})
        return self._find_target(guesses + 1)

    def _verify(self, target: Section) -> Section:
        """The target, changed if need be so that the bot reads the question and keeps conversations apart."""
        draft, interview = self._draft, Interview(self._probe.open, self._draft.question)
        self._say(_CHECKING)
        first_answer, memory = draft.answer, interview.test_memory(target)
        if interview.reads_question(target, first_answer, memory):
            return self._with_session(interview, target, memory)
        if self._probe.guessed and "api" not in target and (other := self._other_field(interview, target)):
            draft.answer, memory = interview.answer(other), interview.test_memory(other)
            if interview.reads_question(other, draft.answer, memory):
                self._say(f"It reads the question from `{next(iter(other['body']))}`.")
                return self._with_session(interview, other, memory)
        raise self._ignores_question(first_answer)

    def _other_field(self, interview: Interview, target: Section) -> Section | None:
        self._probe.send(self._probe.request | {"body": self._probe.request["body"] | ALL_FIELDS})
        try:
            all_fields = self._find_target()
        except TargetError:
            return None
        return None if "api" in all_fields else find_question_field(interview, target, all_fields)

    def _with_session(self, interview: Interview, target: Section, memory: MemoryTest) -> Section:
        search = SessionSearch(interview, target, self._variables)
        if memory.leaks:
            if not (change := search.stop_leak(memory)):
                raise _nothing_written(
                    f"{_LEAK} No usual field kept them apart. Give `init` a curl command with "
                    "{{session_id}} where the bot reads a conversation's id, or write a spec with `setup`."
                )
        elif memory.recalls:
            return target
        else:
            first_reply = self._probe.response.document
            change = search.restore_first_answer(self._draft.answer) or search.enable_memory(first_reply)
        if not change:
            self._say("It did not recall a name, so it seems to have no memory of earlier turns.")
            return target
        self._say(f"It keeps track of a conversation by `{change.name}`.")
        return apply(target, change)

    def _explore_page(self, url: str, headers: Section) -> Section:
        self._say("That address serves a web page. To test the API behind it instead, give its endpoint.")
        if remedy := missing_extra("browser"):
            raise InputError.at(None, f"A chat page {remedy}")
        from evaluator.scaffold.pages import explore

        draft, interview = self._draft, Interview(self._open_page, self._draft.question)
        page = {"url": url} | asyncio.run(explore(self._variables.expand(url), draft, self._options.timeout))
        if "ui" in page:
            draft.answer, draft.latency = interview.answer(page), interview.latency
        self._say(_CHECKING)
        memory = interview.test_memory(page)
        if not interview.reads_question(page, draft.answer, memory):
            raise self._ignores_question(draft.answer)
        if memory.leaks:
            raise _nothing_written(f"{_LEAK} Take any conversation's id out of the address. {_GIVE_CURL}")
        if headers:
            draft.notes.append("A browser suite sends no headers. Log in with `browser.setup`.")
        return page

    def _open_page(self, page: Section) -> Target:
        config = BrowserConfig.model_validate(self._variables.expand(page))
        return config.open(self._options.timeout, self._variables.redact)

    @property
    def _see_log(self) -> str:
        return f"Look in the bot's log. {_GIVE_CURL if self._probe.guessed else ''}".strip()

    def _ignores_question(self, answer: str) -> UnfinishedError:
        return _nothing_written(
            "The bot's answers do not depend on the question. If it answers only certain questions, name one "
            f"with --question. {self._see_log} It said: {one_line(self._variables.redact(answer), 200)}"
        )

    def _explain(self, error: TargetError) -> str:
        """The remedies in a run's errors name keys of the spec, which does not exist yet."""
        response, redact = self._probe.response, self._variables.redact
        if error.kind == "timeout" and self._probe.guessed and not self._probe.request:
            return "The socket answered none of the usual frames. Give one: init curl URL --json '{…}'."
        if error.kind == "timeout":
            return "The bot gave no complete answer in time. Raise --timeout if it needs longer."
        if untrusted := certificate_error(error):
            problem = f"The bot's certificate is not trusted ({untrusted.verify_message})."
            return f"{problem} For a private CA, give a curl command with --cacert."
        if error is response.error and response.status and not response.succeeded:
            status = f"{response.status} {httpx.codes.get_reason_phrase(response.status)}".rstrip()
            text = one_line(re.sub(r"<[^<>]*>", " ", redact(response.text[:64_000])), 600)
            return f"The bot answered HTTP {status}. {self._remedy()}" + (f" It said: {text}" if text else "")
        problem = one_line(redact(str(error)), 1000)
        if error.kind == "connection" or (error.kind == "bad_reply" and error.retry):
            return f"{problem.rstrip('.')}. {self._see_log}"
        return problem

    def _remedy(self) -> str:
        response, status = self._probe.response, self._probe.response.status
        if 300 <= status < 400 and "location" in response.headers:
            return f"It redirects to {response.headers['location']}. Give `init` that address."
        if status in {401, 403, 407}:
            dropped = " Origin, Referer and User-Agent were dropped. To send one, put its -H before `curl`."
            hint = dropped if status == 403 and not self._probe.guessed else ""
            return f"Check the credentials, or add -H 'Authorization: Bearer $TOKEN'.{hint}"
        if status == 429:
            return "Try again later, or raise the quota."
        if status < 500 and re.search(r"\bmodel\b", response.text, re.IGNORECASE):
            return "Name one of its models with --model."
        if status < 500 and self._session_fields:
            return (
                f"`init` put a new id in {self._session_fields[0]}. If the bot issues its own ids, "
                "copy the request of a conversation's first question, or write a spec with `setup`."
            )
        return _GIVE_CURL if self._probe.guessed else "Check the bot, and that the command works."


def _nothing_written(problem: str) -> UnfinishedError:
    return UnfinishedError.at(None, f"Nothing was written. {problem}")
