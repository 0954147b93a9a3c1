"""A deal in progress, with all hands known and with only the user's."""

import json
from dataclasses import FrozenInstanceError, replace

import pytest

import baopen
from baopen import DealInProgress, Game, InputError, Player
from baopen.game.game import Declaration
from tests.cli.running import BURY, HAND, KITTY

MINE = [HAND, None, None, None]


def played_beside_a_game(seed):
    """Each position of a deal of `random` players, whose throws often fail, with the same in a `Game`."""
    game, player = Game(seed), Player("random", seed)
    deal = DealInProgress(game.dealt, game.kitty, game.auction.first_bidder)
    while not game.finished:
        yield deal, game
        deal = deal.after(player.move(deal.view(deal.turn)))
        player.take_turn(game)
    yield deal, game


@pytest.mark.parametrize("seed", [2, 3])
def test_with_every_card_known_it_goes_as_a_game_does(seed):
    earlier = None
    for deal, game in played_beside_a_game(seed):
        assert (deal.turn, deal.view(1)) == (game.turn, game.view(1))
        assert deal.wanted == {"bury": "declaration", "finished": None}.get(game.stage, game.stage)
        assert earlier is None or deal.undo() == earlier
        assert DealInProgress.from_dict(json.loads(json.dumps(deal.to_dict()))) == deal
        earlier = deal
    assert any(play.stood != play.attempted for play in deal.plays)
    assert (deal.record(), deal.accounts) == (game.record(), game.accounts)
    assert [view.turn for _, view in deal.turns_of(2)] == [2] * (
        game.auction.callers.count(2) + (game.declarer == 2) + len(game.deal.tricks)
    )


@pytest.mark.parametrize("seed", [2, 3, 4, 5])
def test_with_one_hand_known_it_gives_the_same_view_and_score(seed):
    *_, (whole, game) = played_beside_a_game(seed)
    declares = game.declarer == 0
    moves = [
        Declaration(move.trump) if isinstance(move, Declaration) and not declares else move
        for move in whole.moves
    ]
    deal = DealInProgress(
        [game.dealt[0], None, None, None], declares and game.kitty, whole.first_bidder, moves
    )
    assert (deal.wanted, deal.accounts) == (None, game.accounts)
    assert list(deal.turns_of(0)) == list(whole.turns_of(0))
    assert DealInProgress.from_dict(deal.to_dict()) == deal


def test_it_says_what_is_wanted_next():
    deal = DealInProgress(["BJ", None, None, None])
    wanted = [deal.wanted]
    for change in (
        lambda deal: replace(deal, hands=MINE),
        lambda deal: replace(deal, first_bidder=3),
        lambda deal: deal.after(85, "90", "不叫", "pass", "p"),
        lambda deal: replace(deal, kitty=KITTY),
        lambda deal: deal.after("hearts"),
        lambda deal: deal.after(f"H {BURY}"),
    ):
        wanted.append((deal := change(deal)).wanted)
    assert wanted == ["hand", "first_bidder", "call", "kitty", "declaration", "bury", "play"]
    assert deal.moves[5:] == (Declaration("H", baopen.parse_cards(BURY)),)
    with pytest.raises(FrozenInstanceError):
        deal.moves = ()


@pytest.mark.parametrize(
    ("make", "key"),
    [
        (lambda: DealInProgress([f"{HAND} S5", None, None, None]), "game.too_many_cards"),
        (lambda: DealInProgress(["SA SA", "SA", None, None]), "cards.third_copy"),
        (lambda: DealInProgress(MINE).after(85), "game.first_bidder_needed"),
        (lambda: DealInProgress(MINE, None, 0, [250, 250]), "auction.after_highest"),
        (lambda: DealInProgress(MINE, None, 0, [250, f"H {BURY}"]), "game.stage_bury"),
        (lambda: DealInProgress(MINE, KITTY, 0, [250, "H", "BJ"]), "game.stage_bury"),
        (lambda: DealInProgress(MINE, None, 3, [250, "H", "SA", "C4"]), "history.in_play"),
        (lambda: DealInProgress(MINE, None, 0).undo(), "game.no_move_to_undo"),
        (lambda: DealInProgress(MINE, None, 0).view(2), "position.hand_unknown"),
        (lambda: DealInProgress(MINE, None, 0).record(), "game.too_early_for_record"),
        (lambda: DealInProgress.from_dict({"format": "baopen-deal-in-progress/2"}), "files.unknown_format"),
    ],
)
def test_what_cannot_be_is_refused(make, key):
    with pytest.raises(InputError) as refusal:
        make()
    assert refusal.value.key == key


def test_a_throw_cannot_be_said_to_leave_another_part_than_the_rules_do():
    failed = (deal for deal, _ in played_beside_a_game(2) if deal.plays and len(set(deal.plays[-1])) == 2)
    deal = next(failed)
    attempted, stood = deal.plays[-1]
    with pytest.raises(InputError) as refusal:
        deal.undo().after(f"{attempted} > {attempted - stood}")
    assert refusal.value.key == "game.other_part_stands"


def test_advise_gives_each_stages_own_answer():
    few = {"deals": 400, "seed": 4}
    deal = DealInProgress(MINE, KITTY, 3, [85])
    assert baopen.advise(deal.view(), **few) == baopen.advise_bid(HAND, "85", **few)
    deal = deal.after(90, "pass", "pass", "pass")
    assert baopen.advise(deal.view(), tries=[BURY], **few) == baopen.advise_bury(
        HAND, KITTY, auction="85 90", tries=[BURY], **few
    )
    view = deal.after(f"H {BURY}").view()
    assert baopen.advise(view, top=2, **few) == baopen.advise_play(view, top=2, **few)


def test_advise_answers_for_any_seat_under_the_views_rules():
    rules = baopen.Rules(twos_in_tractors=False)
    game = Game(rules=rules, first_bidder=1)
    game.call(85)
    advice = baopen.advise(game.view(), deals=100)
    assert (advice.hand, advice.auction[0].seat, advice.run.rules) == (game.dealt[2], 3, rules)


@pytest.mark.parametrize(
    ("seat", "more", "key"),
    [
        (1, {}, "game.not_its_turn"),
        (0, {"top": 2}, "advice.not_at_this_stage"),
        (0, {"tries": ["SA"]}, "advice.not_at_this_stage"),
        (0, {"trump": "H"}, "advice.not_at_this_stage"),
    ],
)
def test_advise_ignores_nothing(seat, more, key):
    with pytest.raises(InputError) as refusal:
        baopen.advise(Game(first_bidder=0).view(seat), **more)
    assert refusal.value.key == key
