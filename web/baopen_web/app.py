"""The ASGI application: every address, and how a handler's result becomes a response."""

from collections.abc import Awaitable, Callable
from typing import TypeAlias

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from baopen.messages import text
from baopen_web.api import ask, history, play, review, setup
from baopen_web.fields import Fields, language_of
from baopen_web.guard import Guard
from baopen_web.jobs import Job, JobResponse, Jobs
from baopen_web.page_files import file_routes
from baopen_web.refusals import refusal_response
from baopen_web.replies import Json, json_response
from baopen_web.site import Site

Handler: TypeAlias = Callable[[Site, Fields], Json | Response | Job]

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

    def endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def respond(request: Request) -> Response:
            lang = language_of(request, site.lang)
            try:
                result = await run_in_threadpool(handler, site, await Fields.of(request, lang))
            except Exception as error:
                return refusal_response(error, lang)
            if isinstance(result, dict):
                return json_response(result)
            return result if isinstance(result, Response) else JobResponse(jobs, result, lang)

        return respond

    def no_such_address(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        words = text("web.bad_request", language_of(request, site.lang))
        return json_response({"error": words}, error.status_code)

    routes = [Route(path, endpoint(handler), methods=[method]) for method, path, handler in HANDLERS]
    return Starlette(
        routes=[*routes, *file_routes()],
        middleware=[Middleware(Guard, key=site.key, lang=site.lang)],
        exception_handlers={HTTPException: no_such_address},
    )
