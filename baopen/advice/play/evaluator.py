"""Plays tried on the same deals: a race that chooses among them, and fresh deals for the figures shown."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from baopen.advice.answering import (
    BEHIND_AT_CHECK,
    CHECK_SHARE,
    FALSE_CARD_SHARE,
    FEWEST_CHECKED_DEALS,
    first_not_behind,
    fresh_figures,
)
from baopen.advice.outlook import events_of, parts_of_score
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import (
    SIDES,
    SUIT_MASKS,
    TRUMP_SUIT,
    Floats,
    Ints,
    in_natural_layout,
    in_trump_layout,
)
from baopen.engine.state import DECLARER, States
from baopen.game.view import View
from baopen.players.search.later_plays import MOST_CARDS, search_later_plays
from baopen.players.search.plays import (
    THROW_TEST_DEALS,
    Plays,
    distinct_plays,
    false_cards_among,
    has_throws,
    list_plays,
    natural_plays,
    without_hopeless_throws,
)
from baopen.players.search.race import Gains, Lines, Race
from baopen.rules import is_made
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Interrupted, Runner, cut
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Tally, Weighted

FIGURES_STREAM = "play figures"
# The search of a seat's later choices: its share of the budget, its most deals, and its most first plays.
LATER_SHARE, MOST_LATER_DEALS, MOST_SEARCHED_ON = 0.2, 2000, 8
MOST_LONGEST_LINES = 2500  # With five cards a line may branch into a dozen, which all stay in memory.

LENGTH, VOID, PAIR = range(3)


def as_planes(view: View, *plays: Cards) -> Ints:
    """Planes [play, 2] in the layout of the view's trump."""
    return in_trump_layout([play.planes for play in plays], SUITS.index(view.trump))


def as_cards(view: View, play: Ints) -> Cards:
    """The inverse of `as_planes`, for one play."""
    return Cards.from_planes(in_natural_layout(play, SUITS.index(view.trump)))


class Sample(NamedTuple):
    """Deals as planes [deal, pile, 2] in the trump's layout, declarer first, with keys and weights."""

    deals: Ints
    keys: Ints
    weights: Floats


class DealSource(Protocol):
    """A source of deals that fit a position. Deals within one `group` may be correlated."""

    @property
    def group(self) -> int: ...

    def draw(self, stream: str, chunk: Chunk) -> Sample: ...


class TrickEvent(IntEnum):
    """What comes of a play in its own trick. A play TAKES the trick if it beats the plays before it."""

    STANDS, TAKES, WINS, SIDE_WINS, RUFFED, PARTNER_RUFFS, POINTS_WON, POINTS_LOST = range(8)


@dataclass(frozen=True)
class PlayFigures(Tally):
    """One column for each play. A gap is what the seat's side gains by one play on another, deal by deal."""

    dealt: int
    score: Weighted
    make: Weighted
    gap: Weighted  # [play, other play]
    parts: Weighted  # [play, part of the score]
    events: Weighted  # [play, field of Chances]
    trick: Weighted  # [play, TrickEvent]
    holdings: Weighted  # [seat, suit, LENGTH, VOID or PAIR]


