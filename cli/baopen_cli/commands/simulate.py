"""`baopen simulate`: whole games."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import baopen
from baopen.files.writing import writing_text
from baopen_cli.command import command
from baopen_cli.options import RUN_OPTIONS, Options, shared, versus_option
from baopen_cli.output import Destinations, announce, present
from baopen_cli.process import Status
from baopen_cli.simulator import Simulator


@command
@versus_option()
@shared(*RUN_OPTIONS, "format", "chart", "report", record="option.record_all")
def simulate(versus: tuple[str, ...], **options: Unpack[Options]) -> Status:
    destinations = Destinations(options)
    record = destinations.record
    with Simulator(options) as simulator, _recorder(record) as recorder:
        play_games = partial(baopen.simulate, versus=versus)
        # Turning a deal into text costs more than playing it, so the timed pilot run does that too.
        discarder: dict[str, Any] = dict.fromkeys(recorder, repr)
        result = simulator.run(partial(play_games, **recorder), pilot=partial(play_games, **discarder))
    try:
        present(result, options["format"], result.to_rows())
    finally:
        if record:
            announce(record)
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
