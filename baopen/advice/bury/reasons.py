"""Describing a measured bury: its figures, and in a few phrases what it does and what comes of it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from baopen.advice.answering import counted, suit_name
from baopen.advice.bury.candidates import TRUMP, Candidates, cards_of
from baopen.advice.bury.search import BuryFigures, BurySearch
from baopen.advice.figures import EVENTS, prospects
from baopen.advice.results import BuryChoice
from baopen.cards import SUITS, Cards
from baopen.messages import Message, message
from baopen.rules import account_of
from baopen.simulation.summaries import Chances

WORTH_A_MENTION = 0.01
SHORT_SUIT = 3


def describe(
    search: BurySearch, buries: Candidates, figures: BuryFigures, choices: list[int], column: int
) -> BuryChoice:
    """The bury in `column`. `choices` are the columns of the choices, in their order."""
    first, cards, scores = choices[0], search.generator.cards, figures.score.means
    trump, bury = SUITS[buries[column, TRUMP]], cards_of(buries[column])
    best_trump, best_bury = SUITS[buries[first, TRUMP]], cards_of(buries[first])
    kept, lower = cards - bury, cards_of(search.generator.made_natural(buries)[first]) - best_bury
    behind = figures.gain(first, column)
    place = choices.index(column) if column in choices else int((scores[choices] >= scores[column]).sum())
    choice = BuryChoice(
        trump=trump,
        bury=bury,
        score=figures.score.estimate(column),
        make=figures.make.rate(column),
        behind=behind,
        cost=behind.times(account_of(1, declares=True)),
        tied=column != first and not behind.clearly_positive,
        rank=1 + place,
        kept=kept,
        voids=tuple(suit for suit in SUITS if suit != trump and not kept.in_suit(suit, trump)),
        buried_points=bury.points,
        chances=Chances(*(figures.events.rate((column, i)) for i in range(len(EVENTS)))),
        reasons=(),
    )
    reasons = tuple(_phrases(choice))
    if lower and column == first:
        reasons = message("advice.false_card", cards=str(lower)), *reasons
    if not behind.clearly_positive:
        return replace(choice, reasons=reasons)
    part = figures.main_part(first, column)
    evidence = figures.evidence([first, column], part, search.evaluator.bid, [best_bury.points, bury.points])
    if best_trump != trump:
        kind, contrast = "trump", _trump_contrast(cards, best_trump, trump)
    elif lower and bury - best_bury == lower:
        kind, contrast = "bury", message("reasons.bury_false_card", about=str(lower))
    else:
        kind, contrast = next(_bury_contrasts(cards, trump, best_bury, bury, part))
    reasons = *reasons, message(f"advice.behind_on_{part}")
    return replace(choice, reasons=reasons, kind=kind, why_not=(contrast, evidence))


def _phrases(choice: BuryChoice) -> Iterator[Message]:
    suits = [suit_name(suit) for suit in choice.voids]
    if suits:
        listed = reduce(lambda first, second: message("advice.and", first=first, second=second), suits)
        yield message("advice.voids", suits=listed)
    else:
        yield message("advice.no_void")
    trumps = len(choice.bury.in_suit(None, choice.trump))
    if trumps:
        yield message("advice.buries_trumps", trumps=counted("trumps", trumps))
    if choice.buried_points:
        lost = choice.chances.lost_kitty.mean
        yield message("advice.buries_points", points=choice.buried_points, lost=lost)
    else:
        yield message("advice.buries_no_points")
    yield from prospects(choice.chances, WORTH_A_MENTION)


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
