"""The shipped styles, and `varied`, which has one of them in each seat of each deal."""

import pickle
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import baopen
from baopen import Game, Player
from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.players.seat import NUMBER, draw_policies
from baopen.players.styles import STYLES
from baopen.simulation.playout import play_out
from tests.positions import deal_under_way

SMALL_RANKS = "346789"


@pytest.mark.parametrize("style", list(STYLES)[1:])
def test_each_style_is_stronger_than_the_best_level(style):
    assert baopen.compare(style, "level4", deals=90_000, seed=9).edge.low > 0


@pytest.mark.parametrize("style", list(STYLES)[1:])
def test_each_style_is_nearly_as_strong_as_default(style):
    assert baopen.compare(style, "default", deals=90_000, seed=9).edge.high > -6


def test_any_two_styles_often_choose_differently():
    views = [deal_under_way(seed, seed % 40).view() for seed in range(300)]
    plays = {style: [Player(style).play(view) for view in views] for style in STYLES}
    for one, other in combinations(plays.values(), 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > 20


def test_varied_fills_each_seat_of_each_deal_by_itself_and_evenly():
    policies = Player("varied").policies
    drawn = draw_policies([policies] * SEATS, deal_keys(1, "styles", 0, 8000))[:, :, NUMBER]
    pairs = Counter(map(tuple, drawn[:, :2].tolist()))
    assert {first for first, _ in pairs} == {Player(style).fast.number for style in STYLES}
    assert all(400 < count < 600 for count in pairs.values())


def test_a_deal_has_the_same_styles_in_any_batch():
    keys = deal_keys(2, "styles", 0, 200)

    def scores(part):
        return play_out(deal_cards(keys[part]), keys[part], [Player("varied")] * SEATS, None).score(100)

    assert (scores(slice(None))[150:] == scores(slice(150, None))).all()


@pytest.mark.parametrize("name", ["varied", "level2"])
def test_a_varied_player_travels_by_name_and_has_every_style(name):
    player = pickle.loads(pickle.dumps(Player(name)))
    assert [policy.weights for policy in player.policies] == [Player(style).weights for style in STYLES]
    assert len(pickle.dumps(Player("varied").policies)) < 2000


def test_in_a_game_a_varied_seat_keeps_one_style_from_its_bury_to_its_last_card():
    seen = set()
    for seed in range(16):
        game, fitting = Game(seed, first_bidder=0), set(STYLES)
        game.call(250)
        while not game.finished:
            view = game.view()
            if game.turn == 0:
                fitting = {
                    style for style in fitting if Player(style).move(view) == Player("varied").move(view)
                }
            Player("varied").take_turn(game)
        assert fitting
        seen |= fitting if len(fitting) == 1 else set()
    assert len(seen) > 2


def test_only_the_counter_throws_a_small_card_and_keeps_a_smaller_one():
    def false_cards(style):
        count = 0
        for view in (deal_under_way(seed, 1 + seed % 40).view() for seed in range(400)):
            card, *more = Player(style).play(view)
            losing = any(f"{card[0]}A" in list(turn.stood) for turn in view.on_table)
            if losing and not more and card[1] in SMALL_RANKS and card[0] != view.trump:
                lower = (card[0] + rank for rank in SMALL_RANKS if rank < card[1])
                count += view.hand.count(card) == 1 and any(view.hand.count(other) == 1 for other in lower)
        return count

    assert [style for style in STYLES if false_cards(style)] == ["counter"]


def test_answers_rest_on_varied_and_the_quick_choice_is_that_of_default():
    for seed in range(4):
        view = deal_under_way(seed, 9).view()
        advice = baopen.advise_play(view, deals=300)
        assert (advice.run.player, advice.run.opponents, advice.builtin.cards) == (
            "varied",
            "varied",
            Player().play(view),
        )
        cards = (game := Game(seed)).dealt[0] + game.kitty
        quick = baopen.advise_bury(cards, deals=100).builtin
        assert (quick.trump, quick.bury) == Player().declare(cards)


def test_the_declarer_seldom_leads_the_last_trump_and_then_loses_the_kitty():
    games = []
    baopen.simulate(deals=600, seed=4, player="default", on_record=games.append)

    def wastes_it(record):
        game, led = Game.from_record(record, len(record.auction) + 1), False
        for play in record.plays:
            trumps = sum((hand.in_suit(None, record.trump) for hand in game.hands), baopen.Cards())
            led |= (
                len(game.deal.history) % SEATS == 0
                and play == trumps != game.hands[game.turn]
                and game.turn == record.declarer
            )
            game.play(play)
        return led and record.bury.points > 0 and not game.deal.outcome.last_trick

    assert np.mean([wastes_it(record) for record in games if record.declarer is not None]) <= 0.02
