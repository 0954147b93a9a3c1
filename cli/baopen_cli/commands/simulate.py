"""`baopen simulate`: whole games."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import baopen
from baopen.errors import InputError
from baopen.files.writing import writing_text
from baopen_cli.options import RUN_OPTIONS, Options, command, one_of, option, shared
from baopen_cli.output import Destinations, announce, checked_folder, present
from baopen_cli.process import Status
from baopen_cli.simulator import Simulator


@command(*RUN_OPTIONS, "format", "chart", "report", versus="versus.option", record="option.record_all")
@shared("given", "given.option_whole_deals")
@option("--export", "DIR", "option.export")
@option("--export-format", "FORMAT", "option.export_format", one_of("csv", "parquet"))
def simulate(options: Options, export: str | None, export_format: str | None) -> Status:
    if export_format and not export:
        raise InputError("cli.needs_option", option="--export-format", other="--export")
    destinations, simulator = Destinations(options), Simulator(options)
    record, exported = destinations.record, []
    with _recorder(record) as recorder:
        play_games = work = partial(baopen.simulate, given=options.given, versus=options.versus)
        if export:
            from baopen.frames import export_frames, export_names

            names = export_names(export_format or "csv")
            exported = [checked_folder(export, names, options) / name for name in names]
            work = partial(export_frames, export, export_format or "csv", **play_games.keywords)
        # Turning a deal into text costs more than playing it, so the timed pilot run does that too.
        discarder: dict[str, Any] = dict.fromkeys(recorder, repr)
        result = simulator.run(partial(work, **recorder), pilot=partial(play_games, **discarder))
    try:
        present(result, options)
    finally:
        for written in filter(None, (record, *exported)):
            announce(written)
        destinations.draw(result, stopped=result.run.partial)
    return simulator.status


@contextmanager
def _recorder(path: Path | None) -> Iterator[dict[str, Any]]:
    """Yields the keyword argument that writes each deal to `path`. After an exception no file appears."""
    if path is None:
        yield {}
    elif path.suffix.lower() == ".csv":
        from baopen.simulation.games import ROW_COLUMNS

        with writing_text(path) as stream:
            writer = csv.DictWriter(stream, ROW_COLUMNS, lineterminator="\n")
            writer.writeheader()
            yield {"on_row": writer.writerow}
    else:
        with writing_text(path) as stream:
            yield {"on_record": lambda record: stream.write(record.to_json() + "\n")}
