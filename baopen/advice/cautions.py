"""Warnings that an answer rests on less than it seems to."""

from collections.abc import Iterator

from baopen.advice.hidden_hands import HiddenHands
from baopen.advice.rivals import RIVAL_SEATS
from baopen.game.auction import seat_name
from baopen.messages import Message, message

# With fewer deals a slam may well never come up, and an interval cannot allow for what it has not seen.
FEWEST_SOUND_DEALS = 300
LEAST_SOUND_SHARE = 0.1


def auction_cautions(hidden: HiddenHands) -> Iterator[Message]:
    for seat, rival in zip(RIVAL_SEATS, hidden.rivals, strict=True):
        if rival.out_of_character:
            bolder = rival.boldness > hidden.settings.boldness
            yield message("advice.unlikely_bid" if bolder else "advice.unlikely_pass", seat=seat_name(seat))


def sample_cautions(dealt: int, effective: int) -> Iterator[Message]:
    """For figures from `dealt` weighted deals, which are worth `effective` unweighted ones."""
    if effective < LEAST_SOUND_SHARE * dealt and dealt >= FEWEST_SOUND_DEALS:
        yield message("advice.unlikely_auction", dealt=dealt, effective=effective)
    elif effective < FEWEST_SOUND_DEALS:
        yield message("advice.few_deals", effective=effective)
