"""What answers say in words: warnings that one rests on less than it seems to, and small phrases."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from baopen.advice.hidden_hands import HiddenHands
from baopen.game.auction import seat_name
from baopen.messages import Message, message
from baopen.players.rivals import RIVAL_SEATS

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
