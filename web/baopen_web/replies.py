"""What a handler answers, and how a failure reaches the page in the user's language."""

import traceback
from http import HTTPStatus
from typing import Any, TypeAlias

from starlette.responses import JSONResponse

from baopen.errors import BaopenError, InputError
from baopen.messages import text

Json: TypeAlias = dict[str, Any]


class Refusal(BaopenError):
    """A failure with an HTTP status of its own."""

    def __init__(self, key: str, /, status: HTTPStatus, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.status = status


def report_error(error: Exception, lang: str) -> Json:
    """Returns the message for the page. A fault of ours also leaves its traceback in the terminal."""
    if isinstance(error, BaopenError):
        return {"error": error.message.render(lang)}
    traceback.print_exception(error)
    return {"error": text("web.internal_error", lang, reason=repr(error))}


def error_response(error: Exception, lang: str) -> JSONResponse:
    status = HTTPStatus.BAD_REQUEST if isinstance(error, InputError) else HTTPStatus.INTERNAL_SERVER_ERROR
    return JSONResponse(report_error(error, lang), error.status if isinstance(error, Refusal) else status)
