"""Describing a measured bury: its figures, and in a few phrases what it does and what comes of it."""

from collections.abc import Iterator
from dataclasses import fields, replace
from functools import reduce

from baopen.advice.bury.candidates import SUIT_MASKS, TRUMP, Candidates, cards_of
from baopen.advice.bury.evaluator import BuryFigures
from baopen.advice.remarks import counted, suit_name
from baopen.advice.results import BuryChoice
from baopen.advice.score_parts import PARTS, prospects
from baopen.cards import SUITS, Cards
from baopen.messages import Message, message
from baopen.simulation.intervals import Estimate
from baopen.simulation.summaries import Chances

WORTH_A_MENTION = 0.01


def describe(cards: Cards, buries: Candidates, figures: BuryFigures, column: int, choices: int) -> BuryChoice:
    """The bury in `column`; the first `choices` columns are the search's choices, in its order."""
    trump, bury = SUITS[buries[column, TRUMP]], cards_of(buries[column])
    kept = cards - bury
    scores = figures.score.means
    behind = figures.gap.estimate(column) if column else Estimate(0.0, 0.0, 0.0)
    choice = BuryChoice(
        trump=trump,
        bury=bury,
        score=figures.score.estimate(column),
        make=figures.make.rate(column),
        behind=behind,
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
    return replace(
        choice, reasons=(*_shape(choice), *_prospects(choice), *_shortfall(choice, figures, column))
    )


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


def _shortfall(choice: BuryChoice, figures: BuryFigures, column: int) -> Iterator[Message]:
    """Where a bury that is clearly behind loses most."""
    if choice.behind.clearly_positive:
        yield message(f"advice.behind_on_{PARTS[figures.gap_by_part.means[column].argmax()]}")
