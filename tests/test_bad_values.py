"""No bad value reaches a kernel from the public API."""

from dataclasses import replace

import numpy as np
import pytest

import baopen
from baopen import Cards, Game, InputError, Player
from baopen.players.styles import shipped_weights
from tests.cli.running import HAND, KITTY
from tests.sample_deals import random_record

PLANES = np.array([baopen.parse_cards(HAND).planes])
ALL_33 = np.array([baopen.parse_cards(f"{HAND} {KITTY}").planes])
BURY = np.array([baopen.parse_cards(KITTY).planes])
RULES = {"twos_in_tractors": False}


@pytest.mark.parametrize(
    "planes", [(2**25 - 1, 0), (-1, 0), (1 << 60, 0), (1, 2), (1.0, 0), ("SA", 0), (None, 0)]
)
def test_bits_that_are_no_cards_are_refused(planes):
    with pytest.raises(InputError, match="stand for no cards"):
        Cards(*planes)


def test_numpy_integers_become_plain_ones():
    assert type(Cards(np.int64(3), np.int64(1)).once) is int


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        (lambda: Cards.of(["XX"]), "canonical name"),
        (lambda: baopen.evaluate(HAND, rules=RULES), "Rules.from_dict"),
        (lambda: baopen.simulate(rules=RULES), "Rules.from_dict"),
        (lambda: baopen.judge_trick("H", ["S3", "S4", "S5", "S6"], ["S3", "S4", "S5", "S6"], RULES), "Rules"),
        (lambda: baopen.judge_trick("H", None, None), "Four hands"),
        (lambda: Game(rules=RULES), "Rules.from_dict"),
        (lambda: Player().declare(f"{HAND} {KITTY}", rules=RULES), "Rules.from_dict"),
        (lambda: baopen.evaluate(HAND, player=3), "player must be"),
        (lambda: baopen.evaluate(HAND, runner="two"), "runner must be"),
        (lambda: baopen.Message("auction.pass").render("zh-CN"), "no language zh-CN.*zh-TW"),
        (lambda: Player(weights=12345), "weights must be"),
        (lambda: shipped_weights().with_rows(shipped_weights().rows | 0x4000), "Weights must be"),
        (lambda: Player().play("SA"), "view must be"),
        (lambda: Player().bidder.worth(np.array([[2**25 - 1, 0]])), "25 cards"),
        (lambda: Player("random").bidder.strength(PLANES.astype(float)), "25 cards"),
        (lambda: Player().declarer.choose_buries(PLANES, None, None), "33 cards"),
        (lambda: Player().declarer.choose_buries(ALL_33, 4, None), "0, 1, 2 or 3"),
        (lambda: Player().declarer.rate_buries(ALL_33, -1, BURY), "0, 1, 2 or 3"),
        (lambda: Player().declarer.rate_buries(ALL_33, 0, np.array([[255, 0]])), "does not hold"),
    ],
)
def test_a_bad_argument_is_named(use, reason):
    with pytest.raises(InputError, match=reason):
        use()


@pytest.fixture(scope="module")
def game():
    return Game.from_record(random_record(5), 6 + 22)


def test_a_view_is_digested_from_its_history_alone(game):
    view = game.view()
    assert replace(view) == view
    assert replace(view, states=np.zeros_like(view.states)).states.tobytes() == view.states.tobytes()


def test_a_view_with_another_hand_is_refused_or_plays_from_it():
    outcomes = set()
    for moves in range(6, 50):
        game = Game.from_record(random_record(5), moves)
        for hand in (*game.hands, *game.dealt):
            try:
                view = replace(game.view(), hand=hand)
            except InputError as error:
                outcomes.add(error.key)
            else:
                assert all(Player(name).play(view) <= hand for name in ("default", "basic", "random"))
                outcomes.add("played")
    assert outcomes == {"played", "notation.wrong_number", "history.in_play", "notation.within"}


def test_a_view_with_a_history_out_of_turn_is_refused(game):
    first, second, third, *rest = game.view().history
    with pytest.raises(InputError, match=r"trick 1.*out of turn"):
        replace(game.view(), history=(first, third, second, *rest))


def test_a_player_refuses_the_view_of_a_seat_that_is_not_to_play(game):
    with pytest.raises(InputError, match="it is the turn of"):
        Player().play(game.view((game.turn + 1) % 4))
