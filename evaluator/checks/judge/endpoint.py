"""Getting a completion out of the judge's endpoint, within the run's budget of calls."""

import asyncio
import json

import httpx

from evaluator.checks.judge.apis import Completion, choose_api
from evaluator.checks.judge.config import JudgeConfig
from evaluator.core.errors import ScorerError, TargetError, describe
from evaluator.core.events import JudgeUsage
from evaluator.targets import gateway
from evaluator.targets.config import address
from evaluator.targets.http.apis.base import Json
from evaluator.targets.transport import backoff, retry_after, status_error, tls_context

TRIES = 3


class Endpoint:
    def __init__(self, config: JudgeConfig, usage: JudgeUsage) -> None:
        self._config = config
        self._usage = usage
        self._api = choose_api(config)
        self._http = httpx.AsyncClient(verify=tls_context(), timeout=None, mounts=gateway.mounts())
        self._http.headers.update({"content-type": "application/json"} | self._api.headers)
        self._http.headers.update(config.headers)
        # Request options that this server has rejected.
        self._unsupported: set[str] = set()
        # Whatever else than the prompt may change a verdict.
        self.identity = [address(str(self._api.url)), config.model, config.options]

    async def complete(self, instructions: str, prompt: str, schema: Json) -> Completion:
        failures = 0
        while True:
            try:
                return self._read(await self._negotiate(instructions, prompt, schema))
            except TargetError as error:
                failures += 1
                if not error.retry or failures == TRIES:
                    raise ScorerError(str(error)) from None
                await asyncio.sleep(backoff(failures - 1) if error.wait is None else error.wait)

    async def close(self) -> None:
        await self._http.aclose()

    async def _negotiate(self, instructions: str, prompt: str, schema: Json) -> httpx.Response:
        """A bad request is sent again without the options that the server names, or else without any."""
        body = {"model": self._config.model, **self._api.body(instructions, prompt)}
        wanted = self._api.options(schema)
        left_out = self._unsupported | self._config.options.keys()
        while True:
            options = {name: value for name, value in wanted.items() if name not in left_out}
            response = await self._post(body | options | self._config.options)
            if response.is_success:
                self._unsupported |= left_out
                return response
            if response.status_code not in {400, 422} or not options:
                wait = retry_after(response.headers.get("retry-after"))
                hint = " (Check `judge.url` and `judge.model`.)" if response.status_code == 404 else ""
                raise status_error("The judge", response.status_code, response.text + hint, wait)
            left_out |= {name for name in options if name in response.text} or options.keys()

    async def _post(self, body: Json) -> httpx.Response:
        limit = self._config.max_calls
        if limit is not None and self._usage.calls >= limit:
            raise ScorerError(
                f"The run has used up `judge.max_calls` ({limit:,}). Raise it, or ask for less."
            )
        self._usage.calls += 1
        content = json.dumps({name: value for name, value in body.items() if value is not None})
        try:
            async with asyncio.timeout(self._config.timeout):
                return await self._http.post(self._api.url, content=content)
        except (httpx.HTTPError, TimeoutError) as error:
            problem = f"The judge at {address(self._config.url)} did not answer ({describe(error)})."
            if isinstance(error, httpx.ConnectError):
                problem += f" {gateway.advice(self._config.url, 'judge')}"
            elif isinstance(error, TimeoutError):
                problem += " Raise `judge.timeout`, or lower `judge.concurrency`."
            raise TargetError("connection", problem, retry=True) from None

    def _read(self, response: httpx.Response) -> Completion:
        try:
            completion = self._api.read(response.json())
        except (ValueError, LookupError, TypeError, AttributeError):
            problem = "The judge's reply is not a chat completion. Check `judge.url` and `judge.api`."
            raise ScorerError(f"{problem} It was: {response.text}") from None
        usage, prices = self._usage, self._config.prices
        usage.input_tokens += completion.input_tokens
        usage.output_tokens += completion.output_tokens
        if prices:
            usage.cost = (usage.input_tokens * prices.input + usage.output_tokens * prices.output) / 1_000_000
        if completion.cut_off:
            remedy = "Raise `max_tokens` under `judge.options`, or the server's limit."
            raise ScorerError(f"The judge's reply was cut off by its token limit. {remedy}")
        return completion
