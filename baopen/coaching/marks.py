"""What a user's choice costs beside the advice, and what it misjudged."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from baopen.advice.answering import explanation
from baopen.advice.results import Advice, BidAdvice, BuryAdvice, PlayAdvice
from baopen.cards import Cards
from baopen.game.game import Declaration
from baopen.game.view import View
from baopen.messages import Message, message
from baopen.notation import PASS, Call
from baopen.simulation.intervals import Estimate, sum_of

CHOICES_SHOWN = 3


class Mark(NamedTuple):
    """`misjudged` holds sentences, and is empty unless the choice is clearly worse than the advice."""

    kind: Literal["ceiling", "bury", "play"]
    cost: Estimate
    best: bool
    tied: bool
    misjudged: tuple[Message, ...] = ()

    @property
    def is_right(self) -> bool:
        return self.best or self.tied


def mark_answer(
    view: View, answer: Call | Declaration | Cards, advise: Callable[..., Any]
) -> tuple[Mark, Advice]:
    """An answer to a call is a ceiling. `advise` is `baopen.advise` under the caller's own options."""
    if not isinstance(answer, Declaration | Cards):
        advice = advise(view)
        return mark_ceiling(advice, answer), advice
    advice = advise(view, tries=[answer], top=CHOICES_SHOWN)
    if isinstance(answer, Cards):
        return mark_play(advice), advice
    mark = mark_bury(advice, answer.trump, advice.tried[0].bury)
    assert mark
    return mark, advice


def mark_ceiling(advice: BidAdvice, call: Call) -> Mark:
    """A ceiling that is already outbid is a pass, and with every rival out any other is the lowest bid."""
    lowest = advice.bids[0].bid
    ceiling = None if call == PASS or call < lowest else call if advice.contested else lowest
    best, tied = ceiling == advice.ceiling, ceiling in advice.tied_ceilings
    misjudged = () if best or tied else (_ceiling_error(ceiling, advice.ceiling),)
    return Mark("ceiling", advice.cost_of(ceiling), best, tied, misjudged)


def _ceiling_error(yours: int | None, advised: int | None) -> Message:
    if advised is None:
        return message("coach.should_pass")
    if yours is None:
        return message("coach.should_bid", ceiling=advised)
    key = "coach.too_high" if yours > advised else "coach.too_low"
    return message(key, gap=abs(yours - advised), ceiling=advised)


def mark_bury(advice: BuryAdvice, trump: str, bury: Cards) -> Mark | None:
    """Marks a trump and bury, or gives None if the advice has not measured them."""
    for yours in (*advice.choices, *advice.tried, advice.builtin):
        if (yours.trump, yours.bury) == (trump, bury):
            best, misjudged = advice.best, [explanation(yours.why_not)] if yours.why_not else []
            # The rest of a bury follows from its trump, so only buries under the same one are compared.
            if misjudged and trump == best.trump and yours.kind != "bury":
                swap = {"keep": str(bury - best.bury), "instead": str(best.bury - bury)}
                misjudged.append(message("coach.swap", **swap))
            return Mark("bury", yours.cost, yours == best, yours.tied, tuple(misjudged))
    return None


def mark_play(advice: PlayAdvice) -> Mark:
    """The answer is the one play that was tried."""
    (yours,) = advice.tried
    if yours.behind.clearly_positive:
        return Mark("play", yours.cost, best=False, tied=False, misjudged=(explanation(yours.why_not),))
    return Mark("play", yours.cost, best=not yours.tied, tied=yours.tied)


def mean_cost(marks: Sequence[Mark]) -> Estimate:
    """Each cost was measured on deals of its own, so their errors are independent."""
    return sum_of([mark.cost for mark in marks]).times(1 / len(marks))
