"""What all answers share: drafts, the choice to put first, warnings, and records of their deals."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain, islice
from statistics import fmean
from typing import Generic, TypeVar

from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.advice.results import BidAdvice, BuryAdvice, PlayAdvice
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.dealing import KITTY
from baopen.engine.planes import Ints
from baopen.game.auction import Auction, seat_name
from baopen.game.record import DealRecord
from baopen.messages import Message, message
from baopen.notation import parse_count
from baopen.players.bidding import RIVAL_SEATS
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import play_out
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Runner
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Weighted

DRAFT_PLAYOUTS = 1000  # for the figures of a draft, where the run has none yet; they are besides its budget
GROWTH = 4

_Advice = TypeVar("_Advice", BidAdvice, BuryAdvice, PlayAdvice)


class Drafts(Generic[_Advice]):
    """Passes on the first draft, and another each time that the playouts have grown by GROWTH.

    They are marked as partial, and change nothing in the final answer.
    """

    def __init__(self, on_answer: Callable[[_Advice], object] | None, runner: Runner) -> None:
        self._on_answer: Callable[[_Advice], object] | None = on_answer
        self._runner, self._due = runner, 0

    def offer(self, write: Callable[[], _Advice]) -> None:
        runner = self._runner
        if self._on_answer and self._due <= runner.done < runner.total and not runner.cancelled:
            self._due, draft = GROWTH * max(runner.done, CHUNK_DEALS), write()
            run = replace(draft.run, deals=draft.run.deals or DRAFT_PLAYOUTS, partial=True)
            self._on_answer(replace(draft, run=run))


# Shares of the playouts that a search leaves: to test a false card by style, and to check its order.
FALSE_CARD_SHARE, CHECK_SHARE = 0.3, 0.35
FEWEST_CHECKED_DEALS = 200
BEHIND_AT_CHECK = 0.7  # of the gap's margin. The figures have more deals, and would show such a gap clearly.
ROUNDING = 1e-9
LEAST_SHARE_OF_GAIN = 1 / 3


def first_not_behind(gaps: Weighted, columns: Sequence[int], margins: float = 1) -> int:
    """The first of the columns that no other of them beats by so many margins.

    `gaps[one, other]` is what one column gains on another.
    """

    def is_behind(column: int) -> bool:
        gains = (gaps.estimate((other, column)) for other in columns if other != column)
        return any(gain.mean > margins * gain.margin + ROUNDING and not gain.rough for gain in gains)

    return int(next(column for column in columns if not is_behind(column)))


def holds_in_general(gains_by_style: Iterable[Estimate]) -> bool:
    """Whether a gain is more than a quirk of one or two styles: all but one show a fair share of it."""
    gains = sorted(gain.mean for gain in gains_by_style)
    return gains[min(1, len(gains) - 1)] > max(0, LEAST_SHARE_OF_GAIN * fmean(gains))


# With fewer deals a slam may well never come up, and an interval cannot allow for what it has not seen.
FEWEST_SOUND_DEALS = 300
LEAST_SOUND_SHARE = 0.1
_COUNTED = ("trumps", "jokers", "twos", "pairs", "tractors", "aces")


def auction_cautions(hidden: HiddenHands) -> Iterator[Message]:
    for seat, rival in zip(RIVAL_SEATS, hidden.rivals, strict=True):
        if rival.out_of_character:
            bolder = rival.boldness > hidden.settings.boldness
            yield message("advice.unlikely_bid" if bolder else "advice.unlikely_pass", seat=seat_name(seat))


def sample_cautions(dealt: int, effective: int) -> Iterator[Message]:
    """Warns if the `dealt` weighted deals are worth too few `effective` unweighted ones."""
    if effective < LEAST_SOUND_SHARE * dealt and dealt >= FEWEST_SOUND_DEALS:
        yield message("advice.unlikely_auction", dealt=dealt, effective=effective)
    elif effective < FEWEST_SOUND_DEALS:
        yield message("advice.few_deals", effective=effective)


def suit_name(suit: str) -> Message:
    return message(f"answers.suit_{suit}")


def counted(thing: str, count: int) -> Message:
    """A count with its noun, such as "1 pair" or "3 pairs"."""
    return message(f"advice.{thing}_one" if count == 1 else f"advice.{thing}", count=count)


def features_in_words(suit: str, features: Mapping[str, int]) -> Message:
    words = {name: counted(name, features[name]) for name in _COUNTED}
    return Message("advice.features", {**features, **words, "suit": suit_name(suit)})


def explanation(reasons: Sequence[Message]) -> Message:
    """A contrast, what it is worth and any inference, as whole sentences."""
    contrast, worth, *inferences = reasons
    told = message("reasons.with_worth", contrast=contrast, worth=worth)
    return reduce(
        lambda said, more: message("reasons.with_inference", said=said, inference=more), inferences, told
    )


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
