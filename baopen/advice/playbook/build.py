"""`playbook`: a bidding chart, bid success in real auctions, and the price of each habit."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

from baopen.advice.playbook.bidding import (
    card_as_chart,
    chairs_of,
    fit_chart,
    no_advantages,
    try_both_calls,
    try_chart,
)
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.habit import Role
from baopen.advice.playbook.pricing import HabitTally, price_habits
from baopen.advice.playbook.result import HabitTallies, Playbook, PlaybookProgress, PlaybookTally
from baopen.advice.table.build import count_for
from baopen.advice.table.count import Count, former_count
from baopen.cards import SEATS
from baopen.compiler.jit import kernels_in
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.players.player import Player
from baopen.simulation.playout import play_signature
from baopen.simulation.runner import Chunk, Runner, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, start_run
from baopen.store.checkpoints import Checkpoint
from baopen.store.formats import PLAYBOOK_CHECKPOINT

DEFAULT_DEALS = 16_000_000
FEWEST_DEALS = 1000  # With fewer, some steps would have no deal at all.
SWEEPS, SWEEP_SHARE = 4, 0.06
SWEEP_CHUNK, MEASURING_CHUNK = 16_000, 40_000
# Shares of each chunk after the sweeps. A defender's habits gain less, and so need more deals.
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
        count = count_for(settings)
        progress = store.progress or _beginning(settings, count)
        if store.is_outdated:
            run = store.as_outdated(RunInfo.of(settings, runner, progress.playouts))
            count = former_count(store.settings["player"], settings.rules) or count
            return Playbook.of(progress, count, chairs_of(settings), run)
        runner.expect(settings.deals, progress.spent)
        store.follow(_going_on(progress, settings, count, runner))
        progress = store.progress or progress
        run = replace(
            RunInfo.of(settings, runner, progress.playouts), partial=progress.spent < settings.deals
        )
        return Playbook.of(progress, count, chairs_of(settings), run)


def _beginning(settings: Settings, count: Count) -> PlaybookProgress:
    chart = card_as_chart(count)
    empty, _ = _measure(settings, count, chart, Chunk(0, 0))
    return PlaybookProgress(0, 0, chart, no_advantages(count), empty)


def _going_on(
    progress: PlaybookProgress, settings: Settings, count: Count, runner: Runner
) -> Iterator[PlaybookProgress]:
    """Yields the progress after each chunk: first of the sweeps that fit the chart, then of measuring.

    Each sweep tries both calls on fresh deals and refits the chart. Earlier sweeps then count half.
    """
    fitting = SWEEPS * SEATS * int(settings.deals * SWEEP_SHARE / SEATS)
    for end in (fitting * (sweep + 1) // SWEEPS for sweep in range(SWEEPS)):
        chunks = cut(end - progress.spent, first=progress.spent, size=SWEEP_CHUNK)
        for advantages in runner.map(partial(try_both_calls, settings, count, progress.chart), chunks):
            spent, advantages = min(progress.spent + SWEEP_CHUNK, end), progress.advantages + advantages
            progress = replace(progress, spent=spent, playouts=spent, advantages=advantages)
            if spent == end:
                progress = replace(progress, chart=fit_chart(advantages, count), advantages=advantages // 2)
            yield progress
        if runner.cancelled:
            return
    progress = replace(progress, advantages=progress.advantages[:0])
    chunks = cut(settings.deals - progress.spent, first=progress.spent, size=MEASURING_CHUNK)
    for part, playouts in runner.map(partial(_measure, settings, count, progress.chart), chunks):
        spent = min(progress.spent + MEASURING_CHUNK, settings.deals)
        playouts += progress.playouts
        progress = replace(progress, spent=spent, playouts=playouts, tally=progress.tally + part)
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
