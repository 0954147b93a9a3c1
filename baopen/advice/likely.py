"""Deals that fit all that a seat knows during the play, drawn by how likely the calls and plays make them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple, Self, Unpack, overload

import numpy as np

from baopen.advice.hidden_hands import Sample
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.dealing import deal_keys
from baopen.engine.planes import Ints, in_natural_layout
from baopen.errors import InputError, check_type
from baopen.game.auction import checked_seat
from baopen.game.view import View, wrong_stage
from baopen.limits import MAX_GUESSES
from baopen.notation import parse_count
from baopen.notation.facts import Fact, Given, parse_facts
from baopen.players.guessing.certain import BURY
from baopen.players.guessing.guesser import DRAWS_A_CHAIN, Guesser
from baopen.rules import Rules, checked_rules
from baopen.simulation.given import narrowed
from baopen.simulation.runner import Chunk, Interrupted, cut
from baopen.simulation.settings import RunOptions, Settings, start_run

GUESSES_A_CHUNK = 32 * DRAWS_A_CHAIN


@dataclass(frozen=True)
class LikelyHands:
    """The deals behind advice on play. Chunks must begin and end with whole groups."""

    guesser: Guesser
    seed: int
    group: ClassVar[int] = DRAWS_A_CHAIN

    @classmethod
    def of(cls, view: View, settings: Settings, facts: Sequence[Fact] = ()) -> Self:
        """The opponents' nets do the guessing, since the plays to be interpreted are theirs."""
        guesser = Guesser.of(view, settings.opponents.fast, settings.boldness)
        return cls(narrowed(guesser, view.trump, facts), settings.seed)

    def draw(self, stream: str, chunk: Chunk) -> Sample:
        keys = deal_keys(self.seed, stream, chunk.first, chunk.count)
        return Sample(self.guesser.draw(keys), keys, np.ones(chunk.count))


def under_rules(rules: Rules, options: RunOptions) -> RunOptions:
    """The options with a deal's own `rules`. Others are refused, as the past plays followed these."""
    if options.get("rules") is not None and checked_rules(options["rules"]) != rules:
        raise InputError("playing.other_rules")
    return options | {"rules": rules}


class Guess(NamedTuple):
    hands: tuple[Cards, ...]  # as held now, by seat
    bury: Cards


@dataclass(frozen=True, eq=False)
class Guesses(Sequence[Guess]):
    """`planes` is [guess, pile, 2], the piles being the four seats and then the bury."""

    planes: Ints

    def __len__(self) -> int:
        return len(self.planes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Guesses) and np.array_equal(self.planes, other.planes)

    @overload
    def __getitem__(self, index: int) -> Guess: ...
    @overload
    def __getitem__(self, index: slice) -> "Guesses": ...
    def __getitem__(self, index: int | slice) -> "Guess | Guesses":
        if isinstance(index, slice):
            return Guesses(self.planes[index])
        *hands, bury = (Cards(*pile) for pile in self.planes[index].tolist())
        return Guess(tuple(hands), bury)


def likely_deals(
    view: View, count: int = 1000, *, given: Given = None, **options: Unpack[RunOptions]
) -> Guesses:
    """`count` equally weighted guesses at the four hands and the bury, for any seat's view of the play.

    Each eight in a row come from one chain, and are correlated. A cancelled run returns the guesses so far.
    `given` are facts about the cards held now, with seats named from the view's.
    """
    check_type("view", view, View)
    options = under_rules(view.rules, options)
    if view.trump is None:
        raise wrong_stage(view.stage)
    if options.get("deals") is not None:
        raise TypeError("likely_deals takes a count in place of `deals`")
    count = parse_count(count, highest=MAX_GUESSES)
    facts = parse_facts(given)
    chunks = cut(max(1, -(-count // DRAWS_A_CHAIN)) * DRAWS_A_CHAIN, size=GUESSES_A_CHUNK)
    with start_run(options, max(1, count)) as (settings, runner):
        hidden = LikelyHands.of(view, settings, facts)
        drawn = [sample.deals for sample in runner.map(partial(hidden.draw, "likely"), chunks)]
    if not drawn:
        raise Interrupted
    piles = [*((seat - checked_seat(view.declarer)) % SEATS for seat in range(SEATS)), BURY]
    return Guesses(in_natural_layout(np.concatenate(drawn)[:count, piles], SUITS.index(view.trump)))
