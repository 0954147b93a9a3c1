"""Errors that a user can mend. Each carries a catalogue key and arguments, so that it can be translated."""

from functools import partial
from typing import Any

from baopen.messages import Message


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
