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
    wasted_last_trump: bool


def could_throw_low(view: baopen.View) -> bool:
    lead = view.on_table[0].stood
    led_suit = next(suit for suit in (None, *SUITS) if lead.in_suit(suit, view.trump))
    legal = view.hand.in_suit(led_suit, view.trump) or view.hand
    return any(card[1] in LOW_RANKS for card in legal - legal.in_suit(None, view.trump))


def is_last_trump(game: baopen.Game, lead: baopen.Cards) -> bool:
    """Whether the declarer is about to lead the last trumps that anybody holds, and keep side cards."""
    trumps = sum((hand.in_suit(None, game.deal.trump) for hand in game.hands), baopen.Cards())
    return game.turn == game.declarer and trumps == lead != game.hands[game.turn]


def played_by(player: baopen.Player, record: baopen.DealRecord) -> Outcome:
    game, gifts, led_last_trump = game_at(record, 0), 0, False
    while not game.finished:
        view = game.view()
        play = player.play(view)
        led_last_trump |= not view.on_table and is_last_trump(game, play)
        played = game.play(play)
        if len(view.on_table) == SEATS - 1 and len(played) == 1 and played.points:
            is_lost = (game.deal.tricks[-1].winner == game.declarer) != view.declares
            gifts += is_lost and could_throw_low(view)
    has_failed_throw = any(turn.attempted != turn.stood for turn in game.deal.history)
    lost_kitty = record.bury.points > 0 and not game.deal.outcome.last_trick
    return Outcome(game.score, has_failed_throw, gifts, led_last_trump and lost_kitty)


def main() -> None:
    size = sizes(__doc__, player="search", deals=3000)
    records, scores = games_played(size.deals, size.seed), []
    for name in dict.fromkeys(["default", size.player]):
        score, failed, gifts, wasted = np.transpose(
            on_all_cores(partial(played_by, baopen.Player(name)), records)
        )
        print_mean(f"{name}: percent of deals with a failed throw", 100 * failed)
        print_mean(f"{name}: gifts a deal", gifts)
        print_mean(f"{name}: percent of deals with the last trump led and the kitty lost", 100 * wasted)
        scores.append(score)
    changes, is_high = scores[-1] - scores[0], np.array([record.bid > HIGH_BID for record in records])
    print_mean(f"With {size.player}, the declarer's score changes", changes)
    print_mean(f"  at bids over {HIGH_BID}", changes[is_high])


if __name__ == "__main__":
    main()
