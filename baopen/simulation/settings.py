"""The settings of a run, and what a result reports about its run. A typical question is written like this:

def analyse(hand: str, **options: Unpack[RunOptions]) -> Analysis:
    with start_run(options, default_deals=100_000) as (settings, runner):
        tally = runner.tally(partial(play_chunk, settings, hand), cut(settings.deals))
        return Analysis(tally.score.estimate(), run=RunInfo.of(settings, runner))
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real
from types import NoneType
from typing import Any, TypedDict

import numpy as np

from baopen.compiler.building import compile_ahead
from baopen.compiler.jit import Kernel, kernels_in
from baopen.engine.dealing import DEFAULT_SEED, deal_cards
from baopen.engine.planes import Floats, Ints
from baopen.errors import InputError, check_type
from baopen.limits import MAX_BOLDNESS, MAX_DEALS, MAX_SEED
from baopen.messages import Message
from baopen.players.player import Player
from baopen.players.styles import VARIED
from baopen.quoting import quoted
from baopen.rules import Rules, checked_rules
from baopen.simulation.runner import Runner
from baopen.simulation.summaries import plain
from baopen.version import __version__

PLAYOUT_MODULES = (
    "baopen.engine.dealing",
    "baopen.players.counts",
    "baopen.players.bidding",
    "baopen.game.bulk_auctions",
    "baopen.simulation.playout",
    "baopen.players.declaring",
    "baopen.players.side_by_side",
)


class RunOptions(TypedDict, total=False):
    """The keywords of every public simulation; None means the default.

    A `runner`, which gives progress and cancellation, takes the place of `threads` and `scheduler`.
    """

    deals: int | None
    seed: int | None
    player: Player | str | os.PathLike[str] | None
    opponents: Player | str | os.PathLike[str] | None
    boldness: int | None
    rules: Rules | None
    threads: int | None
    scheduler: str | None
    runner: Runner | None


@dataclass(frozen=True)
class Settings:
    """All that a run's result depends on, besides its question."""

    deals: int
    seed: int
    player: Player
    opponents: Player
    boldness: int
    rules: Rules
    may_stop_early: bool = False  # No budget was given, so `deals` is only an upper limit.
    shuffle: Callable[[Ints], Ints] = deal_cards  # It makes whole deals from keys, and may keep to facts.

    @classmethod
    def of(cls, options: RunOptions, default_deals: int) -> "Settings":
        for unknown in options.keys() - RunOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {unknown!r}")
        player = player_of(options.get("player"), VARIED)
        opponents = player_of(options.get("opponents"), player)
        return cls(
            deals=_whole("deals", options.get("deals"), default_deals, 1, MAX_DEALS),
            seed=_whole("seed", options.get("seed"), DEFAULT_SEED, 0, MAX_SEED),
            player=player,
            opponents=opponents,
            boldness=_whole("boldness", options.get("boldness"), 0, -MAX_BOLDNESS, MAX_BOLDNESS),
            rules=checked_rules(options.get("rules")),
            may_stop_early=options.get("deals") is None,
        )

    @property
    def seats(self) -> tuple[Player, Player, Player, Player]:
        """The players by seat; the user's is seat 0."""
        return self.player, self.opponents, self.opponents, self.opponents

    @property
    def thresholds(self) -> Floats:
        """Those by which each seat bids."""
        return np.array([player.bidder.strategy.thresholds for player in self.seats])

    @property
    def has_subclass(self) -> bool:
        """Whether some seat makes its moves in Python."""
        return bool(self.player.own_stages or self.opponents.own_stages)


@dataclass(frozen=True)
class RunInfo:
    """How a result was made. `deals` were played; `partial` means that the run was cancelled early."""

    deals: int
    seed: int
    player: str
    opponents: str
    boldness: int
    rules: Rules
    partial: bool = False
    warnings: tuple[Message, ...] = ()
    version: str = __version__

    @classmethod
    def of(
        cls, settings: Settings, runner: Runner, deals: int | None = None, warnings: Iterable[Message] = ()
    ) -> "RunInfo":
        """`deals` defaults to the runner's progress. The players' warnings about the rules are added."""
        notes = [player.rules_warning(settings.rules) for player in (settings.player, settings.opponents)]
        notes += warnings
        return cls(
            deals=runner.done if deals is None else deals,
            seed=settings.seed,
            player=settings.player.label,
            opponents=settings.opponents.label,
            boldness=settings.boldness,
            rules=settings.rules,
            partial=runner.cancelled,
            warnings=tuple(note for i, note in enumerate(notes) if note and note not in notes[:i]),
        )

    def to_dict(self) -> dict[str, Any]:
        return dict(plain(self))


def search_kernels(*, guessing: bool) -> list[Kernel]:
    """The kernels that a race between plays needs."""
    return kernels_in("baopen.players.seat", "baopen.players.search", *["baopen.players.guessing"] * guessing)


@contextmanager
def start_run(
    options: RunOptions, default_deals: int, *also_needed: Kernel
) -> Iterator[tuple[Settings, Runner]]:
    """Checks the options of a run of playouts, and gives the run its own runner.

    On first use, the playout kernels and any that are `also_needed` are compiled on all the runner's threads.
    """
    settings = Settings.of(options, default_deals)
    settings.player.check_fast()
    settings.opponents.check_fast()
    with runner_for(settings, options) as runner:
        weights = filter(None, (settings.player.weights, settings.opponents.weights))
        nets = [kernel for each in weights for kernel in each.layout.kernels]
        compile_ahead([*nets, *also_needed, *kernels_in(*PLAYOUT_MODULES)], runner.threads)
        yield settings, runner


@contextmanager
def runner_for(settings: Settings, options: RunOptions) -> Iterator[Runner]:
    """A runner that expects `settings.deals`. A subclass may keep state, so it runs in one thread."""
    given = options.get("runner")
    check_type("runner", given, Runner, NoneType)
    for player in settings.player, settings.opponents:
        if player.overrides("move", "take_turn"):
            raise InputError("players.overrides_take_turn", name=type(player).__name__)
    with given.branch() if given else Runner(options.get("threads"), options.get("scheduler")) as shared:
        if settings.has_subclass and shared.scheduler:
            raise InputError("players.subclass_on_cluster")
        runner = shared.in_this_thread() if settings.has_subclass else shared
        runner.expect(settings.deals)
        yield runner


def player_of(given: Player | str | os.PathLike[str] | None, default: Player | str) -> Player:
    chosen = default if given is None else given
    return chosen if isinstance(chosen, Player) else Player(chosen)


def _whole(name: str, value: float | None, default: int, low: int, high: int) -> int:
    if value is None:
        return default
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high or value % 1:
        raise InputError("runs.not_in_range", name=name, value=quoted(value), low=low, high=high)
    return int(value)
