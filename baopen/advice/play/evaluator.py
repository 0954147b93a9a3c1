"""Plays tried on the same deals: a race that chooses among them, and fresh deals for the figures shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from baopen.advice.score_parts import events_of, parts_of_score
from baopen.cards import SEATS, SUITS
from baopen.engine.planes import SUIT_MASKS, Floats, Ints
from baopen.engine.table import DECLARER, Tables
from baopen.players.search.lines import Lines
from baopen.players.search.race import Gains, Race
from baopen.settlement import is_made
from baopen.simulation.playout import Outcomes
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Interrupted, Runner, cut
from baopen.simulation.tallies import Tally, Weighted

FIGURES_STREAM = "play figures"


class Sample(NamedTuple):
    """Planes [deal, pile, 2] from the declarer on, laid out for the trump; a key and a weight for each."""

    deals: Ints
    keys: Ints
    weights: Floats


class DealSource(Protocol):
    """A source of deals that fit a position. Only whole groups of them are independent."""

    @property
    def group(self) -> int: ...

    def draw(self, stream: str, chunk: Chunk) -> Sample: ...


# What a play does in its own trick. It LEADS if it beats all that came before it.
STANDS, LEADS, WINS, SIDE_WINS, POINTS_WON, POINTS_LOST = range(6)
LENGTH, VOID, PAIR = range(3)


@dataclass(frozen=True)
class PlayFigures(Tally):
    """One column for each play. A gap is what the seat's side loses to the first play, deal by deal."""

    dealt: int
    score: Weighted
    make: Weighted
    gap: Weighted
    gap_by_part: Weighted  # [play, part of the score]
    events: Weighted  # [play, field of Chances]
    trick: Weighted  # [play, STANDS and the rest]
    holdings: Weighted  # [seat, suit, LENGTH, VOID or PAIR]


@dataclass(frozen=True)
class PlayEvaluator:
    hidden: DealSource
    lines: Lines

    def chunks(self, playouts: int, plays: int) -> Iterator[Chunk]:
        """Whole groups of deals for at most so many playouts, but one group at least."""
        group = self.hidden.group
        deals = group * max(1, playouts // plays // group)
        return cut(deals, replays=plays, size=plays * group * max(1, CHUNK_DEALS // plays // group))

    def run(self, race: Race, runner: Runner) -> None:
        """Plays the race's rounds until it is over, or cancelled."""
        while (round_ := race.next_round()) and not runner.cancelled:
            job = partial(self._gains, f"play {round_.number}", round_.plays)
            try:
                race.learn(
                    runner.tally(job, self.chunks(round_.deals * len(round_.plays), len(round_.plays)))
                )
            except Interrupted:
                return

    def figures(self, plays: Ints, playouts: int, runner: Runner) -> tuple[PlayFigures, int]:
        """Measures the plays on fresh deals, and also counts the playouts of the whole run so far."""
        chunks = self.chunks(playouts, len(plays))
        if runner.cancelled:
            # The race's own figures would flatter its choice, so one batch of fresh deals is played anyway.
            batch = next(chunks)
            return self._measure(plays, batch), runner.done + batch.deals
        return runner.tally(partial(self._measure, plays), chunks), runner.done

    def _gains(self, stream: str, plays: Ints, chunk: Chunk) -> Gains:
        deals, keys, weights = self.hidden.draw(stream, chunk)
        return Gains.of(weights[:, None] * self.lines.gains(deals, keys, plays))

    def _measure(self, plays: Ints, chunk: Chunk) -> PlayFigures:
        lines, group = self.lines, self.hidden.group
        deals, keys, weights = self.hidden.draw(FIGURES_STREAM, chunk)
        batch = lines.begin(deals, keys, plays)
        played = batch.games.tables.copy()
        batch.finish(temperatures=lines.temperatures, stop=int(lines.tables["cards_left"][0]) - 1)
        trick = _trick_events(lines, np.tile(plays, (chunk.count, 1)), played, batch.games.tables)
        outcomes = Outcomes.of(batch.finish(temperatures=lines.temperatures))
        by_deal = chunk.count, len(plays), -1
        parts = parts_of_score(outcomes, lines.bid).reshape(by_deal)
        scores = parts.sum(axis=2)

        def tally(values: NDArray[np.generic]) -> Weighted:
            means = values.reshape(-1, group, *values.shape[1:]).mean(axis=1)
            return Weighted.of(means, weights[::group].reshape(-1, *[1] * (means.ndim - 1)))

        return PlayFigures(
            dealt=chunk.count,
            score=tally(scores),
            make=tally(is_made(scores)),
            gap=tally(lines.side * (scores[:, :1] - scores)),
            gap_by_part=tally(lines.side * (parts[:, :1] - parts)),
            events=tally(events_of(outcomes).reshape(by_deal)),
            trick=tally(trick.reshape(by_deal)),
            holdings=tally(_holdings(deals)),
        )


def _trick_events(lines: Lines, plays: Ints, played: Tables, ended: Tables) -> Ints:
    """Reads what each play did from the tables just after it and at the end of its trick."""
    before = lines.tables[0]
    won, lost = (5 * (ended[side] - before[side]) for side in ("declarer_fives", "defender_fives"))
    return np.column_stack(
        [
            played["lead_size"] == np.bitwise_count(plays).sum(axis=1),
            played["winner"] == lines.seat,
            ended["winner"] == lines.seat,
            (ended["winner"] == DECLARER) == (lines.seat == DECLARER),
            *((won, lost) if lines.seat == DECLARER else (lost, won)),
        ]
    )


def _holdings(deals: Ints) -> Ints:
    by_suit = deals[:, :SEATS, None, :] & np.array(SUIT_MASKS).reshape(len(SUITS), 1)
    lengths = np.bitwise_count(by_suit).sum(axis=3, dtype=np.int64)
    return np.stack([lengths, lengths == 0, by_suit[..., 1] != 0], axis=3)
