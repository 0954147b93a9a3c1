"""The exact score of a deal with all hands open. It asks the search about one target after another."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import NamedTuple

import numpy as np

from baopen.cards import HAND_SIZE, SEATS, SUITS, Cards
from baopen.endings.moves import NO_ROOM, PRIORITY
from baopen.endings.search import BUCKET, FRAME_LAYOUT, TOO_WIDE, UNDECIDED, Search, go_on, start_search
from baopen.engine.planes import Ints, Planes, in_natural_layout, in_trump_layout
from baopen.engine.state import HANDS_LAYOUT, STATE_LAYOUT
from baopen.game.card_play import Turn
from baopen.game.game import Deal

SCORE_STEP = 5
SLICE = 200_000  # nodes between two looks at whether to stop
MOST_MOVES = 2**17  # listed at all depths together
BUCKETS = 2**14  # 32 MB
NODES_A_BUCKET = 2000  # A small budget could not fill more, and a browser never gives memory back.
FULL_SIZE_FROM = 10  # cards a hand; each card fewer halves those two
# Targets that are missed are the quickest to settle, so the search works down from the highest score. If one
# takes more nodes than this, it works up from the lowest for a while, so that it has two bounds if stopped.
PATIENCE, PATIENCE_FROM_BELOW = 4_000_000, 250_000


class OutOfBudget(Exception):
    """The search was stopped, or met a turn with too many plays to list."""


class Bounds(NamedTuple):
    """What is proved of a score, and any play known to get the seat on turn its side's bound."""

    low: int = -UNDECIDED
    high: int = UNDECIDED
    play: Cards | None = None

    @property
    def score(self) -> int | None:
        return self.low if self.low == self.high else None


NOTHING_KNOWN = Bounds()


class Solver:
    """Solves any positions of one deal, and keeps what it learns. It stops after `budget` nodes in all."""

    def __init__(
        self,
        deal: Deal,
        budget: int,
        goes_on: Callable[[int], bool] = lambda _nodes: True,
        *,
        for_last_trick: bool = False,
    ) -> None:
        """`goes_on` is told the nodes so far, now and then. See `Search` for `for_last_trick`."""
        self._trump, self._budget, self._goes_on, self.nodes = SUITS.index(deal.trump), budget, goes_on, 0
        depths = SEATS * HAND_SIZE + 1
        shrink = max(0, FULL_SIZE_FROM - max(map(len, deal.hands)))
        buckets = min(BUCKETS >> shrink, 1 << (budget // NODES_A_BUCKET).bit_length())
        self._search = Search(
            states=np.zeros(depths, STATE_LAYOUT),
            hands=np.zeros(depths, HANDS_LAYOUT),
            frames=np.zeros(depths, FRAME_LAYOUT),
            moves=np.zeros((MOST_MOVES >> shrink, PRIORITY + 1), np.int64),
            lower_equal=np.zeros(64, np.int64),
            table=np.zeros((buckets, 1 + BUCKET, 2), np.int64),
            killers=np.zeros((buckets, 2), np.int64),
            buried=Planes(*in_trump_layout(deal.buried.planes, self._trump).tolist()),
            bid=deal.bid,
            is_for_last_trick=for_last_trick,
        )

    def bounds(self, deal: Deal, within: Bounds = NOTHING_KNOWN) -> Bounds:
        """The position's score, or as much of it as the budget can prove. It may be known to lie `within`."""
        _, low, high = self._start(deal)
        low, high, play = max(low, within.low), min(high, within.high), None
        with suppress(OutOfBudget):
            for attempt in count():
                doublings, from_below = divmod(attempt, 2)
                patience = (PATIENCE_FROM_BELOW if from_below else PATIENCE) << doublings
                while low < high:
                    target = low + SCORE_STEP if from_below else high
                    if (bound := self._probe(deal, target, patience)) == UNDECIDED:
                        break
                    low, high = (bound, high) if bound >= target else (low, bound)
                    play = self._play_that_did_it(deal, bound >= target) or play
                else:
                    break
        return Bounds(low, high, play)

    def reaches(self, deal: Deal, target: int) -> bool:
        """Whether the declarer can score at least this. Raises `OutOfBudget`, as the next two do."""
        return self._probe(deal, target, self._budget) >= target

    def best_play(self, deal: Deal, score: int) -> Cards:
        """A play that keeps the position's exact `score`."""
        target = score + SCORE_STEP * (deal.turn != deal.declarer)
        play = self._play_that_did_it(deal, self.reaches(deal, target))
        assert play
        return play

    def line(self, deal: Deal, score: int) -> tuple[Turn, ...]:
        """Best plays to the end, from a position whose exact `score` is known."""
        ended = deal.copy()
        while not ended.finished:
            ended.play(self.best_play(ended, score))
        return ended.history[len(deal.history) :]

    def plays(self, deal: Deal) -> list[Cards]:
        """The legal plays, the most promising first. Equivalent ones count once, and failing throws not."""
        moves = self._search.moves[: 0 if deal.finished else max(0, self._start(deal)[0])]
        return [self._cards(move[:2]) for move in moves[np.argsort(-moves[:, PRIORITY], kind="stable")]]

    def _probe(self, deal: Deal, target: int, patience: int) -> int:
        """A lower bound that reaches the `target`, an upper one that misses it, or UNDECIDED."""
        moves, lowest, _ = self._start(deal)
        if deal.finished:
            return lowest
        verdict, depth, end = TOO_WIDE if moves == NO_ROOM else UNDECIDED, 0, self.nodes + patience
        while verdict in (UNDECIDED, TOO_WIDE):
            if verdict == TOO_WIDE or self.nodes >= self._budget or not self._goes_on(self.nodes):
                raise OutOfBudget
            if self.nodes >= end:
                break
            verdict, depth, nodes = go_on(self._search, target, depth, min(SLICE, self._budget - self.nodes))
            self.nodes += nodes
        return verdict

    def _play_that_did_it(self, deal: Deal, was_reached: bool) -> Cards | None:
        """The play that settled the last probe, if that ended as the seat on turn wanted."""
        has_its_way = was_reached == (deal.turn == deal.declarer)
        return self._cards(self._search.frames["tried"][0, :2]) if has_its_way else None

    def _start(self, deal: Deal) -> tuple[int, int, int]:
        search, seats = self._search, (deal.declarer + np.arange(SEATS)) % SEATS
        search.states[:1] = deal.states
        search.hands["cards"][0] = in_trump_layout([deal.hands[seat].planes for seat in seats], self._trump)
        return start_search(search)

    def _cards(self, planes: Ints) -> Cards:
        return Cards.from_planes(in_natural_layout(planes, self._trump))
