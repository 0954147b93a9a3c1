"""The ASGI application: who is served, how a request becomes fields, and a handler's result a response."""

import asyncio
import json
import mimetypes
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from baopen.errors import InputError
from baopen.limits import MEGABYTE
from baopen.messages import text
from baopen.simulation.runner import Runner
from baopen_reports.wording.phrases import Voice
from baopen_web.replies import Document, Fields, JobFunction, Json, Refusal, report_error, run_job, status_of
from baopen_web.routes import IMPORT_PATH, PAGE_FOLDER, REPORT_STYLES, ROUTES, Handler
from baopen_web.site import MAX_BODY_BYTES, MAX_IMPORT_BYTES, Site


def language_asked(request: Request, site: Site) -> str:
    """Browsers list their languages with the preferred one first, so the weights can be ignored."""
    preferred = [tag.partition(";")[0] for tag in request.headers.get("accept-language", "").split(",")]
    return site.language_for(request.query_params.get("lang"), preferred)


async def fields_of(request: Request, lang: str) -> Fields:
    limit = MAX_IMPORT_BYTES if request.url.path == IMPORT_PATH else MAX_BODY_BYTES
    too_large = Refusal("web.too_large", HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit=limit // MEGABYTE)
    with suppress(ValueError, RecursionError, ClientDisconnect):
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > limit:
                raise too_large
        if isinstance(values := json.loads(body or b"{}"), dict):
            return Fields(values | request.path_params, Voice(lang))
    raise InputError("web.bad_request")


HEADERS = {
    # A review is a page of the reports, which hold their own styles and pictures.
    "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
COOKIE = "baopen_key"
# Without an age it would end with the browser, which a phone kills at will.
COOKIE_SETTINGS = f"Max-Age={30 * 24 * 60 * 60}; Path=/; HttpOnly; SameSite=Lax"


class Guard:
    """ASGI middleware. With a `key`, the first request brings it in its address and the rest in a cookie."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site, self._key = app, site, site.key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        async def send_with_headers(event: Message) -> None:
            if event["type"] == "http.response.start":
                headers = MutableHeaders(scope=event)
                headers.update(HEADERS)
                if self._is_key(request.query_params.get("key")):
                    headers["set-cookie"] = f"{COOKIE}={self._key}; {COOKIE_SETTINGS}"
            await send(event)

        answer = self._app
        if objection := self._objection(request):
            words = text(objection, language_asked(request, self._site))
            answer = PlainTextResponse(words, HTTPStatus.FORBIDDEN)
        await answer(scope, receive, send_with_headers)

    def _objection(self, request: Request) -> str | None:
        host = request.headers.get("host", "")
        if not self._is_our_host(host):
            return "web.other_host"
        # Another site may link to the page, but may ask for nothing else.
        follows_link = request.scope["path"] == "/" and request.headers.get("sec-fetch-dest") == "document"
        is_foreign = request.headers.get("sec-fetch-site") in ("cross-site", "same-site") and not follows_link
        if is_foreign or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "web.other_site"
        offered = request.query_params.get("key"), request.cookies.get(COOKIE)
        return "web.key_needed" if self._key and not any(map(self._is_key, offered)) else None

    def _is_our_host(self, host: str) -> bool:
        """Another site can point its own name at this computer, but it cannot pose as a bare address."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name == "localhost" or ip_address(name).is_loopback or self._key is not None
        return False

    def _is_key(self, offered: str | None) -> bool:
        return bool(self._key and offered and secrets.compare_digest(offered.encode(), self._key.encode()))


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
            busy = {"error": text("web.busy", lang, most=MAX_JOBS)}
            return await JSONResponse(busy, HTTPStatus.TOO_MANY_REQUESTS)(scope, receive, send)
        self._under_way += 1
        branch, loop = self._runner.branch(), asyncio.get_running_loop()
        lines: asyncio.Queue[Json] = asyncio.Queue()

        def hand_over(line: Json) -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(lines.put_nowait, line)

        work = self._threads.submit(run_job, job, branch, lang, hand_over)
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


# Windows would take these from its registry, where scripts are often plain text.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


def create_app(site: Site) -> Starlette:
    jobs = Jobs(site.runner)
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    def endpoint(handler: Handler) -> Callable[[Request], Awaitable[ASGIApp]]:
        async def respond(request: Request) -> ASGIApp:
            lang = language_asked(request, site)
            try:
                result = await run_in_threadpool(handler, site, await fields_of(request, lang))
                if isinstance(result, dict):
                    return JSONResponse(result)
                if isinstance(result, Document):
                    headers = result.headers
                    return Response(result.content, media_type=headers.pop("content-type"), headers=headers)
                return partial(jobs.respond, result, lang)
            except Exception as error:
                return JSONResponse(report_error(error, lang), status_of(error))

        return respond

    def no_such_address(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        words = text("web.bad_request", language_asked(request, site))
        return JSONResponse({"error": words}, error.status_code)

    return Starlette(
        routes=[
            *(Route(path, endpoint(handler), methods=[method]) for method, path, handler in ROUTES),
            Route("/reports.css", lambda _: FileResponse(REPORT_STYLES)),
            Mount("/", StaticFiles(directory=PAGE_FOLDER, html=True)),
        ],
        middleware=[Middleware(Guard, site=site)],
        exception_handlers={HTTPException: no_such_address},
    )
