"""Deals as data: three pandas frames from a simulation or a file, or the same three as files."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from baopen.errors import BaopenError, InputError
from baopen.files.reading import Source, source_name, streamed_text
from baopen.files.writing import check_folder, writing
from baopen.game.record_files import read_deals, sound
from baopen.game.replay import Replay, replay_record
from baopen.messages import message
from baopen.notation.facts import Given
from baopen.rules import Rules
from baopen.simulation.columns import FLAGS, MISSING, WIDE, WORDS, Columns, DealArrays, Tables, tables_of
from baopen.simulation.count import Count, count_for
from baopen.simulation.games import GameSeries, Simulation, Stream, as_arrays, simulate
from baopen.simulation.settings import RunOptions, Settings
from baopen.simulation.summaries import Shown
from baopen.store.deals import FollowedDeal, PastedText, PlayedDeal, read_line
from baopen.store.folder import counted_and_others, in_totals

if TYPE_CHECKING:
    import pandas as pd

DEALS_AT_ONCE = 1000  # of a file
CHUNKS_A_ROW_GROUP = 16  # of a Parquet file, which keeps a note of each group in memory
NEVER_MISSING = ("deal", "seat", "trick", "leader", "winner", "size")


@dataclass(frozen=True, eq=False)
class Frames(Shown):
    """The frames join on `deal`, which counts from 1. `simulation` sums up deals that were simulated."""

    deals: "pd.DataFrame"
    seats: "pd.DataFrame"
    tricks: "pd.DataFrame | None"
    simulation: Simulation | None = None


def deal_frames(
    deals: int | None = None, *, given: Given = None, tricks: bool = False, **options: Any
) -> Frames:
    """The deals that `simulate` plays with these options. The frame of `tricks` is made only if asked for."""
    parts: list[Tables] = []
    options["deals"] = deals
    simulation = simulate(given=given, stream=_stream(options, tricks, Tables._make, parts.append), **options)
    return Frames(*_joined(parts), simulation)


def read_frames(source: Source, rules: Rules | None = None, *, tricks: bool = True) -> Frames:
    """The deals of a file of records, notes or History's export. `rules` apply where a deal names none."""
    count, parts, first = count_for(Settings.of({}, 1)), [], 0
    for _, same_rules in groupby(_deals_in(source, rules), lambda found: found[0].record.rules):
        while some := list(islice(same_rules, DEALS_AT_ONCE)):
            arrays = DealArrays.of_replays(first, [replay for replay, _ in some], [name for _, name in some])
            parts.append(tables_of(arrays, count, tricks))
            first += len(some)
    if not parts:
        raise InputError("record.no_records", file=source_name(source))
    return Frames(*_joined(parts))


def _deals_in(source: Source, rules: Rules | None) -> Iterator[tuple[Replay, str]]:
    """Of an export: the deals that count in History's totals, the oldest first, and then the pasted ones."""
    with streamed_text(source) as (text, beginning, name):
        if '"baopen-page-' not in beginning.lstrip().partition("\n")[0][:100]:
            yield from ((replay, "file") for replay in map(sound, read_deals(text, beginning, name, rules)))
            return
        lines = ((number, line.lstrip("\ufeff")) for number, line in enumerate(text, 1) if line.strip())
        try:
            kept = [read_line(line, message("web.line_of", name=name, number=at)) for at, line in lines]
        except BaopenError as damage:
            raise InputError(damage.key, **damage.message.arguments) from damage
    played, _ = counted_and_others(each for each in kept if isinstance(each, PlayedDeal))
    followed, _ = counted_and_others(each for each in kept if isinstance(each, FollowedDeal))
    for deal in in_totals(played, followed):
        yield replay_record(deal.record()), "played" if isinstance(deal, PlayedDeal) else "followed"
    for pasted in (each for each in kept if isinstance(each, PastedText)):
        yield from ((replay, "pasted") for replay in pasted.deals() if isinstance(replay, Replay))


def _stream(
    options: Any, tricks: bool, convert: Callable[[Tables], Any], takes: Callable[[Any], object]
) -> Stream:
    return Stream(partial(_converted, convert, count_for(Settings.of(options, 1)), tricks), takes, tricks)


def _converted(convert: Callable[[Tables], Any], count: Count, tricks: bool, games: GameSeries) -> Any:
    return convert(tables_of(as_arrays(games), count, tricks))


