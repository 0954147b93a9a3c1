"""What all answers share: drafts, the choice to put first, warnings, and records of their deals."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from statistics import fmean
from typing import Generic, TypeVar

from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.advice.results import BidAdvice, BuryAdvice, PlayAdvice
from baopen.cards import SEATS, Cards
from baopen.engine.dealing import KITTY
from baopen.engine.planes import Ints
from baopen.game.auction import Auction, seat_name
from baopen.game.record import DealRecord
from baopen.messages import Message, message
from baopen.notation import parse_count
from baopen.players.bidding.reading import RIVAL_SEATS
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import play_out
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Runner
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Weighted

DRAFT_PLAYOUTS = 1000  # for a draft's figures when the run has none yet; not counted in the budget
DRAFT_GROWTH = 4

# Shares of the playouts left after a race: to test a false card against each style, and to check the winner.
FALSE_CARD_SHARE, CHECK_SHARE = 0.3, 0.35
FEWEST_CHECKED_DEALS = 200
# The check uses this fraction of a gap's margin, as the final figures have more deals and a smaller margin.
BEHIND_AT_CHECK = 0.7
ROUNDING = 1e-9
LEAST_SHARE_OF_GAIN = 1 / 3

# With fewer deals a slam may well never come up, and an interval cannot allow for what it has not seen.
FEWEST_SOUND_DEALS = 300
LEAST_SOUND_SHARE = 0.1

MOST_RECORDS = 1000

_Advice = TypeVar("_Advice", BidAdvice, BuryAdvice, PlayAdvice)
_Figures = TypeVar("_Figures")


class Drafts(Generic[_Advice]):
    """Sends `on_answer` a first draft, and another whenever the playouts have grown by DRAFT_GROWTH.

    Drafts are marked as partial, and do not affect the final answer.
    """

    def __init__(self, on_answer: Callable[[_Advice], object] | None, runner: Runner) -> None:
        self._on_answer: Callable[[_Advice], object] | None = on_answer
        self._runner, self._due = runner, 0

    def offer(self, write: Callable[[], _Advice], extra_playouts: int = DRAFT_PLAYOUTS) -> None:
        """A draft that comes before any playout of the run rests on its own `extra_playouts`."""
        runner = self._runner
        if self._on_answer and self._due <= runner.done < runner.total and not runner.cancelled:
            self._due, draft = DRAFT_GROWTH * max(runner.done, CHUNK_DEALS), write()
            run = replace(draft.run, deals=draft.run.deals or extra_playouts, partial=True)
            self._on_answer(replace(draft, run=run))


def first_not_behind(gaps: Weighted, columns: Sequence[int], margins: float = 1) -> int:
    """The first of `columns` that no other beats by more than `margins` times the gap's margin.

    `gaps[one, other]` is what one column gains on another.
    """

    def is_behind(column: int) -> bool:
        gains = (gaps.estimate((other, column)) for other in columns if other != column)
        return any(gain.mean > margins * gain.margin + ROUNDING and not gain.rough for gain in gains)

    return int(next(column for column in columns if not is_behind(column)))


def fresh_figures(
    measure: Callable[[Chunk], _Figures], chunks: Iterator[Chunk], runner: Runner
) -> tuple[_Figures, int]:
    """The sum of `measure` over the chunks, and the playouts of the whole run so far."""
    if runner.cancelled:
        # A search's own figures are biased towards its choice, so one fresh chunk is played anyway.
        chunk = next(chunks)
        return measure(chunk), runner.done + chunk.deals
    return runner.tally(measure, chunks), runner.done


def holds_in_general(gains_by_style: Iterable[Estimate]) -> bool:
    """Whether all styles but one show a fair share of the mean gain, so that it is no quirk of a few."""
    gains = sorted(gain.mean for gain in gains_by_style)
    return gains[min(1, len(gains) - 1)] > max(0, LEAST_SHARE_OF_GAIN * fmean(gains))


def auction_cautions(hidden: HiddenHands) -> Iterator[Message]:
    for seat, rival in zip(RIVAL_SEATS, hidden.rivals, strict=True):
        if rival.out_of_character:
            bolder = rival.boldness > hidden.settings.boldness
            yield message("advice.unlikely_bid" if bolder else "advice.unlikely_pass", seat=seat_name(seat))


def sample_cautions(dealt: int, effective: int) -> Iterator[Message]:
    """Warns if the `dealt` weighted deals have too small an `effective` sample size."""
    if effective < LEAST_SOUND_SHARE * dealt and dealt >= FEWEST_SOUND_DEALS:
        yield message("advice.unlikely_auction", dealt=dealt, effective=effective)
    elif effective < FEWEST_SOUND_DEALS:
        yield message("advice.few_deals", effective=effective)


def suit_name(suit: str) -> Message:
    return message(f"answers.suit_{suit}")


def counted(thing: str, count: int) -> Message:
    """A count with its noun, such as "1 pair" or "3 pairs"."""
    return message(f"advice.{thing}_one" if count == 1 else f"advice.{thing}", count=count)


def explanation(reasons: Sequence[Message]) -> Message:
    """Joins a contrast, its worth and any inferences into whole sentences."""
    contrast, worth, *inferences = reasons
    told = message("reasons.with_worth", contrast=contrast, worth=worth)
    for inference in inferences:
        told = message("reasons.with_inference", said=told, inference=inference)
    return told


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
    """Plays and records one of `deals` after a finished auction.

    `declaration` is the trump and the bury; by default the declarer chooses them.
    """
    hands = tuple(Cards.from_planes(hand) for hand in deals.cards[index, :SEATS])
    kitty = Cards.from_planes(deals.cards[index, KITTY])
    dealt = settings.rules, hands, kitty, auction.first_bidder, auction.calls
    if auction.declarer is None or auction.high is None:
        return DealRecord(*dealt)
    trump, bury = declaration or (None, None)
    one = slice(index, index + 1)
    outcomes = play_out(
        deals.cards[one], deals.keys[one], settings.seats, settings.rules, auction.declarer, trump, bury, True
    )
    [contract], score = outcomes.contracts(), outcomes.score(auction.high).item()
    return DealRecord(*dealt, auction.declarer, auction.high, *contract, score)
