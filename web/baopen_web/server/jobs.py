"""Long work. Its response is lines of JSON: progress and drafts, then the result. Hanging up cancels it."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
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
        branch, loop = self._runner.branch(), asyncio.get_running_loop()
        lines: asyncio.Queue[Json] = asyncio.Queue()
        work = self._threads.submit(
            _work, job, branch, lang, lambda line: loop.call_soon_threadsafe(lines.put_nowait, line)
        )
        try:
            response = StreamingResponse(_lines(lines, branch), media_type="application/x-ndjson")
            await response(scope, receive, send)
        finally:
            self._under_way -= 1
            branch.cancel()
            work.cancel()


async def _lines(lines: asyncio.Queue[Json], runner: Runner) -> AsyncIterator[str]:
    while True:
        line: Json = {"progress": min(1, runner.done / max(1, runner.total))}
        yield json.dumps(line) + "\n"
        with suppress(TimeoutError):
            async with asyncio.timeout(PROGRESS_SECONDS):
                line = await lines.get()
            yield json.dumps(line) + "\n"
            if "draft" not in line:
                return


def _work(job: JobFunction, runner: Runner, lang: str, send: Callable[[Json], object]) -> None:
    try:
        send({"result": job(runner, lambda draft: send({"draft": draft}))})
    except Exception as error:
        send(report_error(error, lang))
