"""Learning a player by self-play: the whole run, and its checkpoint."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.files.reading import Source, source_name
from baopen.files.writing import check_destination, discard
from baopen.limits import MAX_CHECKPOINT_BYTES
from baopen.players.bidding.bidder import Bidder
from baopen.players.learned.layout import PLAYING
from baopen.players.learned.network import Stack
from baopen.players.learned.weights import PackedNets, Weights
from baopen.players.learned.weights_file import (
    layout_header,
    read_archive,
    rearranged,
    save_weights,
    stored_layout,
    write_archive,
)
from baopen.players.player import Player
from baopen.players.seat import Policy
from baopen.players.styles import STYLES, shipped_weights, was_shipped_as
from baopen.quoting import printable, quoted
from baopen.simulation.equilibrium import play_contests, solve_auction
from baopen.simulation.playout import line_up_of
from baopen.simulation.runner import Interrupted, Runner
from baopen.simulation.settings import RunInfo, RunOptions, player_of, start_run
from baopen.store.formats import TRAINING_CHECKPOINT, Stored
from baopen.training.critic import Critic, critic_stack
from baopen.training.guessing import learn_guessing
from baopen.training.learner import Learner, carried_over
from baopen.training.self_play import SEATS_OF, Roles, Schedule, Trainee, play_round

DEFAULT_DEALS = 30_000_000
RATE_FROM_NOTHING, RATE_FROM_WEIGHTS = 0.025, 0.002
BIDDER_SHARE = 20  # one deal in this many solves the auction
MOST_BIDDER_DEALS = 2_000_000
# Guessing is learnt last, from one extra game per this many deals. Too few games would make it worse.
GUESSING_SHARE = 400
FEWEST_GUESSING_GAMES, USUAL_GUESSING_GAMES, MOST_GUESSING_GAMES = 20_000, 1_000_000, 2_000_000


@dataclass(frozen=True)
class Training:
    """`file` holds the player, or the checkpoint if the run is partial. `resumed` deals came from before."""

    file: Path
    resumed: int
    run: RunInfo

    def to_dict(self) -> dict[str, Any]:
        return {"file": str(self.file), "resumed": self.resumed, **self.run.to_dict()}


def train(
    out: Source,
    *,
    start: Player | Source | None = None,
    roles: Roles | Literal["bids", "guesses"] = "all",
    rate: float | None = None,
    trim: bool = False,
    style: str = "default",
    against: Iterable[Player | Source] = (),
    **options: Unpack[RunOptions],
) -> Training:
    """Learns a player, from nothing or from the weights of `start`, and writes it to `out`.

    `roles` may be "declarer" or "defenders", which leaves the other role as it was, or "bids" or "guesses"
    for those alone. The run goes on from the checkpoint beside `out` if there is one,
    and may overshoot `deals` by a step. The nets trained get the latest tables; `trim` drops their others.
    The player learns the habits of a `style`, and besides itself it meets the players that it is `against`.
    """
    origin = _weights_of(start)
    if roles not in (*SEATS_OF, "bids", "guesses"):
        raise InputError("players.unknown_roles", roles=quoted(roles))
    if style not in STYLES:
        raise InputError("players.unknown_style", style=quoted(style), styles=", ".join(STYLES))
    rivals = [player_of(rival, "default") for rival in against]
    policies = tuple(policy for of_rival in line_up_of(rivals) for policy in of_rival)
    if rate is not None and not 0 < rate <= 1:
        raise InputError("players.bad_rate", rate=quoted(rate))
    path = check_destination(out)
    if roles == "bids" or roles == "guesses":
        return _train_one_stage(roles, path, origin, policies, rate, options)
    checkpoint = check_destination(checkpoint_of(path))
    with start_run(options, DEFAULT_DEALS) as (settings, runner):
        _refuse_cluster(runner)
        bidder_deals = min(settings.deals // BIDDER_SHARE, MOST_BIDDER_DEALS) // SEATS
        first_rate = rate or (RATE_FROM_WEIGHTS if origin else RATE_FROM_NOTHING)
        schedule = Schedule(
            deals=settings.deals - SEATS * bidder_deals,
            seed=settings.seed,
            rules=settings.rules,
            roles=roles,
            rate=first_rate,
            # These nets have few playouts and no critic: at a high rate they forget more than they learn.
            declaring_rate=min(first_rate, RATE_FROM_WEIGHTS) if origin else first_rate,
            style=STYLES[style],
            rivals=policies,
        )
        identity = {
            "deals": settings.deals,
            "seed": schedule.seed,
            "rules": schedule.rules.changes(),
            "roles": roles,
            "rate": schedule.rate,
            "trim": trim,
            "style": style,
            "against": [rival.fingerprint for rival in rivals],
            "from": origin and origin.fingerprint,
        }
        if checkpoint.exists():
            trainee = load_checkpoint(checkpoint, identity, from_default=origin is shipped_weights())
        else:
            trainee = _trainee(origin, schedule, trim)
        resumed, learner, layout = trainee.played, trainee.learner, trainee.layout
        # An older checkpoint may lack a whole net.
        learner.wake_units(filter(learner.lacks, schedule.nets(layout.nets)), schedule.seed)
        learner.ignore(schedule.style.ignores)
        played = resumed
        runner.expect(settings.deals, played)
        with suppress(Interrupted):
            while played < schedule.deals:
                play_round(schedule, trainee, runner)
                _save_checkpoint(checkpoint, identity, trainee)
                played = trainee.played
            rows = learner.used_rows(carried_over(origin.rows, origin.layout, layout) if origin else None)
            strategy, guessing = (origin.strategy, origin.guessing) if origin else (None, None)
            weights = Weights(PackedNets.of_rows(layout, rows), schedule.rules, strategy, guessing)
            weights = weights.made_quantized(schedule.nets(layout.nets))
            weights = _with_solved_auction(weights, schedule.rivals, bidder_deals, schedule.seed, runner)
            in_all, games = runner.done, min(settings.deals // GUESSING_SHARE, MOST_GUESSING_GAMES)
            if roles == "all" and style == "default" and games >= FEWEST_GUESSING_GAMES:
                weights = learn_guessing(weights, schedule.rivals, games, schedule.seed, runner)
            save_weights(weights, path)
            discard(checkpoint)
            played = in_all
        if played == 0:
            raise Interrupted
        unfinished = checkpoint.exists()
        run = RunInfo(played, schedule.seed, str(out), str(out), 0, schedule.rules, partial=unfinished)
        return Training(checkpoint if unfinished else path, resumed, run)


def _trainee(origin: Weights | None, schedule: Schedule, trim: bool) -> Trainee:
    """A new trainee. Its critic keeps every table of the origin, so it can teach what trimmed tables knew."""
    first_layout, seed = origin.layout if origin else PLAYING, schedule.seed
    first_rows = origin.rows if origin else Learner.starting_from(None, seed, PLAYING).rounded
    nets = schedule.nets(PLAYING.nets)
    layout, critic = first_layout.renewed(nets, trim), None
    learner = Learner.starting_from(carried_over(first_rows, first_layout, layout), seed, layout)
    learner.wake_units(nets, seed)
    if schedule.has_a_critic:
        critic = Critic.starting_from(first_rows, first_layout, first_layout.renewed(nets, trim=False), seed)
    return Trainee(layout, learner, critic)


def _train_one_stage(
    stage: str,
    path: Path,
    origin: Weights | None,
    rivals: tuple[Policy, ...],
    rate: float | None,
    options: RunOptions,
) -> Training:
    """Trains only the bids or only the guesses, which is too quick to need a checkpoint."""
    if origin is None:
        raise InputError("guessing.needs_start", roles=stage)
    default_deals = MOST_BIDDER_DEALS if stage == "bids" else USUAL_GUESSING_GAMES
    with start_run(options, default_deals) as (settings, runner):
        _refuse_cluster(runner)
        weights = replace(origin, rules=settings.rules)
        if stage == "bids":
            deals = min(settings.deals, MOST_BIDDER_DEALS) // SEATS
            weights = _with_solved_auction(weights, rivals, deals, settings.seed, runner)
        else:
            weights = learn_guessing(weights, rivals, settings.deals, settings.seed, runner, rate)
        save_weights(weights, path)
        return Training(path, 0, RunInfo(runner.done, settings.seed, str(path), str(path), 0, settings.rules))


def _with_solved_auction(
    weights: Weights, rivals: tuple[Policy, ...], deals: int, seed: int, runner: Runner
) -> Weights:
    contests = play_contests([(Policy(weights), *rivals)] * SEATS, weights.rules, seed, deals, runner)
    return replace(weights, strategy=solve_auction(contests, Bidder(weights)))


def _refuse_cluster(runner: Runner) -> None:
    if runner.scheduler:
        raise InputError("players.no_cluster")


def _weights_of(start: Player | Source | None) -> Weights | None:
    if start is None:
        return None
    player = start if isinstance(start, Player) else Player(start)
    if player.own_stages:
        player.check_fast()
    if player.weights is None:
        raise InputError("players.not_learned", name=player.name)
    return player.weights


# Checkpoints

ARRAYS = {"weights": "weights", "momentum": "momentum", "power": "variance"}  # file's name: learner's field


def checkpoint_of(out: Path) -> Path:
    return out.with_name(out.name + ".checkpoint")


def _save_checkpoint(path: Path, settings: Stored, trainee: Trainee) -> None:
    header = {
        "format": TRAINING_CHECKPOINT.name,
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


def load_checkpoint(path: Path, settings: Stored, from_default: bool = False) -> Trainee:
    """Refuses a checkpoint with other settings, and leaves it alone. A run keeps the nets it began with."""
    with read_archive(path, TRAINING_CHECKPOINT, MAX_CHECKPOINT_BYTES) as header:
        theirs, arrays = header["settings"], header["arrays"]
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

        layout, critic = stored_layout(header, path), None
        if "critic" in header:
            seen = stored_layout(header["critic"], path)
            critic = Critic(seen, learner_of(critic_stack(seen), "critic_", header["critic"]["steps"]))
        return Trainee(layout, learner_of(layout, "", header["steps"]), critic, int(header["played"]))
