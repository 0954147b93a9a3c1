"""The learned player's own trump and bury."""

from pathlib import Path

import numpy as np

from baopen import Player
from baopen.cards import SUITS
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.engine.planes import joined


def ratings_and_choices(player):
    deals = deal_cards(deal_keys(1, "declaring", 0, 1000))
    hands = joined(deals[:, 0], deals[:, KITTY])
    chosen, _ = player.declarer.choose_buries(hands, None, None)
    buries = [player.declarer.choose_buries(hands, trump, None)[1] for trump in range(len(SUITS))]
    ratings = [
        [player.declarer.rate_buries(hand, trump, buries[trump][[i]])[0] for trump in range(len(SUITS))]
        for i, hand in enumerate(hands)
    ]
    return ratings, chosen


def test_without_a_trump_net_no_other_trump_is_rated_above_the_one_chosen():
    ratings, chosen = ratings_and_choices(Player(Path(__file__).parents[1] / "released/851e7f6/player.npz"))
    assert (np.choose(chosen, np.transpose(ratings)) == np.max(ratings, axis=1)).all()


def test_dropping_hopeless_trumps_costs_next_to_nothing():
    ratings, chosen = ratings_and_choices(Player())
    behind = np.max(ratings, axis=1) - np.choose(chosen, np.transpose(ratings))
    # A quick look drops the hopeless trumps, and may now and then drop one that was not.
    assert (behind > 0).mean() < 0.02
    assert behind.mean() < 0.1
