"""Small pieces of the sentences in an answer."""

from collections.abc import Mapping

from baopen.messages import Message, message

_COUNTED = ("trumps", "jokers", "twos", "pairs", "tractors", "aces")


def suit_name(suit: str) -> Message:
    return message(f"answers.suit_{suit}")


def counted(thing: str, count: int) -> Message:
    """Such as "1 pair" or "3 pairs"."""
    return message(f"advice.{thing}_one" if count == 1 else f"advice.{thing}", count=count)


def features_in_words(suit: str, features: Mapping[str, int]) -> Message:
    words = {name: counted(name, features[name]) for name in _COUNTED}
    return Message("advice.features", {**features, **words, "suit": suit_name(suit)})
