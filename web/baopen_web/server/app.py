"""The ASGI application: the routes and the page's files, and how a handler's result becomes a response."""

import mimetypes
from collections.abc import Awaitable, Callable
from functools import partial

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from baopen.messages import text
from baopen_web.replies import Document, report_error, status_of
from baopen_web.routes import PAGE_FOLDER, REPORT_STYLES, ROUTES, Handler
from baopen_web.server.guard import Guard
from baopen_web.server.jobs import Jobs
from baopen_web.server.requests import fields_of, language_asked
from baopen_web.site import Site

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
                return _sent(result) if isinstance(result, Document) else partial(jobs.respond, result, lang)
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


def _sent(document: Document) -> Response:
    headers = document.headers
    return Response(document.content, media_type=headers.pop("content-type"), headers=headers)
