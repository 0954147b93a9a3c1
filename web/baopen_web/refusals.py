"""How a failure reaches the page: an HTTP status, and a message in the user's language."""

import json
from http import HTTPStatus
from typing import Any, TypeAlias

from starlette.responses import Response

from baopen.errors import BaopenError, InputError
from baopen.messages import Message, message

Json: TypeAlias = dict[str, Any]


class Refusal(BaopenError):
    """A failure with an HTTP status of its own."""

    def __init__(self, key: str, /, status: HTTPStatus, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.status = status


def json_response(content: Json, status: int = HTTPStatus.OK) -> Response:
    return Response(json.dumps(content), status, media_type="application/json")


def problem_of(error: Exception) -> Message:
    if isinstance(error, BaopenError):
        return error.message
    return message("cli.internal_error", reason=repr(error))


def refusal_response(error: Exception, lang: str) -> Response:
    status = HTTPStatus.BAD_REQUEST if isinstance(error, InputError) else HTTPStatus.INTERNAL_SERVER_ERROR
    content = {"error": problem_of(error).render(lang)}
    return json_response(content, error.status if isinstance(error, Refusal) else status)