def _joined(parts: list[Tables]) -> tuple["pd.DataFrame", "pd.DataFrame", "pd.DataFrame | None"]:
    deals, seats, tricks = ([table for table in tables if table] for tables in zip(*parts, strict=True))
    return _frame(deals), _frame(seats), _frame(tricks) if tricks else None


def _frame(parts: list[Columns], deal_type: type = np.int32) -> "pd.DataFrame":
    """It empties the `parts` column by column, so that no table is ever held twice."""
    import pandas as pd

    def typed(name: str, values: NDArray[Any]) -> Any:
        missing = values == MISSING
        if name in WORDS:
            return pd.Categorical.from_codes(np.where(missing, -1, values), pd.Index(WORDS[name]))
        if name in FLAGS:
            return pd.arrays.BooleanArray(values == 1, missing)
        small_type = np.int16 if name in WIDE or name.endswith("points") else np.int8
        narrow: NDArray[Any] = values.astype(deal_type if name == "deal" else small_type)
        return narrow if name in NEVER_MISSING else pd.arrays.IntegerArray(narrow, missing)

    columns = ((name, np.concatenate([part.pop(name) for part in parts])) for name in list(parts[0]))
    return pd.DataFrame({name: typed(name, values) for name, values in columns}, copy=False)


def export_frames(folder: Source, form: str = "csv", **options: Any) -> Simulation:
    """Runs `simulate`, and streams the three frames into a folder. Only complete files appear."""
    if form == "parquet" and not find_spec("pyarrow"):
        raise InputError("files.needs_pyarrow")
    paths = [check_folder(folder) / name for name in export_names(form)]
    with ExitStack() as files:
        streams = [files.enter_context(writing(path)) for path in paths]
        writers = [
            _CsvFile(stream) if form == "csv" else files.enter_context(closing(_ParquetFile(stream)))
            for stream in streams
        ]

        def write(tables: Iterable[Any]) -> None:
            for writer, table in zip(writers, tables, strict=True):
                writer.write(table)

        run: Any = {name: value for name, value in options.items() if name in RunOptions.__annotations__}
        return simulate(stream=_stream(run, True, _as_csv if form == "csv" else list, write), **options)


def export_names(form: str) -> list[str]:
    return [f"{name}.{form}" for name in Tables._fields]


def _as_csv(tables: Tables) -> list[tuple[bytes, bytes]]:
    """Each table's header and rows. Looking cells up as padded bytes is far quicker than formatting them."""

    def cells(name: str, values: NDArray[Any], end: str) -> NDArray[np.uint8]:
        words, low = WORDS.get(name, ("false", "true") if name in FLAGS else ()), values.min()
        seen = np.flatnonzero(counts := np.bincount(values - low)) + low
        texts = ("" if value == MISSING else words[value] if words else value for value in seen.tolist())
        padded: NDArray[Any] = np.array([f"{text}{end}" for text in texts], "S")[np.cumsum(counts > 0) - 1]
        return np.frombuffer(padded[values - low], np.uint8).reshape(len(values), -1)

    def rows(table: Columns) -> bytes:
        if not len(table["deal"]):
            return b""
        ends = "," * (len(table) - 1) + "\n"
        padded = np.hstack([cells(*column, end) for column, end in zip(table.items(), ends, strict=True)])
        return padded.tobytes().translate(None, b"\0")

    return [(f"{','.join(table)}\n".encode(), rows(table)) for table in tables if table]


class _CsvFile:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._has_header = stream, False

    def write(self, table: tuple[bytes, bytes]) -> None:
        self._stream.writelines(table[self._has_header :])
        self._has_header = True


class _ParquetFile:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._waiting: list[Columns] = []
        self._writer: Any = None

    def close(self) -> None:
        self._flush()
        if self._writer:
            self._writer.close()

    def write(self, table: Columns) -> None:
        self._waiting.append(table)
        if len(self._waiting) == CHUNKS_A_ROW_GROUP:
            self._flush()

    def _flush(self) -> None:
        import pyarrow.parquet

        if self._waiting:
            group = pyarrow.Table.from_pandas(_frame(self._waiting, np.int64), preserve_index=False)
            self._writer = self._writer or pyarrow.parquet.ParquetWriter(self._stream, group.schema)
            self._writer.write_table(group)
            self._waiting = []
