"""Long work. Its response is lines of JSON: progress, then the result. Hanging up cancels it."""

import asyncio
import json
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from http import HTTPStatus

from starlette.responses import JSONResponse, StreamingResponse
from starlette.types import Receive, Scope, Send

from baopen.messages import text
from baopen.simulation.runner import Runner
from baopen_web.replies import JobFunction, Json, report_error

# Each holds a connection, and a browser opens only six to a server: moves must always find one free.
MAX_JOBS = 4
PROGRESS_SECONDS = 0.2


class Jobs:
    """Jobs have threads of their own, so that they never take one that a move needs."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._threads = ThreadPoolExecutor(MAX_JOBS, thread_name_prefix="baopen-job")
        self._under_way = 0

    async def respond(self, job: JobFunction, lang: str, scope: Scope, receive: Receive, send: Send) -> None:
        if self._under_way >= MAX_JOBS:
            busy = JSONResponse(
                {"error": text("web.busy", lang, most=MAX_JOBS)}, HTTPStatus.TOO_MANY_REQUESTS
            )
            return await busy(scope, receive, send)
        self._under_way += 1
        branch = self._runner.branch()
        work = self._threads.submit(_last_line, job, branch, lang)
        try:
            response = StreamingResponse(_lines(work, branch), media_type="application/x-ndjson")
            await response(scope, receive, send)
        finally:
            self._under_way -= 1
            branch.cancel()
            work.cancel()


async def _lines(work: Future[Json], runner: Runner) -> AsyncIterator[str]:
    outcome = asyncio.wrap_future(work)
    while not outcome.done():
        yield json.dumps({"progress": min(1, runner.done / max(1, runner.total))}) + "\n"
        await asyncio.wait([outcome], timeout=PROGRESS_SECONDS)
    yield json.dumps(outcome.result()) + "\n"


def _last_line(job: JobFunction, runner: Runner, lang: str) -> Json:
    try:
        return {"result": job(runner)}
    except Exception as error:
        return report_error(error, lang)
