"""The weighted deals against the obvious method: deal, hold the auction, and keep what matches."""

import numpy as np
import pytest

from baopen.advice.hidden_hands import HiddenHands
from baopen.cards import DECK, Cards
from baopen.engine.dealing import deal_cards, deal_keys, uniforms
from baopen.game.auction import auction_for_bid
from baopen.players.bidding import BLUFF, draw_ceilings
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.settings import Settings
from tests.advice.hands import FAIR

SETTINGS = Settings.of({}, default_deals=1)


def mean_limits(calls: str) -> np.ndarray:
    hidden = HiddenHands.after(auction_for_bid(calls), FAIR, SETTINGS)
    drawn = [hidden.draw("test", chunk) for chunk in cut(10_000, replays=2)]
    weights = np.concatenate([deals.weights for deals in drawn])
    return np.average(np.concatenate([deals.limits for deals in drawn]), axis=0, weights=weights)


def test_weighted_deals_match_those_where_the_auction_happened():
    keys = deal_keys(5, "obvious", 0, 300_000)
    limits = SETTINGS.opponents.limit(deal_cards(keys, np.array(FAIR.planes))[:, 1:4])
    first, second, third = draw_ceilings(limits, uniforms(keys, "ceilings", 3)).T
    matching = limits[(first >= 85) & (second < 90) & (third >= 100)]
    expected = (1 - BLUFF) * matching.mean(axis=0) + BLUFF * limits.mean()
    assert len(matching) > 2000
    assert mean_limits("85 pass 100") == pytest.approx(expected, abs=0.06 * limits.std())


def test_a_higher_bid_never_means_a_weaker_hand():
    strengths = [mean_limits(str(bid))[2] for bid in (85, 105, 125, 180, 245)]
    assert min(np.diff(strengths)) > -2
    assert strengths[-1] > strengths[0] + 15


def test_reseated_deals_are_whole_decks_around_the_hand():
    deals = HiddenHands.after(auction_for_bid("85 pass 120"), FAIR, SETTINGS).draw("test", Chunk(0, 50))
    assert len(set(deals.keys.tolist())) == 50
    assert deals.limits == pytest.approx(SETTINGS.opponents.limit(deals.cards[:, 1:4]))
    for deal in deals.cards:
        hands = [Cards.from_planes(planes) for planes in deal]
        assert hands[0] == FAIR
        assert sum(hands, Cards()) == DECK
