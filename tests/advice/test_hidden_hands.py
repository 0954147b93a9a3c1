"""The weighted deals against the obvious method: deal, hold the auction, and keep what matches."""

import numpy as np
import pytest

from baopen.advice.hidden_hands import HiddenHands
from baopen.cards import DECK, Cards
from baopen.engine.dealing import deal_cards, deal_keys, uniforms
from baopen.game.auction import auction_for_bid
from baopen.game.bulk_auctions import SITUATION_OF
from baopen.players.bidding.bidder import with_noise
from baopen.players.bidding.reading import BLUFF, STEADY_SHARE
from baopen.players.bidding.strategy import STEADY
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.settings import Settings
from tests.advice.hands import FAIR

SETTINGS = Settings.of({}, default_deals=1)


def mean_strengths(calls: str) -> np.ndarray:
    hidden = HiddenHands.after(auction_for_bid(calls), FAIR, SETTINGS)
    drawn = [hidden.draw("test", chunk) for chunk in cut(10_000, replays=2)]
    weights = np.concatenate([deals.weights for deals in drawn])
    return np.average(np.concatenate([deals.strengths for deals in drawn]), axis=0, weights=weights)


def test_weighted_deals_match_those_where_the_auction_happened():
    keys = deal_keys(5, "obvious", 0, 300_000)
    strengths = SETTINGS.opponents.bidder.strength(deal_cards(keys, np.array(FAIR.planes))[:, :4])
    is_steady = uniforms(keys, "steady", 4) < STEADY_SHARE
    # The three rivals call 85, pass and 90. The user's column is a filler.
    thresholds = SETTINGS.thresholds[0, SITUATION_OF[[0, 0, 0, 1], [0, 0, 1, 1], 0], [0, 0, 1, 1]]
    bids = with_noise(strengths, uniforms(keys, "noise", 4)) >= np.where(
        is_steady, STEADY[[0, 0, 1, 1]], thresholds
    )
    matching = strengths[(bids[:, 1:] == [True, False, True]).all(axis=1), 1:]
    expected = (1 - BLUFF) * matching.mean(axis=0) + BLUFF * strengths[:, 1:].mean()
    assert len(matching) > 2000
    assert mean_strengths("85 pass 90") == pytest.approx(expected, abs=0.06 * strengths[:, 1:].std())


@pytest.mark.parametrize("calls", ["85 pass pass", "pass pass pass", "85 90 95 pass 100 105 pass"])
def test_calls_that_people_make_and_the_strategy_would_not_are_read_as_a_steady_bidders(calls):
    hidden = HiddenHands.after(auction_for_bid(calls), FAIR, SETTINGS)
    assert not any(rival.out_of_character for rival in hidden.rivals)
    assert min(mean_strengths(calls)) > 30


def test_a_higher_bid_never_means_a_weaker_hand():
    strengths = [mean_strengths(str(bid))[2] for bid in (85, 105, 125, 180, 245)]
    assert min(np.diff(strengths)) > -2
    assert strengths[-1] > strengths[0] + 15


def test_reseated_deals_are_whole_decks_around_the_hand():
    deals = HiddenHands.after(auction_for_bid("85 pass 120"), FAIR, SETTINGS).draw("test", Chunk(0, 50))
    assert len(set(deals.keys.tolist())) == 50
    assert deals.strengths == pytest.approx(SETTINGS.opponents.bidder.strength(deals.cards[:, 1:4]))
    for deal in deals.cards:
        hands = [Cards.from_planes(planes) for planes in deal]
        assert hands[0] == FAIR
        assert sum(hands, Cards()) == DECK
