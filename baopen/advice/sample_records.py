"""Playing some of the deals behind an answer again, to keep their records."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from baopen.advice.hidden_hands import WeightedDeals
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.dealing import KITTY
from baopen.engine.planes import Ints
from baopen.game.auction import Auction
from baopen.game.record import DealRecord
from baopen.notation import parse_count
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk
from baopen.simulation.settings import Settings

MOST_RECORDS = 1000


def records_wanted(records: int) -> int:
    return parse_count(records, highest=MOST_RECORDS)


def first_records(
    count: int, chunks: Iterable[Chunk], records_of: Callable[[Chunk], Iterator[DealRecord]]
) -> tuple[DealRecord, ...]:
    return tuple(islice(chain.from_iterable(map(records_of, chunks)), count))


def record_deal(
    settings: Settings,
    deals: WeightedDeals,
    index: int,
    auction: Auction,
    declaration: tuple[int, Ints] | None = None,
) -> DealRecord:
    """One of `deals` after a finished auction, with the given trump and bury or else the declarer's own."""
    hands = tuple(Cards.from_planes(hand) for hand in deals.cards[index, :SEATS])
    kitty = Cards.from_planes(deals.cards[index, KITTY])
    dealt = (settings.rules, hands, kitty, auction.first_bidder, auction.calls)
    if auction.declarer is None or auction.high is None:
        return DealRecord(*dealt)
    trump, bury = declaration or (None, None)
    one = slice(index, index + 1)
    outcomes = play_out(
        deals.cards[one], deals.keys[one], settings.seats, settings.rules, auction.declarer, trump, bury, True
    )
    return DealRecord(
        *dealt,
        declarer=auction.declarer,
        bid=auction.high,
        trump=SUITS[outcomes.trump[0]],
        bury=Cards.from_planes(outcomes.bury[0]),
        plays=tuple(outcomes.plays(0)),
        score=int(outcomes.score(auction.high)[0]),
    )
