"""A seat that can win all the rest does."""

from random import Random

import numpy as np
import pytest

import baopen
from baopen import Game, Player, parse_cards
from baopen.cards import SUITS
from baopen.compiler.jit import kernel
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.engine.planes import Ints2D, load, with_trump
from baopen.engine.state import States, unseen_cards
from baopen.players.claims import claiming_lead
from baopen.simulation.playout import play_out
from baopen.training.declaring import freak_hands
from tests.agreement import rules_of
from tests.oracle.game import ALL_OPTIONS
from tests.sample_deals import load_cases

every_lay_down = pytest.mark.parametrize("case", load_cases("laydowns"))


@every_lay_down
@pytest.mark.parametrize("defender", ["default", "random"])
def test_a_lay_down_is_a_slam_on_every_deal(case, defender):
    keep, bury = parse_cards(case["keep"]), parse_cards(case["bury"])
    keys, players = deal_keys(1, "lay-down", 0, 2000), [Player(), *[Player(defender)] * 3]
    deals = deal_cards(keys, (keep + bury).planes)
    own = play_out(deals, keys, players, None, record=True)
    given = play_out(deals, keys, players, None, trump=SUITS.index(case["trump"]), bury=bury.planes)
    assert {*own.score(100), *given.score(100)} == {case["score"]}
    assert set(own.trump) == {SUITS.index(case["trump"])}


@every_lay_down
def test_the_advice_for_a_lay_down_names_the_plain_trump(case):
    advice = baopen.advise_bury(case["keep"], case["bury"], deals=6000)
    assert advice.best == advice.builtin
    assert (advice.best.trump, advice.best.score) == (case["trump"], baopen.Estimate(500, 500, 500))


@pytest.mark.parametrize("options", [ALL_OPTIONS[0], ALL_OPTIONS[-1]])
def test_scoring_a_claim_at_once_equals_playing_it_out(options):
    keys = deal_keys(2, "claims", 0, 4000)
    deals = deal_cards(keys, freak_hands(keys, 0.3))
    quick, slow = (
        play_out(deals, keys, [Player()] * 4, rules_of(options), record=record) for record in (False, True)
    )
    for name in "trick_points", "trick_trump_points", "last_trick", "base":
        assert (getattr(quick, name) == getattr(slow, name)).all()


@kernel
def claims(states: States, known: Ints2D, trump: int) -> bool:
    hand, buried = with_trump(load(known, 0), trump), with_trump(load(known, 1), trump)
    return claiming_lead(states[0], hand, unseen_cards(states[0], hand, buried)).once != 0


def test_whoever_claims_wins_every_trick_left_however_the_others_play():
    rng, claimers = Random(1), []
    for seed in range(120):
        game = Game(seed, rules_of(rng.choice(ALL_OPTIONS)), first_bidder=0)
        game.call(250)
        claimer = None
        while not game.finished:
            view = game.view()
            if claimer is None and view.stage == "play" and len(view.history) % 4 == 0 and len(view.hand) > 1:
                known = np.array([view.hand.planes, view.bury.planes])
                if claims(view.states.copy(), known, SUITS.index(view.trump)):
                    claimer, tricks = view.seat, len(view.history) // 4
            Player("default" if claimer in (None, view.seat) else "random").take_turn(game)
        if claimer is not None:
            claimers.append(claimer)
            assert {trick.winner for trick in game.deal.tricks[tricks:]} == {claimer}
    assert claimers.count(0) > 5
    assert len(claimers) - claimers.count(0) > 5
