"""How a failure reaches the page: an HTTP status, and a message in the user's language."""

from http import HTTPStatus

from starlette.responses import Response

from baopen.errors import BaopenError, InputError
from baopen.messages import Message, message
from baopen_web.replies import json_response


class Refusal(BaopenError):
    """A failure with an HTTP status of its own."""

    def __init__(self, key: str, /, status: HTTPStatus, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.status = status


def problem_of(error: Exception) -> Message:
    if isinstance(error, BaopenError):
        return error.message
    return message("cli.internal_error", reason=repr(error))


def refusal_response(error: Exception, lang: str) -> Response:
    status = HTTPStatus.BAD_REQUEST if isinstance(error, InputError) else HTTPStatus.INTERNAL_SERVER_ERROR
    content = {"error": problem_of(error).render(lang)}
    return json_response(content, error.status if isinstance(error, Refusal) else status)
