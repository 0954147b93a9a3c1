"""The playbook in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from baopen.advice.playbook.bidding import RIVALS
from baopen.cards import SEATS, Cards
from baopen.rules import BID_STEP, LOWEST_BID
from baopen_reports.wording.phrases import Summary, TextRow, TextTable, Voice

if TYPE_CHECKING:
    from baopen.advice.playbook.pricing import Example, HabitPrice
    from baopen.advice.playbook.result import Playbook

BEST_HABITS = 10
BRIEF_BIDS = range(LOWEST_BID + BID_STEP, 145, BID_STEP)
NO_CELL = "–"


@dataclass(frozen=True)
class HabitInWords:
    """A habit's texts. `shown` is its example: rows of a label, cards, and the trump that sorts them."""

    price: "HabitPrice"
    label: str
    maxim: str
    figures: str
    turning_point: str
    among_others: str
    shown: tuple[tuple[str, Cards, str], ...]


def summarize_playbook(book: "Playbook", say: Voice) -> Summary:
    best = [price for price in book.habits if price.gain.clearly_positive][:BEST_HABITS]
    rows = tuple(
        TextRow(
            (str(rank), price.habit, say.signed(price.worth), say.signed(price.gain)),
            note=price.maxim.render(say.lang),
        )
        for rank, price in enumerate(best, 1)
    )
    columns = say.each("playbook.rank", "playbook.habit", "playbook.a_deal", "playbook.each_time")
    habits = [TextTable(say("playbook.best_habits"), columns, rows)] if rows else []
    return Summary(
        headline=say("playbook.headline", gain=say.signed(book.trials[1].chart_over_card)),
        remarks=rule_of_thumb(book, say),
        tables=(chart_table(book, BRIEF_BIDS, say), *habits),
    )


def rule_of_thumb(book: "Playbook", say: Voice) -> tuple[str, ...]:
    thumb = book.rule_of_thumb
    return (
        say("playbook.thumb_open", count=thumb.to_open),
        say("playbook.thumb_raise", count=thumb.at_100, more=thumb.for_each_10),
        say("playbook.thumb_rivals", more=thumb.for_each_bidder),
    )


def chart_table(book: "Playbook", bids: Sequence[int], say: Voice) -> TextTable:
    """The bidding chart for when every rival has called."""
    situations = [(RIVALS - bidding, bidding) for bidding in range(1, SEATS)]
    columns = (say("playbook.against", count=bidding) for _, bidding in situations)
    return TextTable(
        say("playbook.chart"),
        (say("playbook.next_bid"), *columns),
        _chart_rows(book, situations, bids),
        _openings(book, say),
    )


def first_round_table(book: "Playbook", bids: Sequence[int], say: Voice) -> TextTable:
    """The bidding chart for when some rival has yet to call."""
    situations = list(
        dict.fromkeys(
            (row.passed, row.bidding) for row in book.chart if 0 < row.bidding < RIVALS - row.passed
        )
    )
    columns = (say("playbook.so_far", passed=passed, bidding=bidding) for passed, bidding in situations)
    return TextTable(
        say("playbook.first_round"), (say("playbook.next_bid"), *columns), _chart_rows(book, situations, bids)
    )


def _chart_rows(
    book: "Playbook", situations: list[tuple[int, int]], bids: Sequence[int]
) -> tuple[TextRow, ...]:
    least = {(row.passed, row.bidding, row.bid): str(row.least_count) for row in book.chart}
    return tuple(
        TextRow((str(bid), *(least.get((*each, bid), NO_CELL) for each in situations))) for bid in bids
    )


def _openings(book: "Playbook", say: Voice) -> str:
    return say(
        "playbook.openings", counts=say.listed(str(row.least_count) for row in book.chart if not row.bidding)
    )


def trials_table(book: "Playbook", say: Voice) -> TextTable:
    rows = tuple(
        TextRow(
            (name, *map(say.signed, (trial.chart_over_card, trial.thumb_over_card, trial.chart_over_player)))
        )
        for name, trial in zip(
            say.each("playbook.shy", "playbook.usual", "playbook.bold"), book.trials, strict=True
        )
    )
    columns = say.each(
        "playbook.table", "playbook.chart_over_card", "playbook.thumb_over_card", "playbook.chart_over_player"
    )
    return TextTable(say("playbook.trials"), columns, rows, say("playbook.trials_note"))


def seats_table(book: "Playbook", say: Voice) -> TextTable:
    rows = (
        TextRow((say("playbook.place", place=place), say.signed(worth)))
        for place, worth in enumerate(book.seats, 1)
    )
    return TextTable(say("playbook.seats"), say.each("playbook.to_call", "playbook.a_deal"), tuple(rows))


def habit_in_words(price: "HabitPrice", say: Voice) -> HabitInWords:
    figures = {
        "gain": say.signed(price.gain),
        "share": say.percent(price.share),
        "worth": say.signed(price.worth),
    }
    among = say(
        "playbook.among_others", **{others: say.signed(gain) for others, gain in price.checks.items()}
    )
    turning = [say.player(others) for others in price.turns_among]
    turns = say("playbook.turns_among", players=say.listed(turning, "answers.and")) if turning else ""
    return HabitInWords(
        price=price,
        label=say("playbook.burying" if price.moment == "bury" else f"playbook.as_{price.role}"),
        maxim=price.maxim.render(say.lang),
        figures=say("playbook.price", **figures),
        turning_point=_turning_point(price, say),
        among_others=say.sentences(among, turns),
        shown=tuple(_example(price.example, price.moment == "bury", say)) if price.example else (),
    )


def _turning_point(price: "HabitPrice", say: Voice) -> str:
    if not (point := price.turning_point):
        return ""
    gains = {"below": say.signed(point.below), "from_there": say.signed(point.from_there)}
    return say("playbook.turning_point", measure=say(f"playbook.by_{point.measure}"), at=point.at, **gains)


def _example(example: "Example", is_bury: bool, say: Voice) -> Iterator[tuple[str, Cards, str]]:
    trump = example.do.trump
    yield (
        say("answers.hand") if is_bury else say("playbook.hand_under", suit=say.suit(trump)),
        example.hand,
        trump,
    )
    defender = say("playbook.partner" if example.seat else "playbook.defender")
    for place, play in enumerate(example.trick, example.seat - len(example.trick)):
        yield defender if place % SEATS else say("playbook.declarer"), play, trump
    for label, choice in zip(
        say.each("playbook.do", "playbook.instead"), (example.do, example.instead), strict=True
    ):
        labelled = say("playbook.bury_under", label=label, suit=say.suit(choice.trump)) if is_bury else label
        yield labelled, choice.cards, choice.trump
