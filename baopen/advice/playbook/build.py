"""`playbook`: a bidding chart, bid success in real auctions, and the price of each habit."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

from baopen.advice.chart import chart_applies, chart_of
from baopen.advice.playbook.auctions import chairs_of, refitted_strategy, try_chart
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.habit import Role
from baopen.advice.playbook.pricing import HabitTally, price_habits
from baopen.advice.playbook.result import HabitTallies, Playbook, PlaybookProgress, PlaybookTally
from baopen.cards import SEATS
from baopen.compiler.jit import kernels_in
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.players.player import Player
from baopen.simulation.count import Count
from baopen.simulation.playout import play_signature
from baopen.simulation.runner import Chunk, Runner, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, start_run
from baopen.store.checkpoints import Checkpoint
from baopen.store.formats import PLAYBOOK_CHECKPOINT

DEFAULT_DEALS = 12_000_000
FEWEST_DEALS = 1000  # With fewer, some steps would have no deal at all.
FITTING_SHARE, MOST_FITTING = 0.1, 1_000_000  # of the playouts, where the standard chart does not apply
CHUNK = 40_000
# Shares of each chunk. A defender's habits gain less, and so need more deals.
TRIAL_SHARE = 0.16
WEAKER_PLAYERS = ("level2", "basic")
HABIT_SHARES: dict[Role, float] = {"declarer": 0.18, "defender": 0.26}
CHECK_SHARES: dict[Role, float] = {"declarer": 0.07, "defender": 0.13}  # among each kind of weaker player


def playbook(*, checkpoint: str | os.PathLike[str] | None = None, **options: Unpack[RunOptions]) -> Playbook:
    """The playbook for a `player` among `opponents`, from `deals` playouts at most.

    With a `checkpoint`, progress is saved to that file and a run with the same settings resumes from it.
    The file is left for the caller to remove once the playbook is safely stored. If the file comes from a
    release that played differently, the result is a partial playbook of only its deals, with a warning.
    """
    with start_run(options, DEFAULT_DEALS, *kernels_in("baopen.advice.playbook")) as (settings, runner):
        if settings.deals < FEWEST_DEALS:
            raise InputError("playbook.too_few_deals", fewest=FEWEST_DEALS)
        checked_among = " ".join(play_signature(Player(name)) for name in WEAKER_PLAYERS)
        own = {"habits": ",".join(HABITS), "checked_among": checked_among}
        store = Checkpoint(checkpoint, PLAYBOOK_CHECKPOINT, PlaybookProgress, settings, **own)
        progress = store.progress or _beginning(settings, store.count, runner)
        if not store.is_outdated:
            runner.expect(settings.deals, progress.spent)
            store.follow(_going_on(progress, settings, store.count, runner))
            progress = store.progress or progress
        run = RunInfo.of(settings, runner, progress.playouts)
        run = store.noted_in(replace(run, partial=progress.spent < settings.deals))
        return Playbook.of(progress, store.count, chairs_of(settings), run)


def _beginning(settings: Settings, count: Count, runner: Runner) -> PlaybookProgress:
    """The chart, with nothing measured yet. At any but the standard table, its thresholds are refitted."""
    is_standard = chart_applies(settings) and settings.opponents.is_standard and not settings.boldness
    deals = 0 if is_standard else int(min(settings.deals * FITTING_SHARE, MOST_FITTING)) // SEATS
    chart = chart_of(refitted_strategy(settings, deals, runner), count, settings)
    empty, _ = _measure(settings, count, chart, Chunk(0, 0))
    return PlaybookProgress(SEATS * deals, SEATS * deals, chart, empty)


def _going_on(
    progress: PlaybookProgress, settings: Settings, count: Count, runner: Runner
) -> Iterator[PlaybookProgress]:
    """Yields the progress after each chunk."""
    chunks = cut(settings.deals - progress.spent, first=progress.spent, size=CHUNK)
    for part, playouts in runner.map(partial(_measure, settings, count, progress.chart), chunks):
        spent = min(progress.spent + CHUNK, settings.deals)
        progress = replace(
            progress, spent=spent, playouts=progress.playouts + playouts, tally=progress.tally + part
        )
        yield progress


def _measure(settings: Settings, count: Count, chart: Ints, chunk: Chunk) -> tuple[PlaybookTally, int]:
    """A tally and its playouts. Every chunk samples every part, so an interrupted run has them all."""
    trial = Chunk(chunk.first, SEATS * int(chunk.count * TRIAL_SHARE / SEATS))
    playouts = trial.count
    tallies: list[HabitTallies] = []
    for opponents in settings.opponents, *map(Player, WEAKER_PLAYERS):
        by_name: dict[str, HabitTally] = {}
        for role, share in (CHECK_SHARES if tallies else HABIT_SHARES).items():
            priced, spent = price_habits(settings, role, opponents, chunk.first, int(chunk.count * share))
            for name, tally in priced.items():
                by_name[name] = tally.without_examples() if tallies else tally
            playouts += spent
        tallies.append(HabitTallies(by_name))
    return PlaybookTally(try_chart(settings, count, chart, trial), *tallies), playouts
