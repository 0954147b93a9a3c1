"""The playbook in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from baopen.advice.playbook.pricing import Example, HabitPrice, Lesson
from baopen.advice.playbook.result import Playbook
from baopen.cards import SEATS, Cards
from baopen.game.bulk_auctions import RIVALS
from baopen.rules import BID_STEP, LOWEST_BID
from baopen_reports.wording.phrases import NO_FIGURE, Summary, TextRow, TextTable, Voice

ROLES = ("defender", "declarer")  # A player defends three deals in four.
HABITS_TO_REMEMBER = 3  # for each role
BRIEF_BIDS = range(LOWEST_BID + BID_STEP, 145, BID_STEP)
ByBid = dict[int, object]  # a column of a bidding chart


class ShownCards(NamedTuple):
    """A line of a habit's example. `trump` sorts the cards."""

    label: str
    cards: Cards
    trump: str
    is_better: bool = False


@dataclass(frozen=True)
class HabitInWords:
    """A habit's card. It is headed by the right `advice`, whether or not that is the saying's own."""

    name: str
    advice: str
    otherwise: str  # the advice on the other side of a turning point
    false_saying: str
    gain: str
    example: tuple[ShownCards, ...]
    statistics: str


def summarize_playbook(book: Playbook, say: Voice) -> Summary:
    tables = [chart_table(book, BRIEF_BIDS, say)]
    for role in ROLES:
        habits = TextTable(say(f"playbook.as_{role}"), say.each("playbook.habit", "playbook.a_deal"))
        for price in to_remember(book, role):
            worth = price.worth.times(1 if price.worth.mean > 0 else -1)
            habits.add(_advice(price, price.lessons[0], say), say.amount(worth))
        if habits.rows:
            tables.append(habits)
    return Summary(headline=say("playbook.title"), remarks=rule_of_thumb(book, say), tables=tuple(tables))


def is_clear(price: HabitPrice) -> bool:
    return price.lessons[0].gain.clearly_positive


def habits_of(book: Playbook, role: str) -> list[HabitPrice]:
    """The true habits and then the false sayings, each with the most valuable first."""
    prices = [price for price in book.habits if price.role == role]
    return sorted(prices, key=lambda price: (price.worth.mean < 0, -abs(price.worth.mean)))


def to_remember(book: Playbook, role: str) -> list[HabitPrice]:
    return list(filter(is_clear, habits_of(book, role)))[:HABITS_TO_REMEMBER]


def rule_of_thumb(book: Playbook, say: Voice) -> tuple[str, ...]:
    thumb = book.rule_of_thumb
    terms = (
        say("playbook.term", name=say(f"playbook.each_{name}"), weight=weight)
        for name, weight in book.count.weights.items()
    )
    needs = (say("playbook.needs", bid=bid, count=count) for bid, count in thumb.against_one.items())
    adjustments = (
        say(f"playbook.thumb_{case}", more="–".join(map(str, dict.fromkeys(ends))))
        for case, ends in (("second", thumb.for_a_second), ("dropout", thumb.for_a_dropout))
        if ends
    )
    return (
        say("playbook.thumb_count", terms=say.listed(terms, "answers.clause")),
        say("playbook.thumb_raise", count=thumb.to_open, needs=say.listed(needs, "answers.clause")),
        say.sentences(*adjustments),
    )


def chart_table(book: Playbook, bids: Sequence[int], say: Voice) -> TextTable:
    """The bidding chart for when every rival has called."""
    columns = {}
    for bidding in range(1, SEATS):
        columns[say("playbook.against", count=bidding)] = _least_counts(book, RIVALS - bidding, bidding)
    against_one = (row for row in book.chart if (row.passed, row.bidding) == (RIVALS - 1, 1))
    columns[say("playbook.after_dropout")] = {row.bid: row.after_dropout or NO_FIGURE for row in against_one}
    openings = say.listed(str(row.least_count) for row in book.chart if not row.bidding)
    note = say.sentences(say("playbook.dropout_note"), say("playbook.openings", counts=openings))
    return _chart(say("playbook.chart"), columns, bids, note, say)


