"""Games deal by deal: as flat rows for a spreadsheet, and as records."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from baopen.cards import SUITS, Cards
from baopen.engine.table import options_of
from baopen.game.record import DealRecord
from baopen.players.counts import COUNTS, count_features
from baopen.rules import Rules, ScoreCase
from baopen.settlement import is_made
from baopen.simulation.games.sequence import GameSeries

DealRow = dict[str, int | str | None]

HAND_COLUMNS = tuple(name for name in COUNTS if name not in ("suit", "second_suit", "extra_length"))
PLAY_COLUMNS = ("trick_points", "trick_trump_points", "buried_points", "buried_trump_points")
ROW_COLUMNS = (
    *("deal", "first_bidder", "declarer", "hand", *HAND_COLUMNS, "bid", "trump", "bury", *PLAY_COLUMNS),
    *("last_trick", "points_won", "case", "made", "score"),
)


def deal_rows(games: GameSeries, rules: Rules) -> Iterator[DealRow]:
    """The hand is the declarer's 25 cards. A passed-out deal has only its number and its first bidder."""
    played, outcomes = games.played, games.played.outcomes
    hands = games.dealt.cards[np.arange(len(played.declarer)), played.declarer]
    features = count_features(hands, options_of(rules))
    for deal, at in enumerate(played.row.tolist()):
        row: DealRow = dict.fromkeys(ROW_COLUMNS)
        row.update(deal=games.first + deal + 1, first_bidder=int(games.first_bidder[deal]))
        if at >= 0:
            row.update({name: int(features[name][deal]) for name in HAND_COLUMNS})
            row.update({name: int(getattr(outcomes, name)[at]) for name in (*PLAY_COLUMNS, "last_trick")})
            row.update(
                declarer=int(played.declarer[deal]),
                hand=str(Cards.from_planes(hands[deal])),
                bid=int(played.bid[deal]),
                trump=SUITS[outcomes.trump[at]],
                bury=str(Cards.from_planes(outcomes.bury[at])),
                points_won=int(outcomes.points[at]),
                case=ScoreCase(outcomes.case[at]).name.lower(),
                made=int(is_made(played.score[deal])),
                score=int(played.score[deal]),
            )
        yield row


def deal_records(games: GameSeries, rules: Rules) -> Iterator[DealRecord]:
    """The games must have been played with `record=True`."""
    played, outcomes = games.played, games.played.outcomes
    for deal, at in enumerate(played.row.tolist()):
        *hands, kitty = map(Cards.from_planes, games.dealt.cards[deal].tolist())
        record = DealRecord(rules, tuple(hands), kitty, int(games.first_bidder[deal]), games.calls(deal))
        if at >= 0:
            record = replace(
                record,
                declarer=int(played.declarer[deal]),
                bid=int(played.bid[deal]),
                trump=SUITS[outcomes.trump[at]],
                bury=Cards.from_planes(outcomes.bury[at]),
                plays=tuple(outcomes.plays(at)),
                score=int(played.score[deal]),
            )
        yield record
