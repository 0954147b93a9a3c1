"""One player in all four seats: its manners, and the declarer's score beside that with `default`.

Each deal keeps the auction, the trump and the bury of a simulated game. A *gift* is a point card that the
last seat adds to the other side's trick of single cards, when it could have thrown a side card below the ace.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

import baopen
from baopen.cards import SEATS, SUITS
from benchmarks.common import game_at, games_played, on_all_cores, print_mean, sizes

HIGH_BID = 105
LOW_RANKS = "346789JQ"


class Outcome(NamedTuple):
    score: int
    has_failed_throw: bool
    gifts: int


def could_throw_low(view: baopen.View) -> bool:
    lead = view.on_table[0].stood
    led_suit = next(suit for suit in (None, *SUITS) if lead.in_suit(suit, view.trump))
    legal = view.hand.in_suit(led_suit, view.trump) or view.hand
    return any(card[1] in LOW_RANKS for card in legal - legal.in_suit(None, view.trump))


def played_by(player: baopen.Player, record: baopen.DealRecord) -> Outcome:
    game, gifts = game_at(record, 0), 0
    while not game.finished:
        view = game.view()
        played = game.play(player.play(view))
        if len(view.on_table) == SEATS - 1 and len(played) == 1 and played.points:
            is_lost = (game.deal.tricks[-1].winner == game.declarer) != view.declares
            gifts += is_lost and could_throw_low(view)
    return Outcome(game.score, any(turn.attempted != turn.stood for turn in game.deal.history), gifts)


def main() -> None:
    size = sizes(__doc__, player="search", deals=3000)
    records, scores = games_played(size.deals, size.seed), []
    for name in "default", size.player:
        score, failed, gifts = np.transpose(on_all_cores(partial(played_by, baopen.Player(name)), records))
        print_mean(f"{name}: percent of deals with a failed throw", 100 * failed)
        print_mean(f"{name}: gifts a deal", gifts)
        scores.append(score)
    changes, is_high = scores[1] - scores[0], np.array([record.bid > HIGH_BID for record in records])
    print_mean(f"With {size.player}, the declarer's score changes", changes)
    print_mean(f"  at bids over {HIGH_BID}", changes[is_high])


if __name__ == "__main__":
    main()
