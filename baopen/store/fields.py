"""Dataclasses as stored JSON. Each field names its key, so that renaming the field breaks no file.

>>> @dataclass
... class Score:
...     points: Annotated[int, Key("p")]
>>> to_stored(Score(5)), from_stored(Score, {"p": 5})
({'p': 5}, Score(points=5))
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

_JSON_TYPES: dict[type, tuple[type, ...]] = {int: (int,), float: (int, float), str: (str,), bool: (bool,)}


@dataclass(frozen=True)
class Key:
    name: str


def _keys_of(kind: Any) -> dict[str, tuple[str, Any]]:
    """The name and the type of each field, by its key."""
    marked, plain = get_type_hints(kind, include_extras=True), get_type_hints(kind)
    return {marked[part.name].__metadata__[-1].name: (part.name, plain[part.name]) for part in fields(kind)}


keys_of: Callable[[Any], dict[str, tuple[str, Any]]] = cache(_keys_of)


def to_stored(value: Any) -> Any:
    if is_dataclass(value):
        return {key: to_stored(getattr(value, name)) for key, (name, _) in keys_of(type(value)).items()}
    if isinstance(value, dict):
        return {key: to_stored(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [to_stored(part) for part in value]
    if isinstance(value, np.ndarray | np.integer):
        return {"shape": value.shape, "values": value.ravel().tolist()}
    return value


def from_stored(kind: Any, data: Any) -> Any:
    """A value of this type. Data of any other shape raises `LookupError`, `TypeError` or `ValueError`."""
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any:
        return data
    if origin in (Union, UnionType):
        if NoneType in parts:
            return None if data is None else from_stored(parts[0], data)
        return _checked(data, *parts)
    if origin is Literal:
        return parts[parts.index(data)]
    if kind in _JSON_TYPES:
        return _checked(data, *_JSON_TYPES[kind])
    if origin is list:
        return [from_stored(parts[0], part) for part in _checked(data, list)]
    if origin is dict:
        return {key: from_stored(parts[1], part) for key, part in _checked(data, dict).items()}
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: from_stored(part, data[key]) for key, (name, part) in keys_of(kind).items()})
    if isinstance(kind, type) and issubclass(kind, tuple):  # A named tuple is stored as a list.
        pairs = zip(get_type_hints(kind).values(), _checked(data, list), strict=True)
        return kind(*(from_stored(*pair) for pair in pairs))
    return np.array(data["values"], np.int64).reshape(data["shape"])


def _checked(data: Any, *kinds: type) -> Any:
    if type(data) not in kinds:
        raise TypeError(f"a {type(data).__name__} is stored where none belongs")
    return data
