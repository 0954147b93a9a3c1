"""A training run's state, kept so that the same command can go on after any interruption."""

import json
from pathlib import Path

import numpy as np

from baopen.errors import InputError
from baopen.files.reading import source_name
from baopen.limits import MAX_CHECKPOINT_BYTES
from baopen.players.learned.archive import Header, read_archive, write_archive
from baopen.players.learned.network import Stack
from baopen.players.learned.weights_file import layout_header, rearranged, stored_layout
from baopen.players.styles import was_shipped_as
from baopen.quoting import printable
from baopen.training.critic import Critic, critic_stack
from baopen.training.learner import Learner
from baopen.training.self_play import Trainee

FIRST_FORMAT, SECOND_FORMAT, FORMAT = (f"baopen-training-checkpoint/{version}" for version in (1, 2, 3))
# The first format did not say where its tables lie.
FIRST_FORMAT_TABLES = Path(__file__).with_name("checkpoint_1_tables.json")
USUAL_SETTINGS = {"trim": False, "style": "default", "against": []}  # for those that older files lack
ARRAYS = {"weights": "weights", "momentum": "momentum", "power": "variance"}  # in the file, and the learner


def checkpoint_of(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def save_checkpoint(path: Path, settings: Header, trainee: Trainee) -> None:
    header = {
        "format": FORMAT,
        "settings": settings,
        "steps": trainee.learner.steps,
        "played": trainee.played,
    }
    header |= layout_header(trainee.layout)
    arrays = {name: getattr(trainee.learner, field) for name, field in ARRAYS.items()}
    if critic := trainee.critic:
        header["critic"] = layout_header(critic.seen) | {"steps": critic.learner.steps}
        header["critic_tables"] = critic.learner.stack.table_starts
        arrays |= {f"critic_{name}": getattr(critic.learner, field) for name, field in ARRAYS.items()}
    write_archive(path, header, arrays)


def load_checkpoint(path: Path, settings: Header, from_default: bool = False) -> Trainee:
    """One made with other settings is refused, and left alone. A run keeps the nets that it began with."""
    with read_archive(path, FORMAT, SECOND_FORMAT, FIRST_FORMAT, most_bytes=MAX_CHECKPOINT_BYTES) as (
        header,
        arrays,
    ):
        theirs, settings = (USUAL_SETTINGS | given for given in (header["settings"], settings))
        if header["format"] == FIRST_FORMAT:
            header["tables"] = json.loads(FIRST_FORMAT_TABLES.read_text(encoding="utf-8"))
            del theirs["rows"]
        if from_default and was_shipped_as(theirs["from"], "default"):
            del theirs["from"]
        differing = [f"{key}={json.dumps(value)}" for key, value in theirs.items() if settings[key] != value]
        if differing:
            raise InputError(
                "players.other_checkpoint", file=source_name(path), settings=printable(", ".join(differing))
            )

        def learner_of(stack: Stack, prefix: str, steps: int) -> Learner:
            weights, momentum, variance = (
                rearranged(stack, arrays[prefix + name].astype(np.float32), header[f"{prefix}tables"], path)
                for name in ARRAYS
            )
            return Learner(weights, momentum, variance, stack, int(steps))

        layout, critic = stored_layout(header, arrays["weights"], path), None
        if "critic" in header:
            seen = stored_layout(header["critic"], arrays["critic_weights"], path)
            critic = Critic(seen, learner_of(critic_stack(seen), "critic_", header["critic"]["steps"]))
        return Trainee(layout, learner_of(layout, "", header["steps"]), critic, int(header["played"]))
