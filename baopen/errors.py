"""Errors that a user can mend.

The base classes are defined in `baopen.messages`, as they carry a `Message`, and a message can raise one.
"""

from collections.abc import Callable
from types import NoneType
from typing import TypeVar

from baopen.messages import BaopenError as BaopenError
from baopen.messages import InputError as InputError
from baopen.quoting import quoted

_Read = TypeVar("_Read")


class IllegalPlay(InputError):
    """A play that the rules forbid; `seat` tried it."""

    def __init__(self, key: str, /, seat: int, **arguments: object) -> None:
        super().__init__(key, seat=seat, **arguments)
        self.seat = seat


def or_none(parse: Callable[..., _Read], *arguments: object) -> _Read | None:
    """What `parse` makes of the arguments, or None if it refuses them."""
    try:
        return parse(*arguments)
    except InputError:
        return None


def check_type(name: str, value: object, *kinds: type) -> None:
    """Refuses an argument of the Python API that is none of these kinds."""
    if not isinstance(value, kinds):
        wanted = " | ".join("None" if kind is NoneType else kind.__name__ for kind in kinds)
        raise InputError("values.wrong_type", name=name, wanted=wanted, found=quoted(value))
