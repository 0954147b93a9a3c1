"""The learned player's own trump and bury."""

import numpy as np

from baopen import Player
from baopen.cards import SUITS
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.engine.planes import joined


def test_no_other_trump_is_rated_above_the_one_chosen():
    player, deals = Player(), deal_cards(deal_keys(1, "declaring", 0, 1000))
    hands = joined(deals[:, 0], deals[:, KITTY])
    chosen, _ = player.choose_buries(hands, None, None)
    buries = [player.choose_buries(hands, trump, None)[1] for trump in range(len(SUITS))]
    ratings = [
        [player.rate_buries(hand, trump, buries[trump][[i]])[0] for trump in range(len(SUITS))]
        for i, hand in enumerate(hands)
    ]
    assert (np.argmax(ratings, axis=1) == chosen).all()
