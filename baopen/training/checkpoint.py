"""A training run's state, kept so that the same command can go on after any interruption."""

import json
from pathlib import Path

import numpy as np

from baopen.errors import InputError
from baopen.files.reading import source_name
from baopen.players.learned.archive import Header, read_archive, write_archive
from baopen.players.learned.features import PLAYING
from baopen.players.learned.weights import is_same_choice, rearranged
from baopen.quoting import printable
from baopen.training.learner import Learner

FORMAT = "baopen-training-checkpoint/2"
# The first format did not say where its tables lie.
FIRST_FORMAT = "baopen-training-checkpoint/1"
FIRST_FORMAT_TABLES = Path(__file__).with_name("checkpoint_1_tables.json")
ARRAYS = {"weights": "weights", "momentum": "momentum", "power": "variance"}  # in the file, and the learner


def checkpoint_of(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def save_checkpoint(path: Path, settings: Header, learner: Learner, played: int) -> None:
    header = {"format": FORMAT, "settings": settings, "steps": learner.steps, "played": played}
    header["tables"] = PLAYING.table_starts
    write_archive(
        path, header, {name: getattr(learner, field) for name, field in ARRAYS.items()}, compress=False
    )


def load_checkpoint(path: Path, settings: Header) -> tuple[Learner, int]:
    """The learner and the deals played so far. One made with other settings is refused, and left alone.

    Tables that came after the checkpoint start at zero.
    """
    with read_archive(path, FORMAT, FIRST_FORMAT) as (header, arrays):
        theirs = header["settings"]
        if header["format"] == FIRST_FORMAT:
            header["tables"] = json.loads(FIRST_FORMAT_TABLES.read_text(encoding="utf-8"))
            del theirs["rows"]
        if is_same_choice(theirs["from"], settings["from"]):
            del theirs["from"]
        differing = [f"{key}={json.dumps(value)}" for key, value in theirs.items() if settings[key] != value]
        if differing:
            raise InputError(
                "players.other_checkpoint", file=source_name(path), settings=printable(", ".join(differing))
            )
        weights, momentum, variance = (
            rearranged(PLAYING, arrays[name].astype(np.float32), header["tables"], path) for name in ARRAYS
        )
        return Learner(weights, momentum, variance, int(header["steps"])), int(header["played"])
