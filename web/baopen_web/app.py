"""The ASGI application: every address, and how a handler's result becomes a response."""

import mimetypes
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

import baopen_reports
from baopen.messages import text
from baopen_web.api import ask, history, play, review, setup
from baopen_web.fields import Fields, language_of
from baopen_web.guard import Guard
from baopen_web.jobs import JobFunction, Jobs
from baopen_web.replies import Json, error_response
from baopen_web.site import Site

PAGE_FOLDER = Path(__file__).parent / "static"
REPORT_STYLES = Path(baopen_reports.__file__).parent / "templates" / "page.css"
# Windows would take these from its registry, where scripts are often plain text.
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

Handler: TypeAlias = Callable[[Site, Fields], Json | Response | JobFunction]

HANDLERS: tuple[tuple[str, str, Handler], ...] = (
    ("GET", "/api/setup", setup.setup),
    ("GET", "/api/status", setup.status),
    ("POST", "/api/cards", ask.read_cards),
    ("POST", "/api/question", ask.read_question),
    ("POST", "/api/answer", ask.answer),
    ("POST", "/api/deals", play.start),
    ("GET", "/api/deals/{id}", play.show),
    ("POST", "/api/deals/{id}/move", play.move),
    ("POST", "/api/deals/{id}/bot", play.move_bot),
    ("POST", "/api/deals/{id}/undo", play.undo),
    ("POST", "/api/deals/{id}/hint", play.hint),
    ("POST", "/api/deals/{id}/next", play.next_deal),
    ("POST", "/api/deals/{id}/replay", play.replay),
    ("POST", "/api/deals/{id}/review", review.review_played),
    ("POST", "/api/upload", review.read_upload),
    ("POST", "/api/reviews", review.review_typed),
    ("GET", "/reviews/{name}", review.report),
    ("GET", "/api/history", history.history),
    ("GET", "/records", history.records),
)


def create_app(site: Site) -> Starlette:
    jobs = Jobs(site.runner)
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    def endpoint(handler: Handler) -> Callable[[Request], Awaitable[ASGIApp]]:
        async def respond(request: Request) -> ASGIApp:
            lang = language_of(request, site.lang)
            try:
                result = await run_in_threadpool(handler, site, await Fields.of(request, lang))
                if isinstance(result, dict):
                    return JSONResponse(result)
            except Exception as error:
                return error_response(error, lang)
            return result if isinstance(result, Response) else partial(jobs.respond, result, lang)

        return respond

    def no_such_address(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        words = text("web.bad_request", language_of(request, site.lang))
        return JSONResponse({"error": words}, error.status_code)

    return Starlette(
        routes=[
            *(Route(path, endpoint(handler), methods=[method]) for method, path, handler in HANDLERS),
            Route("/reports.css", lambda _: FileResponse(REPORT_STYLES)),
            Mount("/", StaticFiles(directory=PAGE_FOLDER, html=True)),
        ],
        middleware=[Middleware(Guard, key=site.key, lang=site.lang)],
        exception_handlers={HTTPException: no_such_address},
    )
