"""Where a result lies among the outcomes of such a hand, for a note that gives it without all the tricks."""

from functools import partial

import numpy as np

from baopen.advice.likely import LikelyHands
from baopen.advice.review.result import ResultStanding
from baopen.cards import SEATS, SUITS
from baopen.engine.planes import in_natural_layout
from baopen.game.auction import checked_seat
from baopen.game.view import View
from baopen.players.guessing.history import BURY
from baopen.rules import USUAL_BID
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk, Runner, cut
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Weighted

MOST_DEALS = 8000


def standing_of(view: View, score: int, settings: Settings, runner: Runner) -> ResultStanding:
    """`view` is the seat's before the opening lead, so the trump and a declarer's bury are the real ones."""
    hidden = LikelyHands.of(view, settings)
    deals = hidden.group * max(1, min(settings.deals, MOST_DEALS) // hidden.group)
    chunks = cut(deals, size=128 * hidden.group)
    tally = runner.tally(partial(_outcomes, view, score, settings, hidden), chunks)
    return ResultStanding(
        lower=tally.rate(0), same=tally.rate(1), higher=tally.rate(2), score=tally.estimate(3)
    )


def _outcomes(view: View, score: int, settings: Settings, hidden: LikelyHands, chunk: Chunk) -> Weighted:
    trump, own = SUITS.index(view.trump), (view.seat - checked_seat(view.declarer)) % SEATS
    drawn, keys, _ = hidden.draw("standing", chunk)
    deals = in_natural_layout(drawn, trump)
    players = [settings.player if seat == own else settings.opponents for seat in range(SEATS)]
    played = play_out(deals, keys, players, view.rules, trump=trump, bury=deals[:, BURY])
    scores = played.score(view.bid or USUAL_BID)
    values = np.column_stack([scores < score, scores == score, scores > score, scores])
    # Only whole groups of deals are independent.
    means = values.reshape(-1, hidden.group, values.shape[1]).mean(axis=1)
    return Weighted.of(means, np.ones((len(means), 1)))
