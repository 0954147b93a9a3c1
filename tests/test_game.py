"""`Game`, its views, and players that take every kind of turn."""

from dataclasses import replace

import pytest

import baopen
from baopen import Cards, Game, InputError, Player
from baopen.game.replay import replay_record
from tests.sample_deals import oracle_deal, random_record


def finished(game, *names):
    players = [Player(name) for name in names]
    while not game.finished:
        players[game.turn % len(players)].take_turn(game)
    return game


def declared(seed=7):
    game = Game(seed, first_bidder=1)
    for call in 85, "pass", "90分", "pass", "pass":
        game.call(call)
    return game


def test_a_game_goes_through_its_stages():
    game = Game(7, first_bidder=1)
    assert (game.stage, game.turn, game.view().hand) == ("call", 1, game.hands[1])
    game = declared()
    assert (game.stage, game.turn, game.view().bid) == ("bury", 3, 90)
    assert game.view().hand == game.dealt[3] + game.kitty
    game.declare("红桃", game.kitty)
    assert (game.stage, game.turn, game.view().trump, game.hands) == ("play", 3, "H", game.dealt)
    finished(game, "basic")
    assert (game.stage, game.turn, game.view().stage) == ("finished", None, "finished")
    assert game.accounts == (-game.score, -game.score, -game.score, 3 * game.score)


@pytest.mark.parametrize("seed", range(4))
def test_players_finish_a_game_whose_record_the_oracle_accepts(seed):
    record = finished(Game(seed), "default", "random", "basic").record()
    assert replay_record(record).deal.score == record.score
    slow = oracle_deal(record)
    for start in range(0, len(record.plays), 4):
        slow.play_trick([list(play) for play in record.plays[start : start + 4]])
    assert slow.finished


def test_a_record_gives_the_game_back_at_any_move():
    record = random_record(1)
    assert Game.from_record(record).record() == record
    stages = [Game.from_record(record, moves).stage for moves in (0, 4, 5, 6, 5 + len(record.plays))]
    assert stages == ["call", "call", "bury", "play", "play"]
    assert len(Game.from_record(record, 9).view().history) == 3


def test_a_seed_deals_the_cards_of_simulate_and_rotates_as_it_does():
    records = []
    baopen.simulate(deals=6, seed=7, player="default", on_record=records.append)
    game = Game(7)
    for record in records:
        assert (game.dealt, game.kitty, game.turn) == (record.hands, record.kitty, record.first_bidder)
        for call in record.auction:
            game.call(call)
        game.declare(*Player().declare(game.view()))
        assert finished(game, "default").record() == record
        game = game.next()


def test_four_passes_finish_the_game():
    game = Game(first_bidder=3)
    for _ in range(4):
        game.call("不叫")
    assert (game.stage, game.score, game.accounts, game.record().declarer) == ("finished", 0, (0,) * 4, None)
    assert game.next().turn == 0


def test_only_the_declarer_sees_the_kitty_and_the_bury():
    game = declared()
    assert [game.view(seat).kitty for seat in range(4)] == [Cards()] * 3 + [game.kitty]
    game.declare("S", game.kitty)
    assert [game.view(seat).bury for seat in range(4)] == [Cards()] * 3 + [game.kitty]
    assert [game.view(seat).kitty for seat in range(4)] == [Cards()] * 3 + [game.kitty]
    assert game.view(0).auction.callers == (1, 2, 3, 0, 1)


def test_a_call_depends_on_the_hand_and_the_calls_alone():
    for seed in range(20):
        game = Game(seed, first_bidder=0)
        mine, *others = game.dealt
        twin = Game(hands=[mine, *reversed(others)], kitty=game.kitty, first_bidder=0)
        assert twin.view() == game.view()
    strong = "BJ BJ LJ LJ H2 H2 S2 HA HA HK HK HQ HT H9 H8 H5 SA SA SK CA CA C7 D9 D6 D3"
    weak = "S:K98743 H:QJ8643 C:QJ97652 D:J98654"
    assert [Player().call(replace(game.view(), hand=hand)) for hand in (strong, weak)] == [85, "pass"]


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (lambda game: game.call(95), "must now name the trump"),
        (lambda game: game.play("SA"), "must now name the trump"),
        (lambda game: game.declare("S", "SA"), "8 cards"),
        (lambda game: game.declare("X", game.kitty), "suit"),
        (lambda game: game.record(), "no score yet"),
        (lambda game: game.view(4), "not a seat"),
        (lambda game: Player().play(game.view()), "must now name the trump"),
        (lambda game: Player().declare(game.view(0)), "turn of seat 3"),
        (lambda game: Game(hands=game.dealt), "both the hands and the kitty"),
    ],
)
def test_a_refused_move_changes_nothing(move, reason):
    game = declared()
    with pytest.raises(InputError, match=reason):
        move(game)
    assert game.view() == declared().view()


def test_a_deal_carries_its_auction_to_its_views():
    record = random_record(2)
    given = record.hands, record.kitty, 2, 90, record.trump, record.bury
    auction = baopen.Deal(*given, auction="85 pass 90").view().auction
    assert (auction.calls, auction.callers) == (record.auction, (0, 1, 2, 3, 0))
    assert baopen.Deal(*given).view().auction is None
    with pytest.raises(InputError, match="last bid of the auction is 95"):
        baopen.Deal(*given, auction="85 95")
