"""Results as the dicts and lists of JSON, and as the flat rows of CSV."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from baopen.cards import Cards
from baopen.messages import Message
from baopen.simulation.intervals import Estimate


def plain(value: object, without: tuple[str, ...] = ()) -> Any:
    """Dataclasses, mappings and tuples, however nested, `without` some of the outermost fields.

    Cards become their canonical text, and messages English.
    """
    if isinstance(value, Cards | Message):
        return str(value)
    if is_dataclass(value):
        return {
            part.name: plain(getattr(value, part.name)) for part in fields(value) if part.name not in without
        }
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value


def flat(value: object, without: tuple[str, ...] = ()) -> dict[str, Any]:
    """A dataclass as one row, with three cells for each estimate."""
    row: dict[str, Any] = {}
    for name, cell in plain(value, without).items():
        part = getattr(value, name)
        row |= part.columns(name) if isinstance(part, Estimate) else {name: cell}
    return row
