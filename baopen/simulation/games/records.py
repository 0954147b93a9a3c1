"""Games as deal records."""

from collections.abc import Iterator
from dataclasses import replace

from baopen.cards import SEATS, SUITS, Cards
from baopen.game.record import DealRecord
from baopen.notation import PASS, Call
from baopen.rules import BID_STEP, HIGHEST_BID, Rules
from baopen.simulation.auctions import NO_BID
from baopen.simulation.games.sequence import Games


def deal_records(games: Games, rules: Rules) -> Iterator[DealRecord]:
    """The games must have been played with `record=True`."""
    played, outcomes = games.played, games.played.outcomes
    for deal, at in enumerate(played.row.tolist()):
        *hands, kitty = map(Cards.from_planes, games.dealt.cards[deal].tolist())
        first_bidder = int(games.first_bidder[deal])
        calls = tuple(_calls(games.ceilings[deal].tolist(), first_bidder))
        record = DealRecord(rules, tuple(hands), kitty, first_bidder, calls)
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


def _calls(ceilings: list[int], first_bidder: int) -> Iterator[Call]:
    queue = [(first_bidder + step) % SEATS for step in range(SEATS)]
    high = NO_BID
    while high < HIGHEST_BID and len(queue) > (1 if high > NO_BID else 0):
        seat = queue.pop(0)
        if ceilings[seat] > high:
            high += BID_STEP
            queue.append(seat)
            yield high
        else:
            yield PASS
