"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1
    BAD_INPUT = 2
    INTERRUPTED = 130