def first_round_table(book: Playbook, bids: Sequence[int], say: Voice) -> TextTable:
    """The bidding chart for when some rival has yet to call."""
    early = ((row.passed, row.bidding) for row in book.chart if 0 < row.bidding < RIVALS - row.passed)
    columns = {
        say("playbook.so_far", passed=passed, bidding=bidding): _least_counts(book, passed, bidding)
        for passed, bidding in dict.fromkeys(early)
    }
    return _chart(say("playbook.first_round"), columns, bids, "", say)


def _least_counts(book: Playbook, passed: int, bidding: int) -> ByBid:
    return {row.bid: row.least_count for row in book.chart if (row.passed, row.bidding) == (passed, bidding)}


def _chart(title: str, columns: dict[str, ByBid], bids: Sequence[int], note: str, say: Voice) -> TextTable:
    rows = (TextRow((str(bid), *(str(at.get(bid, NO_FIGURE)) for at in columns.values()))) for bid in bids)
    return TextTable(title, (say("playbook.next_bid"), *columns), tuple(rows), note)


def trials_table(book: Playbook, say: Voice) -> TextTable:
    columns = say.each("playbook.table", "playbook.chart_over_player")
    table = TextTable(say("playbook.trials"), columns, note=say("playbook.trials_note"))
    for key, trial in zip(("playbook.shy", "playbook.usual", "playbook.bold"), book.trials, strict=True):
        table.add(say(key), say.signed(trial.chart_over_player))
    return table


def seats_table(book: Playbook, say: Voice) -> TextTable:
    table = TextTable(say("playbook.seats"), say.each("playbook.to_call", "playbook.a_deal"))
    for place, worth in enumerate(book.seats, 1):
        table.add(say("playbook.place", place=place), say.signed(worth))
    return table


def habit_in_words(price: HabitPrice, say: Voice) -> HabitInWords:
    lesson, *others = price.lessons
    sign = 1 if lesson.is_maxim else -1
    in_all = {
        name: say.signed(getattr(price, name).times(sign))
        for name in ("gain", "worth", "among_level2", "among_basic")
    }
    otherwise = (_advice(price, other, say) for other in others if other.gain.clearly_positive)
    example = _example(price.example, price.moment == "bury", lesson.is_maxim, say) if price.example else ()
    return HabitInWords(
        name=price.habit,
        advice=_advice(price, lesson, say),
        otherwise=say.sentences(*otherwise),
        false_saying="" if lesson.is_maxim or others else say(price.maxim),
        gain=say("playbook.gains", gain=say.amount(lesson.gain)),
        example=tuple(example),
        statistics=say("playbook.price", share=say.percent(price.share), **in_all),
    )


def _advice(price: HabitPrice, lesson: Lesson, say: Voice) -> str:
    if not (point := price.turning_point):
        return say(lesson.advice)
    condition = say(f"playbook.by_{point.measure}", amount=say(f"playbook.{lesson.side}", at=point.at))
    return say("playbook.conditional", condition=condition, advice=lesson.advice)


def _example(example: Example, is_bury: bool, is_true: bool, say: Voice) -> Iterator[ShownCards]:
    trump = example.do.trump
    label = say("answers.hand") if is_bury else say("playbook.hand_under", suit=say.suit(trump))
    yield ShownCards(label, example.hand, trump)
    defender = say("playbook.partner" if example.seat else "playbook.defender")
    for place, play in enumerate(example.trick, example.seat - len(example.trick)):
        yield ShownCards(defender if place % SEATS else say("playbook.declarer"), play, trump)
    better, worse = (example.do, example.instead) if is_true else (example.instead, example.do)
    for key, choice in ("playbook.better", better), ("playbook.worse", worse):
        suit = say.suit(choice.trump)
        label = say("playbook.bury_under", label=say(key), suit=suit) if is_bury else say(key)
        yield ShownCards(label, choice.cards, choice.trump, is_better=choice is better)
