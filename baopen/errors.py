"""Errors that a user can mend. Each carries a catalogue key and arguments, so that it can be translated."""

from functools import partial
from types import NoneType
from typing import Any

from baopen.messages import Message
from baopen.quoting import quoted


class BaopenError(Exception):
    """A failure with a message for the user."""

    def __init__(self, key: str, /, **arguments: object) -> None:
        super().__init__(key)
        self.key = key
        self.arguments = arguments

    @property
    def message(self) -> Message:
        return Message(self.key, self.arguments)

    def __str__(self) -> str:
        return self.message.render()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.key, **self.arguments), ()


class InputError(BaopenError, ValueError):
    """Something that the user gave cannot be used."""


class IllegalPlay(InputError):
    """A play that the rules forbid; `seat` tried it."""

    def __init__(self, key: str, /, seat: int, **arguments: object) -> None:
        super().__init__(key, seat=seat, **arguments)
        self.seat = seat


def check_type(name: str, value: object, *kinds: type) -> None:
    """Refuses an argument of the Python API that is none of these kinds."""
    if not isinstance(value, kinds):
        wanted = " | ".join("None" if kind is NoneType else kind.__name__ for kind in kinds)
        raise InputError("values.wrong_type", name=name, wanted=wanted, found=quoted(value))
