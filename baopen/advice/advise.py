"""One way to ask for advice, at any stage of a deal."""

from collections.abc import Callable, Iterable
from typing import Any, Unpack

from baopen.advice.bid import advise_bid
from baopen.advice.bury.advise import advise_bury
from baopen.advice.likely import under_rules
from baopen.advice.play.advise import advise_play
from baopen.advice.results import Advice
from baopen.errors import InputError, check_type
from baopen.game.auction import Auction
from baopen.game.view import View
from baopen.notation.facts import Given
from baopen.simulation.settings import RunOptions


def advise(
    view: View,
    *,
    tries: Iterable[Any] = (),
    top: int | None = None,
    trump: str | None = None,
    given: Given = None,
    records: int = 0,
    on_answer: Callable[[Advice], object] | None = None,
    **options: Unpack[RunOptions],
) -> Advice:
    """The answer of `advise_bid`, `advise_bury` or `advise_play` for the seat of the view, on its turn.

    It works under the view's rules. `tries` and `top` are for a bury or a play, and `trump` is for a bury.
    """
    check_type("view", view, View)
    view.check_turn("play" if view.stage == "finished" else view.stage)
    shared: dict[str, Any] = {
        "given": given,
        "records": records,
        "on_answer": on_answer,
        **under_rules(view.rules, options),
    }
    auction = view.auction or Auction()
    if view.stage == "bury":
        hand, kitty = view.hand - view.kitty, view.kitty or None
        return advise_bury(
            hand, kitty, trump=trump, bid=view.bid, auction=auction.calls, tries=tries, top=top, **shared
        )
    if trump is not None:
        raise InputError("advice.not_at_this_stage", name="trump")
    if view.stage == "play":
        return advise_play(view, tries=tries, top=top, **shared)
    if tries or top is not None:
        raise InputError("advice.not_at_this_stage", name="tries" if tries else "top")
    return advise_bid(view.hand, auction.calls, **shared)
