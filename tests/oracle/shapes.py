"""Pairs, tractors and the parts of a lead, found by trying everything. All cards given are of one suit.

A pair is named by its card, and a tractor is a list of pairs from the lowest up.
"""

from collections.abc import Iterator

from tests.oracle.game import FACES, Game, without

Tractor = list[str]


def pairs_in(cards: list[str]) -> list[str]:
    """In the order of FACES, which puts equal side 2s in the order S, H, C, D."""
    return sorted({card for card in cards if cards.count(card) == 2}, key=FACES.index)


def tractors_in(game: Game, pairs: list[str]) -> list[Tractor]:
    """Every tractor that these pairs can make, those within longer ones included."""
    usable = [pair for pair in pairs if game.joins_tractors(pair)]
    tractors = []
    runs = [[pair] for pair in usable]
    while runs:
        runs = [[*run, pair] for run in runs for pair in usable if game.rank[pair] == game.rank[run[-1]] + 1]
        tractors += runs
    return tractors


def parts_of(game: Game, lead: list[str]) -> list[list[str]]:
    """The cards of each part, lowest card first: the tractors from the longest, the pairs, the singles."""
    parts = []
    left = lead
    while tractors := tractors_in(game, pairs_in(left)):
        best = max(
            tractors, key=lambda tractor: (len(tractor), game.rank[tractor[-1]])
        )  # the first of equals
        parts.append([card for pair in best for card in (pair, pair)])
        left = without(left, parts[-1])
    parts += [[pair, pair] for pair in pairs_in(left)]
    return parts + [[card] for card in sorted(left, key=FACES.index) if left.count(card) == 1]


def tractor_lengths(parts: list[list[str]]) -> list[int]:
    return [len(part) // 2 for part in parts if len(part) > 2]


def arrangements(game: Game, pairs: list[str], room: list[int], longest: int = 99) -> Iterator[list[Tractor]]:
    """Every way to lay tractors, longest first and no pair twice, into led tractors of the lengths `room`."""
    yield []
    for tractor in tractors_in(game, pairs):
        for index, length in enumerate(room):
            if len(tractor) <= min(length, longest):
                room_left = [*room[:index], length - len(tractor), *room[index + 1 :]]
                for others in arrangements(game, without(pairs, tractor), room_left, len(tractor)):
                    yield [tractor, *others]


def quality(arrangement: list[Tractor]) -> list[int]:
    """Lists compare as the rules want: [3, 2, 2] > [3, 2] > [3] > [2, 2]."""
    return [len(tractor) for tractor in arrangement]


def best_quality(game: Game, cards: list[str], led_lengths: list[int]) -> list[int]:
    return max(map(quality, arrangements(game, pairs_in(cards), led_lengths))) if led_lengths else []


def exact_matches(game: Game, pairs: list[str], lengths: list[int]) -> Iterator[list[Tractor]]:
    """Every way to make tractors of exactly these lengths, in this order, with no pair twice."""
    if not lengths:
        yield []
        return
    for tractor in tractors_in(game, pairs):
        if len(tractor) == lengths[0]:
            for others in exact_matches(game, without(pairs, tractor), lengths[1:]):
                yield [tractor, *others]
