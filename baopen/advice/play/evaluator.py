"""Plays tried on the same deals: a race that chooses among them, and fresh deals for the figures shown."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from baopen.advice.answering import fresh_figures
from baopen.advice.figures import FEWEST_CHECKED_DEALS, Figures, events_of, parts_of_score
from baopen.advice.hidden_hands import HandsAfterBury
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import SIDES, SUIT_MASKS, TRUMP_SUIT, Ints
from baopen.engine.state import DECLARER, States
from baopen.game.view import View
from baopen.players.search.later_plays import MOST_CARDS, search_later_plays
from baopen.players.search.plays import (
    Plays,
    as_cards,
    distinct_plays,
    false_cards_among,
    list_plays,
    natural_plays,
    without_hopeless_throws,
)
from baopen.players.search.race import Gains, Lines, Race
from baopen.rules import is_made
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes
from baopen.simulation.runner import Chunk, Interrupted, Runner, cut_evenly
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Weighted

if TYPE_CHECKING:
    from baopen.advice.likely import LikelyHands  # It is slow to load, and a bury does not need it.

FIGURES_STREAM = "play figures"
# The search of a seat's later choices: its share of the budget, its most deals, and its most first plays.
LATER_SHARE, MOST_LATER_DEALS, MOST_SEARCHED_ON = 0.2, 2000, 8
MOST_FIVE_CARD_LINES = 2500  # With five cards a line may branch into a dozen, which all stay in memory.

# Shares of the playouts left after a race: to test a false card against each style, and to check the winner.
FALSE_CARD_SHARE, CHECK_SHARE = 0.3, 0.35

LENGTH, VOID, PAIR = range(3)


class TrickEvent(IntEnum):
    """What comes of a play in its own trick. A play TAKES the trick if it beats the plays before it."""

    STANDS, TAKES, WINS, SIDE_WINS, RUFFED, PARTNER_RUFFS, POINTS_WON, POINTS_LOST = range(8)


@dataclass(frozen=True)
class PlayFigures(Figures):
    trick: Weighted  # [play, TrickEvent]
    holdings: Weighted  # [seat, suit, LENGTH, VOID or PAIR]


@dataclass(frozen=True)
class PlayEvaluator:
    """Plays the `lines` from a view, on deals from `hidden`. Deals within one group may be correlated."""

    view: View
    hidden: "LikelyHands | HandsAfterBury"
    lines: Lines

    @classmethod
    def of(cls, hidden: "LikelyHands | HandsAfterBury", view: View, settings: Settings) -> Self:
        return cls(view, hidden, Lines.of(view, settings.player.policies, settings.opponents.policies))

    def list_plays(self, own: Cards) -> Plays:
        """The plays worth trying, with `own` first unless it is a throw that is unlikely to stand."""
        listed = list_plays(self.view, self.lines.own[0].weights, own)
        draw = partial(self.hidden.draw, "throws")
        return without_hopeless_throws(self.view, listed, lambda count: draw(Chunk(0, count)).deals)

    def with_later_plays(self, listed: Plays, playouts: int, runner: Runner) -> Self:
        """In the last tricks, the seat's later choices are searched too, on a share of the `playouts`."""
        plays, cards_left = listed.cards[:MOST_SEARCHED_ON], len(self.view.hand)
        lines = min(
            int(LATER_SHARE * playouts), MOST_FIVE_CARD_LINES if cards_left == MOST_CARDS else playouts
        )
        deals = min(lines // len(plays), MOST_LATER_DEALS) // self.hidden.group
        if not 2 < cards_left <= MOST_CARDS or not deals:
            return self
        chunk = Chunk(0, deals * self.hidden.group, len(plays))
        tables = list(runner.map(partial(self._later_plays, plays), [chunk]))
        return replace(self, lines=replace(self.lines, later=tables[0])) if tables else self

    def _later_plays(self, plays: Ints, chunk: Chunk) -> Ints:
        deals, keys, _ = self.hidden.draw("later plays", chunk)
        return search_later_plays(self.lines, deals, keys, plays)

    def plain_form(self, play: Cards) -> Cards:
        """The play itself, or the lead that it forces if it is a throw that is unlikely to stand."""
        if self.view.on_table or play.once.bit_count() == 1:
            return play
        return as_cards(self.view, self.list_plays(play).cards[0])

    def chunks(self, playouts: int, plays: int) -> Iterator[Chunk]:
        """Chunks of whole groups of deals, for at most `playouts` but with one group at least."""
        group = self.hidden.group
        deals = group * max(1, playouts // plays // group)
        return cut_evenly(deals, replays=plays, group=group)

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
        for number, style in enumerate(self.lines.others):
            against = replace(self, lines=replace(self.lines, others=(style,)))
            figures, _ = against.figures(both, each, runner, f"play style {number}")
            yield figures.gain(0, 1)

    def ranking(self, race: Race, playouts: int, runner: Runner) -> Ints:
        """The race's order, in which a false card comes first only if it clearly gains against every style.

        `playouts` are those that the race has left.
        """
        view, ranked = self.view, race.ranking()
        if not false_cards_among(view, ranked[:1])[0]:
            return ranked
        natural, testing = natural_plays(view, ranked[:1]), int(FALSE_CARD_SHARE * playouts)
        if testing >= 2 * FEWEST_CHECKED_DEALS * len(self.lines.others) and not runner.cancelled:
            with suppress(Interrupted):
                gains = self.gains_by_style(np.vstack([ranked[0], natural[0]]), testing, runner)
                if all(gain.clearly_positive for gain in gains):
                    return ranked
        return distinct_plays(view, np.vstack([natural, ranked]))[0]

    def settle(self, plays: Ints, playouts: int, runner: Runner) -> tuple[PlayFigures, int, int]:
        """Measures ranked plays. Returns their figures, the column to advise, and the playouts so far.

        If the first play is behind another that is not a false card, that one is advised. The check uses
        separate deals, so that the deals behind the figures seldom affect the choice.
        """
        rivals = [0, *1 + np.flatnonzero(~false_cards_among(self.view, plays[1:]))]
        first, end, checking = 0, runner.done + playouts, int(CHECK_SHARE * playouts)
        if len(rivals) > 1 and checking >= FEWEST_CHECKED_DEALS * len(plays) and not runner.cancelled:
            with suppress(Interrupted):
                checked, _ = self.figures(plays, checking, runner, "play check")
                first = checked.first_not_behind(rivals, is_check=True)
        figures, played = self.figures(plays, end - runner.done, runner)
        return figures, figures.first_not_behind([first, *rivals]), played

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
        batch, _ = lines.begin(deals, keys, plays)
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
