"""A game is played the same among any others, in any lane."""

import numpy as np

from baopen import Player
from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.players.queues import MOST_PLAYERS
from baopen.players.seat import Policy
from baopen.simulation.playout import begin, play_out


def test_a_game_alone_is_played_as_among_many():
    cards, seats = deal_cards(keys := deal_keys(1, "lanes", 0, 300)), [Player("varied")] * SEATS
    together = play_out(cards, keys, seats, None, record=True).recorded
    for deal, plays in enumerate(together):
        alone = play_out(cards[deal : deal + 1], keys[deal : deal + 1], seats, None, record=True)
        assert np.array_equal(alone.recorded[0], plays)


def test_a_batch_may_have_more_players_than_the_queues_hold_at_once():
    cards, weights = deal_cards(keys := deal_keys(1, "lanes", 0, 200)), Player().weights
    copies = [Policy(weights.with_rows(weights.rows)) for _ in range(MOST_PLAYERS)]
    among_one, among_many = (
        begin(cards, keys, [policies] * SEATS, None, 0)[0].finish() for policies in (copies[:1], copies)
    )
    assert all(np.array_equal(among_one[name], among_many[name]) for name in among_one)
