"""Describing a measured bury: its figures, and in a few phrases what it does and what comes of it."""

from collections.abc import Iterator
from dataclasses import fields, replace
from functools import reduce

from baopen.advice.answering import counted, suit_name
from baopen.advice.bury.candidates import SUIT_MASKS, TRUMP, BuryCandidates, Candidates, cards_of
from baopen.advice.bury.search import BuryFigures
from baopen.advice.outlook import Outlook, prospects
from baopen.advice.results import BuryChoice
from baopen.cards import SUITS, Cards
from baopen.messages import Message, message
from baopen.rules import account_of
from baopen.simulation.intervals import Estimate
from baopen.simulation.summaries import Chances

WORTH_A_MENTION = 0.01
SHORT_SUIT = 3


def describe(
    generator: BuryCandidates, buries: Candidates, figures: BuryFigures, column: int, choices: int, bid: int
) -> BuryChoice:
    """The bury in `column`; the first `choices` columns are the search's choices, in its order."""
    trump, bury = SUITS[buries[column, TRUMP]], cards_of(buries[column])
    cards, lower = generator.cards, cards_of(generator.made_natural(buries[:1])[0]) - cards_of(buries[0])
    kept = cards - bury
    scores = figures.score.means
    behind = figures.gap.estimate((0, column)) if column else Estimate(0.0, 0.0, 0.0)
    choice = BuryChoice(
        trump=trump,
        bury=bury,
        score=figures.score.estimate(column),
        make=figures.make.rate(column),
        behind=behind,
        cost=behind.times(account_of(1, declares=True)),
        tied=column > 0 and not behind.clearly_positive,
        rank=1 + (column if column < choices else int((scores[:choices] >= scores[column]).sum())),
        kept=kept,
        voids=tuple(
            s for s, mask in zip(SUITS, SUIT_MASKS, strict=True) if s != trump and not kept.once & mask
        ),
        buried_points=bury.points,
        chances=Chances(*(figures.events.rate((column, i)) for i in range(len(fields(Chances))))),
        reasons=(),
    )
    reasons = *_shape(choice), *_prospects(choice)
    if lower and not column:
        reasons = message("advice.false_card", cards=str(lower)), *reasons
    if not behind.clearly_positive:
        return replace(choice, reasons=reasons)
    best, this = (
        Outlook(figures.parts.means[at], figures.events.means[at], bid, cards_of(buries[at]).points)
        for at in (0, column)
    )
    part, best_trump = next(iter(best.gains_on(this))), SUITS[buries[0, TRUMP]]
    if best_trump == trump and lower and bury - cards_of(buries[0]) == lower:
        kind, contrast = "bury", message("reasons.bury_false_card", about=str(lower))
    elif best_trump == trump:
        kind, contrast = next(_bury_contrasts(cards, trump, cards_of(buries[0]), bury, part))
    else:
        kind, contrast = "trump", _trump_contrast(cards, best_trump, trump)
    reasons = *reasons, message(f"advice.behind_on_{part}")
    return replace(choice, reasons=reasons, kind=kind, why_not=(contrast, best.evidence_against(this)))


def _shape(choice: BuryChoice) -> Iterator[Message]:
    suits = [suit_name(suit) for suit in choice.voids]
    if suits:
        listed = reduce(lambda first, second: message("advice.and", first=first, second=second), suits)
        yield message("advice.voids", suits=listed)
    else:
        yield message("advice.no_void")
    trumps = len(choice.bury.in_suit(None, choice.trump))
    if trumps:
        yield message("advice.buries_trumps", trumps=counted("trumps", trumps))


def _prospects(choice: BuryChoice) -> Iterator[Message]:
    chances = choice.chances
    if choice.buried_points:
        yield message("advice.buries_points", points=choice.buried_points, lost=chances.lost_kitty.mean)
    else:
        yield message("advice.buries_no_points")
    yield from prospects(chances, WORTH_A_MENTION)


def _trump_contrast(cards: Cards, better: str, other: str) -> Message:
    """Names the first strength in which the better trump exceeds the other."""

    def strengths(trump: str) -> dict[str, int]:
        trumps, sides = cards.in_suit(None, trump), cards - cards.in_suit(None, trump)
        return {
            "longer": len(trumps),
            "more_pairs": trumps.twice.bit_count(),
            "more_points": trumps.points,
            "more_aces": sum(card[1] == "A" for card in sides),
            "more_twos": trumps.count(f"{trump}2"),
        }

    ours, theirs = strengths(better), strengths(other)
    suits = {"suit": suit_name(better), "other": suit_name(other)}
    more = next((name for name in ours if ours[name] > theirs[name]), None)
    if more is None:
        return message("reasons.trump_suits_the_rest", **suits)
    return message(f"reasons.trump_{more}", count=ours[more], instead=theirs[more], **suits)


def _bury_contrasts(
    cards: Cards, trump: str, better: Cards, other: Cards, part: str
) -> Iterator[tuple[str, Message]]:
    """What the better bury does and the other does not, the most telling first. The last is a catch-all."""
    kept, spent = other - better, better - other
    hand, other_hand = cards - better, cards - other

    def contrast(kind: str, about: Cards = kept, suit: str = trump) -> tuple[str, Message]:
        words = {"about": str(about), "keep": str(kept), "instead": str(spent), "suit": suit_name(suit)}
        return kind, message(f"reasons.{kind}", points=better.points, other_points=other.points, **words)

    if part == "slam" and other.points and not better.points:
        yield contrast("bury_no_points")
    if part == "kitty" and better.points > other.points:
        yield contrast("bury_more_points")
    if len(better.in_suit(None, trump)) < len(other.in_suit(None, trump)):
        yield contrast("bury_no_trumps", kept.in_suit(None, trump))
    for suit in SUITS:
        if suit != trump and not hand.in_suit(suit, trump) and other_hand.in_suit(suit, trump):
            yield contrast("bury_a_suit", other_hand.in_suit(suit, trump), suit)
    if aces := Cards.of(card for card in kept if card[1] == "A"):
        yield contrast("bury_no_aces", aces)
    if pairs := hand.twice & ~other_hand.twice:
        yield contrast("bury_no_pairs", Cards(pairs, pairs))
    if better.points != other.points:
        yield contrast("bury_more_points" if better.points > other.points else "bury_fewer_points")
    for suit in SUITS:
        if len(hand.in_suit(suit, trump)) < min(len(other_hand.in_suit(suit, trump)), SHORT_SUIT + 1):
            yield contrast("bury_shorter", hand.in_suit(suit, trump), suit)
    yield contrast("bury")
