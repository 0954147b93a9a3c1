"""What a handler answers, and how a failure reaches the page in the user's language."""

import sys
import traceback
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any, NamedTuple, TypeAlias

from baopen.errors import BaopenError, InputError
from baopen.messages import Message, text
from baopen.simulation.runner import Runner

Json: TypeAlias = dict[str, Any]
ShowDraft: TypeAlias = Callable[[Json], object]
# Long work, which shows its progress and its result so far, and can be cancelled.
JobFunction: TypeAlias = Callable[[Runner, ShowDraft], Json]


class Document(NamedTuple):
    """An answer that is not JSON. With a `file_name` it is for saving."""

    content: str
    media_type: str
    file_name: str = ""

    @property
    def headers(self) -> dict[str, str]:
        saving = {"content-disposition": f'attachment; filename="{self.file_name}"'} if self.file_name else {}
        return {"content-type": self.media_type, **saving}


class Refusal(BaopenError):
    """A failure with an HTTP status of its own."""

    def __init__(self, key: str, /, status: HTTPStatus, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.status = status


def status_of(error: Exception) -> HTTPStatus:
    if isinstance(error, Refusal):
        return error.status
    return HTTPStatus.BAD_REQUEST if isinstance(error, InputError) else HTTPStatus.INTERNAL_SERVER_ERROR


def report_error(error: Exception, lang: str) -> Json:
    """Returns the message for the page. A fault of ours also leaves its traceback in the terminal."""
    if isinstance(error, MemoryError):
        return {"error": text("web.out_of_memory", lang)}
    if not isinstance(error, BaopenError):
        traceback.print_exception(error)
        key = "web.internal_error_on_site" if sys.platform == "emscripten" else "web.internal_error"
        return {"error": text(key, lang, reason=repr(error))}
    place = dict(_place_of(error.message))
    return {"error": error.message.render(lang)} | ({"place": place} if place else {})


def _place_of(problem: Message) -> Iterator[tuple[str, object]]:
    """Where a text is faulty, as far as the message says: its `line`, a `position`, and what was `found`."""
    for name, value in problem.arguments.items():
        if isinstance(value, Message):
            yield from _place_of(value)
        elif name in ("line", "position", "found"):
            yield name, value
