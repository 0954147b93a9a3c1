"""Long work. Its response is lines of JSON: progress, then the result. Hanging up cancels it."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from typing import Any, TypeAlias

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from baopen.simulation.runner import Runner
from baopen_web.limits import MAX_JOBS
from baopen_web.refusals import Refusal, problem_of, refusal_response
from baopen_web.replies import Json

Job: TypeAlias = Callable[[Runner], Json]

PROGRESS_SECONDS = 0.2


class Jobs:
    """Jobs have threads of their own, so that they never take one that a move needs."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._threads = ThreadPoolExecutor(MAX_JOBS, thread_name_prefix="baopen-job")
        self._under_way = 0

    async def stream(self, job: Job, lang: str, receive: Receive, send: Send) -> None:
        async def tell(line: Json, *, more: bool) -> None:
            body = f"{json.dumps(line)}\n".encode()
            await send({"type": "http.response.body", "body": body, "more_body": more})

        self._under_way += 1
        branch = self._runner.branch()
        outcome = asyncio.wrap_future(self._threads.submit(_last_line, job, branch, lang))
        # The body has been read, so nothing but a hang-up can arrive.
        hang_up = asyncio.ensure_future(receive())
        endings: list[asyncio.Future[Any]] = [outcome, hang_up]
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": headers})
            while not (outcome.done() or hang_up.done()):
                await tell({"progress": min(1, branch.done / max(1, branch.total))}, more=True)
                await asyncio.wait(endings, timeout=PROGRESS_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if outcome.done():
                await tell(outcome.result(), more=False)
        finally:
            self._under_way -= 1
            branch.cancel()
            outcome.cancel()
            hang_up.cancel()

    @property
    def full(self) -> bool:
        return self._under_way >= MAX_JOBS


class JobResponse(Response):
    def __init__(self, jobs: Jobs, job: Job, lang: str) -> None:
        self._jobs, self._job, self._lang = jobs, job, lang

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._jobs.full:
            busy = Refusal("web.busy", HTTPStatus.TOO_MANY_REQUESTS, most=MAX_JOBS)
            await refusal_response(busy, self._lang)(scope, receive, send)
        else:
            await self._jobs.stream(self._job, self._lang, receive, send)


def _last_line(job: Job, runner: Runner, lang: str) -> Json:
    try:
        return {"result": job(runner)}
    except Exception as error:
        return {"error": problem_of(error).render(lang)}
