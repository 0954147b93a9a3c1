"""A training run's state, kept so that the same command can go on after any interruption."""

import json
from pathlib import Path

import numpy as np

from baopen.compiler.rows import WIDTH
from baopen.errors import InputError
from baopen.files import source_name
from baopen.players.learned.archive import Header, read_archive, write_archive
from baopen.players.learned.features import ALL_ROWS
from baopen.quoting import printable
from baopen.training.learner import Learner

FORMAT = "baopen-training-checkpoint/1"
ARRAYS = {"weights": "weights", "momentum": "momentum", "power": "variance"}  # in the file, and the learner


def checkpoint_of(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def save_checkpoint(path: Path, settings: Header, learner: Learner, played: int) -> None:
    header = {"format": FORMAT, "settings": settings, "steps": learner.steps, "played": played}
    write_archive(
        path, header, {name: getattr(learner, field) for name, field in ARRAYS.items()}, compress=False
    )


def load_checkpoint(path: Path, settings: Header) -> tuple[Learner, int]:
    """The learner and the deals played so far. One made with other settings is refused, and left alone."""
    with read_archive(path, FORMAT) as (header, arrays):
        differing = [
            f"{key}={json.dumps(value)}"
            for key, value in header["settings"].items()
            if settings[key] != value
        ]
        if differing:
            raise InputError(
                "players.other_checkpoint", file=source_name(path), settings=printable(", ".join(differing))
            )
        weights, momentum, variance = (
            arrays[name].astype(np.float32).reshape(ALL_ROWS, WIDTH) for name in ARRAYS
        )
        return Learner(weights, momentum, variance, int(header["steps"])), int(header["played"])
