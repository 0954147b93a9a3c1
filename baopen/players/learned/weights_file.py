"""The file that holds a learned player's weights."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.rows import WIDTH
from baopen.errors import InputError
from baopen.files.reading import Source, source_name
from baopen.players.guessing.features import GUESSING
from baopen.players.learned.archive import Header, read_archive, write_archive
from baopen.players.learned.layout import NetLayout, UnknownTable, layout_with
from baopen.players.learned.network import Stack
from baopen.players.learned.weights import WORTH_MARKS, PackedNets, WeightRows, Weights, within_range
from baopen.quoting import quoted
from baopen.rules import Rules

FIRST_FORMAT, SECOND_FORMAT, THIRD_FORMAT, FORMAT = (f"baopen-player/{version}" for version in (1, 2, 3, 4))
# The first two formats name no repertoires. A net learnt the second one together with this table.
CAME_WITH_SECOND_REPERTOIRE = "cards_left:12 unseen_trumps:12 trumps:4"

# Older files lack these nets. Without the first, every trump is weighed in full.
LATER_NETS = {"trump", "declarer_odds"}

Arrays = Mapping[str, NDArray[Any]]


def layout_header(layout: NetLayout) -> Header:
    repertoires = {name: net.repertoire for name, net in layout.play_nets.items()}
    coarse = [name for name, net in layout.play_nets.items() if net.is_coarse]
    return {"tables": layout.table_starts, "repertoires": repertoires, "coarse": coarse}


def save_weights(weights: Weights, path: Source) -> None:
    """The file is not compressed, because inflating it would take longer than all the rest of loading."""
    header = {"format": FORMAT, "rules": weights.rules.to_dict(), "margins": weights.margins}
    header |= layout_header(weights.layout)
    arrays = weights.nets.stored
    if weights.guessing:
        header["guessing_tables"] = GUESSING.table_starts
        arrays |= weights.guessing.stored
    write_archive(path, header, dict(sorted(arrays.items())))


def load_weights(path: Source, is_shipped: bool = False) -> Weights:
    formats = FORMAT, THIRD_FORMAT, SECOND_FORMAT, FIRST_FORMAT
    with read_archive(path, *formats, is_shipped=is_shipped) as (header, arrays):
        margins = tuple(map(float, header["margins"]))
        if len(margins) != len(WORTH_MARKS) or not np.isfinite(margins).all():
            raise ValueError("margins out of range")
        nets, guessing = (_nets_in if header["format"] == FORMAT else _older_nets_in)(header, arrays, path)
        return Weights(nets, margins, Rules.from_dict(header["rules"]), guessing)


def _nets_in(header: Header, arrays: Arrays, path: Source) -> tuple[PackedNets, PackedNets | None]:
    """Today's format has an array for each net."""

    def packed(stack: Stack, starts: Mapping[str, int]) -> PackedNets:
        _check_tables(stack, starts, path)
        stored = {name: arrays[name] for name in stack.nets}
        for name, net in stack.nets.items():
            if stored[name].dtype.str[1:] != "i2" or net.size > 2 * len(stored[name]):
                raise ValueError("the tables do not fit")
            if not net.is_coarse:  # Today's net may have more tables than the stored one.
                alone, head = Stack({name: net}), starts[f"{name}/head"]
                own = {table: first - head for table, first in starts.items() if table in alone.table_rows}
                stored[name] = rearranged(alone, _checked(stored[name]), own, path)[alone.span(name)]
        return PackedNets(stack, stored)

    guessing = packed(GUESSING, header["guessing_tables"]) if "guessing_tables" in header else None
    return packed(_named_layout(header, path), header["tables"]), guessing


def _older_nets_in(header: Header, arrays: Arrays, path: Source) -> tuple[PackedNets, PackedNets | None]:
    """The first format has all the weights in one array. The next two split them into low and high bytes."""

    def joined(prefix: str) -> WeightRows:
        lows, highs = arrays[f"{prefix}lows"], arrays[f"{prefix}highs"]
        if lows.dtype != np.int8 or highs.dtype != np.int8 or lows.shape != highs.shape:
            raise ValueError("not the two bytes of each weight")
        return _checked(np.left_shift(highs, 8, dtype=np.int16) + lows)

    is_first, guessing = header["format"] == FIRST_FORMAT, None
    if "guessing_tables" in header and not is_first:
        guessing = PackedNets.of_rows(
            GUESSING, rearranged(GUESSING, joined("guessing_"), header["guessing_tables"], path)
        )
    rows = _checked(arrays["rows"]) if is_first else joined("")
    layout = stored_layout(header, rows, path)
    return PackedNets.of_rows(layout, rearranged(layout, rows, header["tables"], path)), guessing


def _checked(rows: NDArray[Any]) -> WeightRows:
    if rows.dtype.str[1:] != "i2" or not within_range(rows):
        raise ValueError("weights out of range")
    return rows


def _named_layout(header: Header, path: Source) -> NetLayout:
    try:
        return layout_with(
            header["tables"], header.get("repertoires") or defaultdict(lambda: 1), header.get("coarse", ())
        )
    except UnknownTable as error:
        raise InputError("players.unknown_table", file=source_name(path), table=quoted(*error.args)) from None


def stored_layout(header: Header, stored: NDArray[Any], path: Source) -> NetLayout:
    """The layout that a file's header gives its `stored` rows."""
    layout, tables = _named_layout(header, path), header["tables"]
    if sum(len(layout.net_rows[net]) for net in layout.play_nets) > 2 * len(stored):
        raise ValueError("the tables do not fit")
    if header.get("repertoires"):
        return layout
    rows = rearranged(layout, stored, tables, path)
    marks = {net: layout.table_rows.get(f"{net}/{CAME_WITH_SECOND_REPERTOIRE}") for net in layout.play_nets}
    return layout_with(tables, {net: 2 if mark and rows[mark].any() else 1 for net, mark in marks.items()})


def _check_tables(stack: Stack, starts: Mapping[str, int], path: Source) -> None:
    for table in starts.keys() - stack.table_rows.keys():
        raise InputError("players.unknown_table", file=source_name(path), table=quoted(table))
    if not all(f"{name}/head" in starts for name in stack.nets.keys() - LATER_NETS):
        raise ValueError("a net is missing")


def rearranged(stack: Stack, stored: NDArray[Any], starts: Mapping[str, int], path: Source) -> NDArray[Any]:
    """A file's rows in the stack's order. Tables are found by name, and those that it lacks are zeros."""
    _check_tables(stack, starts, path)
    rows = np.zeros((stack.size, WIDTH), stored.dtype.type)
    for table, first in starts.items():
        target = rows[stack.table_rows[table]]
        target[:] = stored[first : first + len(target)].reshape(target.shape)
    return rows
