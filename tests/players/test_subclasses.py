"""A subclass of `Player` is either called or refused."""

import pickle
import threading
from dataclasses import dataclass, replace

import pytest

import baopen
from baopen import InputError, Player
from tests.cli.running import HAND, KITTY


class Unchanged(Player):
    def __init__(self):
        super().__init__()
        self.stages, self.threads = set(), set()

    def declare(self, view):
        self.stages.add(view.stage)
        return super().declare(view)

    def play(self, view):
        self.stages.add(view.stage)
        self.threads.add(threading.get_ident())
        return super().play(view)


@dataclass
class LeadsItsLastCard(Player):
    """As a dataclass, it never calls `Player.__init__`."""

    place: int = -1

    def play(self, view):
        return super().play(view) if view.on_table else list(view.hand)[self.place]


class NeverBids(Player):
    def call(self, view):
        return "pass"


class NamesClubs(Player):
    def declare(self, view):
        return super().declare(view, trump="C")


class TakesItsOwnTurns(Player):
    def take_turn(self, game):
        super().take_turn(game)


def test_a_match_calls_a_subclass_from_one_thread():
    player = Unchanged()
    match = baopen.compare(player, "default", deals=60, threads=2)
    assert (player.stages, player.threads) == ({"bury", "play"}, {threading.get_ident()})
    assert (match.edge.mean, match.run.player, match.run.deals) == (0, "Unchanged", 60)


@pytest.mark.parametrize("habit", [LeadsItsLastCard(), NamesClubs()])
def test_a_match_prices_a_bad_habit(habit):
    assert baopen.compare(habit, "default", deals=300).as_declarer.clearly_negative


def test_an_unchanged_subclass_plays_the_very_games_that_the_kernels_do():
    def games(player):
        records, rows = [], []
        options = {"opponents": "default", "boldness": -5, "versus": "special_scores_subtract_bid=true"}
        result = baopen.simulate(
            deals=45, player=player, on_record=records.append, on_row=rows.append, **options
        )
        return records, rows, result.auctions, result.standings, result.versus

    assert games(Unchanged()) == games("default")


def test_a_simulation_takes_a_subclasss_calls():
    seats = baopen.simulate(deals=30, player=NeverBids(), opponents="default").seats
    assert (seats[0].player, seats[0].declared.mean) == ("NeverBids", 0)
    assert baopen.simulate(deals=30, player=NeverBids()).auctions.played == 0


def test_a_match_prices_a_way_of_bidding_on_the_same_deals():
    class Parrot(Player):
        def call(self, view):
            return super().call(view)

    class Reckless(Player):
        def call(self, view):
            return "pass" if view.auction.high else 200

    shy, same = (baopen.compare(player, "default", deals=3000) for player in (NeverBids(), Parrot()))
    assert shy.bidding.high < -10
    assert shy.edge == same.bidding == baopen.Estimate(0, 0, 0)
    assert baopen.compare("default", Reckless(), deals=600).bidding.low > 0
    assert baopen.compare("random", "default", deals=300_000).bidding.high < -20


@pytest.mark.parametrize(
    ("ask", "key"),
    [
        (lambda: baopen.compare("default", TakesItsOwnTurns()), "players.overrides_take_turn"),
        (lambda: baopen.simulate(opponents=NeverBids(), boldness=5), "players.boldness_of_subclass"),
        (lambda: baopen.simulate(player=NeverBids(), scheduler="127.0.0.1:1"), "players.subclass_on_cluster"),
        (lambda: baopen.evaluate(HAND, player=Unchanged()), "players.subclass_too_slow"),
        (lambda: baopen.advise_bid(HAND, opponents=NeverBids()), "players.subclass_too_slow"),
        (lambda: baopen.advise_bury(HAND, KITTY, player=NamesClubs()), "players.subclass_too_slow"),
        (lambda: baopen.bid_table(player=Unchanged()), "players.subclass_too_slow"),
    ],
)
def test_whatever_cannot_call_it_refuses(ask, key):
    with pytest.raises(InputError) as refusal:
        ask()
    assert refusal.value.key == key


def test_a_subclass_that_changes_no_move_runs_in_playouts():
    class Named(Player):
        pass

    assert baopen.evaluate(HAND, player=Named(), deals=200) == baopen.evaluate(
        HAND, player="default", deals=200
    )


def test_a_subclass_survives_pickling():
    assert pickle.loads(pickle.dumps(replace(LeadsItsLastCard(), place=0))) == LeadsItsLastCard(0)


def test_any_player_can_search():
    match = baopen.compare(Player("basic", search=True), "basic", deals=12)
    assert match.edge.mean != 0
    with pytest.raises(InputError, match="search"):
        baopen.evaluate(HAND, player=Player("basic", search=True))
