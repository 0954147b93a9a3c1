"""Card play by search: a small race, on one thread, for a bot's move."""

from dataclasses import dataclass

from baopen.cards import SUITS, Cards
from baopen.engine.dealing import deal_keys
from baopen.engine.planes import in_natural_layout
from baopen.game.view import View
from baopen.players.guessing.guesser import DRAWS_A_CHAIN, Guesser
from baopen.players.search.plays import (
    THROW_TEST_DEALS,
    has_throws,
    list_plays,
    without_false_cards,
    without_hopeless_throws,
)
from baopen.players.search.race import Gains, Lines, Race
from baopen.players.seat import Policy, styles_like

# The most for one decision, in cards played out by each seat: late in a deal, that is more playouts.
SEARCH_CARDS = 20_000
MOST_PLAYOUTS = 3000
DECLARER_TIMES = 3  # Its plays swing more points, so they need more playouts.


@dataclass(frozen=True)
class Search:
    """The `fast` policy suggests the first play, and has this seat in the playouts. The others vary."""

    fast: Policy

    def play(self, view: View) -> Cards:
        fast, own = self.fast, self.fast.play(view)
        listed = without_false_cards(view, list_plays(view, fast.weights, own))
        if len(listed.cards) == 1 or listed.is_claim:
            return own
        guesser, lines = Guesser.of(view, fast), Lines.of(view, (fast,), styles_like(fast))
        if has_throws(view, listed):
            keys = deal_keys(fast.seed, f"throws {len(view.history)}", 0, THROW_TEST_DEALS)
            listed = without_hopeless_throws(view, listed, guesser.draw(keys))
        playouts = min(MOST_PLAYOUTS, SEARCH_CARDS // len(view.hand))
        race = Race(listed, playouts * (DECLARER_TIMES if view.declares else 1), DRAWS_A_CHAIN)
        while round_ := race.next_round():
            keys = deal_keys(fast.seed, f"search {len(view.history)} {round_.number}", 0, round_.deals)
            race.learn(Gains.of(lines.gains(guesser.draw(keys), keys, round_.plays)))
        return Cards.from_planes(in_natural_layout(race.ranking()[0], SUITS.index(view.trump)))
