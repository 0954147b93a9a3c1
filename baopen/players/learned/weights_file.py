"""The file of a learned player's weights: arrays and a JSON header in one .npz file, with no pickle."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.rows import WIDTH
from baopen.errors import InputError
from baopen.files.reading import Source, check_archive, read_bytes, source_name
from baopen.files.writing import writing
from baopen.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from baopen.players.bidding.strategy import Strategy
from baopen.players.guessing.features import GUESSING
from baopen.players.learned.layout import NetLayout, UnknownTable, layout_with
from baopen.players.learned.network import Stack, pack_net
from baopen.players.learned.weights import PackedNets, Weights, within_range
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.store.fields import from_stored, to_stored
from baopen.store.formats import FORMER_MARGINS_AT, PLAYER, Format, Stored

# A file may lack these nets. Without `trump`, every trump is evaluated in full.
OPTIONAL_NETS = {"trump", "declarer_odds"}


def write_archive(path: Source, header: Stored, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Equal contents give equal bytes. Nothing is compressed, since that would make loading slow."""
    with writing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo("header.json"), json.dumps(header, indent=1))
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue())


@contextmanager
def read_archive(
    path: Source, form: Format, most_bytes: int | None = None, is_shipped: bool = False
) -> Iterator[Stored]:
    """Yields the header, with its "arrays". A lookup or shape error in the block is reported as damage."""
    name = source_name(path)
    damaged = InputError("players.damaged", file=name, format=form.name)
    if not is_shipped:  # These checks read the whole archive, which would delay every command.
        data = read_bytes(path, most_bytes or MAX_FILE_BYTES)
        if not zipfile.is_zipfile(io.BytesIO(data)):
            raise damaged
        check_archive(data, name, most_bytes or MAX_UNPACKED_BYTES)
    try:
        with np.load(path if is_shipped else io.BytesIO(data), allow_pickle=False) as archive:
            header = json.loads(archive["header.json"])
            if (found := header["format"]) not in form.names:
                raise InputError("players.unknown_format", file=name, found=quoted(found), format=form.name)
            yield form.upgraded(found, header | {"arrays": archive})
    except InputError:
        raise
    except (LookupError, ValueError, TypeError, AttributeError, EOFError, MemoryError, RecursionError):
        raise damaged from None


def layout_header(layout: NetLayout) -> Stored:
    candidate_sets = {name: net.candidate_set for name, net in layout.play_nets.items()}
    quantized = [name for name, net in layout.play_nets.items() if net.is_quantized]
    return {"tables": layout.table_starts, "repertoires": candidate_sets, "coarse": quantized}


def save_weights(weights: Weights, path: Source) -> None:
    def starts_in_own_net(stack: Stack) -> dict[str, int]:
        return {
            f"{name}/{table}": rows.start
            for name, net in stack.nets.items()
            for table, rows in net.tables.items()
        }

    header: Stored = {"format": PLAYER.name, "rules": weights.rules.to_dict()}
    header |= {"strategy": to_stored(weights.strategy), "margins": weights.former_margins}
    header |= layout_header(weights.layout) | {"tables": starts_in_own_net(weights.layout)}
    header["packed"], arrays = header["coarse"], weights.nets.stored
    if weights.guessing:
        header["guessing_tables"] = starts_in_own_net(GUESSING)
        arrays |= weights.guessing.stored
    write_archive(path, header, dict(sorted(arrays.items())))


def load_weights(path: Source, is_shipped: bool = False) -> Weights:
    with read_archive(path, PLAYER, is_shipped=is_shipped) as stored:
        margins = tuple(map(float, stored["margins"]))
        if len(margins) not in (0, len(FORMER_MARGINS_AT)) or not np.isfinite(margins).all():
            raise ValueError("margins out of range")
        strategy = from_stored(Strategy | None, stored["strategy"])
        nets = _nets_in(stored, stored_layout(stored, path), stored["tables"], path)
        guessing = None
        if "guessing_tables" in stored:
            guessing = _nets_in(stored, GUESSING, stored["guessing_tables"], path)
        return Weights(nets, Rules.from_dict(stored["rules"]), strategy, guessing, margins)


def _nets_in(stored: Stored, stack: Stack, starts: Mapping[str, int], path: Source) -> PackedNets:
    _check_tables(stack, starts, path)
    nets = {}
    for name, net in stack.nets.items():
        alone = Stack({name: net})
        own = {table: first for table, first in starts.items() if table in alone.table_rows}
        rows = stored["arrays"][name] if own else np.zeros((net.size, WIDTH), np.int16)
        if rows.dtype.str[1:] != "i2" or net.size > 2 * len(rows):
            raise ValueError("the tables do not fit")
        if name not in stored["packed"]:
            if not within_range(rows):
                raise ValueError("weights out of range")
            rows = rearranged(alone, rows, own, path)[alone.span(name)]
            rows = pack_net(rows, is_quantized=True) if net.is_quantized else rows
        nets[name] = rows
    return PackedNets(stack, nets)


def stored_layout(header: Stored, path: Source) -> NetLayout:
    try:
        layout = layout_with(header["tables"], header["repertoires"], header["coarse"])
    except UnknownTable as error:
        raise InputError("players.unknown_table", file=source_name(path), table=quoted(*error.args)) from None
    if layout.size * WIDTH > MAX_UNPACKED_BYTES:
        raise ValueError("no file could hold these tables")
    return layout


def _check_tables(stack: Stack, starts: Mapping[str, int], path: Source) -> None:
    for table in starts.keys() - stack.table_rows.keys():
        raise InputError("players.unknown_table", file=source_name(path), table=quoted(table))
    if not all(f"{name}/head" in starts for name in stack.nets.keys() - OPTIONAL_NETS):
        raise ValueError("a net is missing")


def rearranged(stack: Stack, stored: NDArray[Any], starts: Mapping[str, int], path: Source) -> NDArray[Any]:
    """A file's rows in the stack's order. Tables are found by name, and missing tables are zeros."""
    _check_tables(stack, starts, path)
    rows = np.zeros((stack.size, WIDTH), stored.dtype.type)
    for table, first in starts.items():
        target = rows[stack.table_rows[table]]
        target[:] = stored[first : first + len(target)].reshape(target.shape)
    return rows