@dataclass(frozen=True)
class PlayEvaluator:
    hidden: DealSource
    lines: Lines

    @classmethod
    def of(cls, hidden: DealSource, view: View, settings: Settings) -> Self:
        return cls(hidden, Lines.of(view, settings.player.policies, settings.opponents.policies))

    def list_plays(self, view: View, own: Cards) -> Plays:
        """The plays worth trying, with `own` first unless it is a throw that is unlikely to stand."""
        listed = list_plays(view, self.lines.own[0].weights, own)
        if not has_throws(view, listed):
            return listed
        deals = self.hidden.draw("throws", Chunk(0, THROW_TEST_DEALS)).deals
        return without_hopeless_throws(view, listed, deals)

    def with_later_plays(self, view: View, listed: Plays, playouts: int, runner: Runner) -> Self:
        """In the last tricks, the seat's later choices are searched too, on a share of the `playouts`."""
        plays = listed.cards[:MOST_SEARCHED_ON]
        lines = min(
            int(LATER_SHARE * playouts), MOST_LONGEST_LINES if len(view.hand) == MOST_CARDS else playouts
        )
        deals = min(lines // len(plays), MOST_LATER_DEALS) // self.hidden.group
        if not 2 < len(view.hand) <= MOST_CARDS or not deals:
            return self
        chunk = Chunk(0, deals * self.hidden.group, len(plays))
        tables = list(runner.map(partial(self._later_plays, plays), [chunk]))
        return replace(self, lines=replace(self.lines, later=tables[0])) if tables else self

    def _later_plays(self, plays: Ints, chunk: Chunk) -> Ints:
        deals, keys, _ = self.hidden.draw("later plays", chunk)
        return search_later_plays(self.lines, deals, keys, plays)

    def plain_form(self, view: View, play: Cards) -> Cards:
        """The play itself, or the lead that it forces if it is a throw that is unlikely to stand."""
        if view.on_table or play.once.bit_count() == 1:
            return play
        return as_cards(view, self.list_plays(view, play).cards[0])

    def chunks(self, playouts: int, plays: int) -> Iterator[Chunk]:
        """Chunks of whole groups of deals, for at most `playouts` but with one group at least."""
        group = self.hidden.group
        deals = group * max(1, playouts // plays // group)
        return cut(deals, replays=plays, size=plays * group * max(1, CHUNK_DEALS // plays // group))

    def run(self, race: Race, runner: Runner, before_round: Callable[[], object] = lambda: None) -> None:
        """Plays the race's rounds until it is over, or cancelled."""
        while (round_ := race.next_round()) and not runner.cancelled:
            before_round()
            job = partial(self._gains, f"play {round_.number}", round_.plays)
            chunks = self.chunks(round_.deals * len(round_.plays), len(round_.plays))
            try:
                race.learn(runner.tally(job, chunks))
            except Interrupted:
                return

    def gains_by_style(self, both: Ints, playouts: int, runner: Runner) -> Iterator[Estimate]:
        """What the first of two plays gains on the second against each style, on separate deals."""
        each = playouts // len(self.lines.others)
        for number, lines in enumerate(self.lines.by_style()):
            figures, _ = replace(self, lines=lines).figures(both, each, runner, f"play style {number}")
            yield figures.gap.estimate((0, 1))

    def ranking(self, view: View, race: Race, playouts: int, runner: Runner) -> Ints:
        """The race's order, in which a false card comes first only if it clearly gains against every style.

        `playouts` are those that the race has left.
        """
        ranked = race.ranking()
        if not false_cards_among(view, ranked[:1])[0]:
            return ranked
        natural, testing = natural_plays(view, ranked[:1]), int(FALSE_CARD_SHARE * playouts)
        if testing >= 2 * FEWEST_CHECKED_DEALS * len(self.lines.others) and not runner.cancelled:
            with suppress(Interrupted):
                gains = self.gains_by_style(np.vstack([ranked[0], natural[0]]), testing, runner)
                if all(gain.clearly_positive for gain in gains):
                    return ranked
        return distinct_plays(view, np.vstack([natural, ranked]))[0]

    def settle(self, view: View, plays: Ints, playouts: int, runner: Runner) -> tuple[PlayFigures, int, int]:
        """Measures ranked plays. Returns their figures, the column to advise, and the playouts so far.

        If the first play is behind another that is not a false card, that one is advised. The check uses
        separate deals, so that the deals behind the figures seldom affect the choice.
        """
        rivals = [0, *1 + np.flatnonzero(~false_cards_among(view, plays[1:]))]
        first, end, checking = 0, runner.done + playouts, int(CHECK_SHARE * playouts)
        if len(rivals) > 1 and checking >= FEWEST_CHECKED_DEALS * len(plays) and not runner.cancelled:
            with suppress(Interrupted):
                checked, _ = self.figures(plays, checking, runner, "play check")
                first = first_not_behind(checked.gap, rivals, BEHIND_AT_CHECK)
        figures, played = self.figures(plays, end - runner.done, runner)
        return figures, first_not_behind(figures.gap, [first, *rivals]), played

    def figures(
        self, plays: Ints, playouts: int, runner: Runner, stream: str = FIGURES_STREAM
    ) -> tuple[PlayFigures, int]:
        """The plays' figures on fresh deals, and the playouts of the whole run so far."""
        return fresh_figures(partial(self._measure, stream, plays), self.chunks(playouts, len(plays)), runner)

    def _gains(self, stream: str, plays: Ints, chunk: Chunk) -> Gains:
        deals, keys, weights = self.hidden.draw(stream, chunk)
        return Gains.of(weights[:, None] * self.lines.gains(deals, keys, plays))

    def _measure(self, stream: str, plays: Ints, chunk: Chunk) -> PlayFigures:
        lines, group = self.lines, self.hidden.group
        deals, keys, weights = self.hidden.draw(stream, chunk)
        batch = lines.begin(deals, keys, plays)
        played = batch.games.states.copy()
        batch.finish(stop=int(lines.states["cards_left"][0]) - 1)
        trick = _trick_events(lines, np.tile(plays, (chunk.count, 1)), played, batch.games.states)
        outcomes = Outcomes.of(batch.finish(later=lines.later))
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
            gap=tally(lines.side * (scores[:, :, None] - scores[:, None, :])),
            parts=tally(parts),
            events=tally(events_of(outcomes).reshape(by_deal)),
            trick=tally(trick.reshape(by_deal)),
            holdings=tally(_holdings(deals)),
        )


def _trick_events(lines: Lines, plays: Ints, played: States, ended: States) -> Ints:
    """Each play's `TrickEvent`s, from the states just after the play and at the end of its trick."""
    before = lines.states[0]
    won, lost = (5 * (ended[side] - before[side]) for side in ("declarer_fives", "defender_fives"))
    side_wins = (ended["winner"] == DECLARER) == (lines.seat == DECLARER)
    is_trumped = (ended["winning_rank"] > SIDES) & (ended["lead_suit"] != TRUMP_SUIT)
    by_ruff = is_trumped & (ended["winner"] != lines.seat)
    return np.column_stack(
        [
            played["lead_size"] == np.bitwise_count(plays).sum(axis=1),
            played["winner"] == lines.seat,
            ended["winner"] == lines.seat,
            side_wins,
            by_ruff & ~side_wins,
            by_ruff & side_wins,
            *((won, lost) if lines.seat == DECLARER else (lost, won)),
        ]
    )


def _holdings(deals: Ints) -> Ints:
    by_suit = deals[:, :SEATS, None, :] & np.array(SUIT_MASKS, np.int64).reshape(len(SUITS), 1)
    lengths = np.bitwise_count(by_suit).sum(axis=3, dtype=np.int64)
    return np.stack([lengths, lengths == 0, by_suit[..., 1] != 0], axis=3)
