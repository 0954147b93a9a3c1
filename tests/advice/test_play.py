"""Advice on the play of the cards, and the player that searches."""

import numpy as np
import pytest

import baopen
from baopen import Cards, InputError, Player, advise_play
from baopen.engine.planes import in_natural_layout
from baopen.game.position import check_play, view_after
from baopen.game.replay import replay_record
from baopen.players.search.plays import Plays, list_plays
from baopen.players.search.race import Gains, Race
from tests.advice.hands import FAIR, KITTY, checked_json
from tests.positions import deal_under_way, ending, replayed

HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
WITH_A_TEN = HAND.replace("D:KJ", "D:T9")
FEW = 6000


def last_to_play(plays, hand=HAND, declarer="next"):
    return view_after(hand, "C", declarer=declarer, plays=plays)


def test_points_go_to_a_partners_sure_trick():
    advice = advise_play(last_to_play("D4, DA, D6", WITH_A_TEN), tries=["D7"], top=1, deals=60_000)
    assert (str(advice.best.cards), str(advice.purpose)) == ("DT", "feed your partner")
    assert (advice.best.wins_trick.mean, advice.best.points_won.mean, advice.best.points_lost.mean) == (
        1,
        10,
        0,
    )
    (tried,) = advice.tried
    assert tried.behind.low > 0
    assert tried.behind.mean == pytest.approx(tried.score.mean - advice.best.score.mean)


def test_points_are_kept_from_the_declarers_trick():
    advice = advise_play(last_to_play("DA, D4, D6"), tries=["DK"], deals=60_000)
    assert (advice.best.cards.points, str(advice.purpose)) == (0, "give no points away")
    assert advice.tried[0].behind.low > 0
    assert list(map(str, advice.tried[0].reasons[:2])) == ["loses the trick", "points given up 10"]


def test_the_last_winners_are_cashed():
    deal = ending("S", ["HA C3", "CA C4", "HT C6", "HK C7"], "D3 D4 D6 D7 D8 D9 DJ DQ")
    advice = advise_play(deal.view(), tries=["C3"], deals=FEW)
    assert (str(advice.best.cards), str(advice.purpose)) == ("HA", "cash a winner")
    assert advice.tried[0].behind.low > 0
    deal = ending("S", ["BJ HA CA", "S3 HK C3", "HT H6 CK", "H5 C7 CT"], "D3 D4 D6 D7 D8 D9 DJ DQ")
    advice = advise_play(deal.view(), deals=FEW)
    assert (str(advice.best.cards), str(advice.purpose)) == ("BJ", "all the rest are yours")
    assert advice.best.chances.lost_kitty.mean == 0


def test_a_trump_is_kept_for_the_last_trick_over_a_rich_kitty():
    deal = ending("S", ["BJ H3", "HA C3", "H6 C4", "H7 C6"], "DK DK DT DT D5 D5 CK CT")
    advice = advise_play(deal.view(), deals=FEW)
    assert [str(choice.cards) for choice in advice.choices] == ["H3", "BJ"]
    assert advice.choices[1].behind.mean >= 70
    assert advice.choices[1].reasons[-1].key == "playing.behind_on_kitty"


def test_the_search_overrules_a_poor_player_but_not_a_tie():
    view = last_to_play("DA, D4, D6")
    seed = next(seed for seed in range(99) if str(Player("random", seed).play(view)) == "DK")
    advice = advise_play(view, player=Player("random", seed), opponents="default", deals=40_000)
    assert str(advice.builtin.cards) == "DK" != str(advice.best.cards)

    def winner(true_gaps):
        luck, nats = np.random.default_rng(1), -np.arange(len(true_gaps), dtype=float)
        race, played = Race(Plays(np.arange(len(nats)), nats, nats <= 0, False), 50_000, 8), 0
        while heat := race.next_round():
            noise = luck.normal(0, 10, (heat.deals, 1)) * (heat.plays == 3)
            race.learn(Gains.of(np.array(true_gaps)[heat.plays] + noise))
            played += heat.deals * len(heat.plays)
        assert played <= 50_000
        return race.ranking()[0]

    assert [winner(gaps) for gaps in ([0, 0, 0], [0, 5, 5], [0, -9, 0, 2])] == [0, 1, 3]


def test_the_answer_depends_on_the_view_alone():
    for seed, turns in (1, 8), (2, 13), (3, 30), (4, 0):
        view = deal_under_way(seed, turns).view()
        answer = checked_json(advise_play(view, deals=FEW, threads=1))
        other_cards = replayed(view, *baopen.likely_deals(view, 1)[0], shift=seed).view()
        assert checked_json(advise_play(other_cards, deals=FEW, threads=3)) == answer
        assert Player("search").play(other_cards) == Player("search").play(view)
    assert checked_json(advise_play(view, deals=FEW, seed=2)) != answer


def test_a_forced_play_is_answered_at_once_and_equivalent_cards_are_one_choice():
    advice = advise_play(last_to_play("H7 H7, H3 H4, H6 H8", "BJ LJ S:AK982 H:AKQJ9952 C:A864 D:KJ8732"))
    assert (advice.forced, str(advice.best.cards), len(advice.choices), advice.searched) == (
        True,
        "H9 H9",
        1,
        0,
    )
    assert advice.run.deals == 2000
    advice = advise_play(last_to_play("C3, C7, C9"), tries=["S2", "H2", "D2"], top=20, deals=FEW)
    assert sum(str(choice.cards) in ("S2", "H2", "D2") for choice in advice.choices) == 1
    assert [str(choice.cards) for choice in advice.tried] == ["S2", "H2", "D2"]
    assert len({choice.score for choice in advice.tried}) == 1


@pytest.mark.parametrize("player", ["default", "random"])
def test_the_plays_listed_are_legal_and_none_is_forced_that_has_a_real_rival(player):
    beyond_the_shortlist = 0
    for seed in range(150):
        view = deal_under_way(seed, seed % 50, player, clumped=seed % 2).view()
        listed = list_plays(view, None, own := Player().play(view))
        plays = list(map(Cards.from_planes, in_natural_layout(listed.cards, "SHCD".index(view.trump))))
        assert plays[0] == own
        assert len(set(plays)) == len(plays)
        for play in plays:
            check_play(view, play)
        beyond_the_shortlist += not listed.shortlisted.all()
        if len(plays) == 1:
            assert {Player("random", other).play(view).points for other in range(20)} == {own.points}
    assert beyond_the_shortlist > 50


def test_the_counter_adds_up_and_knows_the_voids():
    view = view_after(HAND, "C", declarer="previous", plays="SA, S9, S5, D4, HA")
    advice = advise_play(view, deals=FEW)
    count = advice.counter
    assert (count.declarer_points, count.defender_points, count.held_points, count.unseen_points) == (
        5,
        0,
        35,
        160,
    )
    assert [(suit.suit, suit.cards, str(suit.top)) for suit in count.suits[:2]] == [
        ("trumps", 27, "BJ LJ C2 C2"),
        ("S", 19, "SK SQ SQ SJ"),
    ]
    assert [(at.seat, at.suit, at.void.mean) for at in advice.holdings if at.known_void] == [(2, "S", 1)]
    lengths = [sum(at.length.mean for at in advice.holdings if at.seat == seat) for seat in (1, 2, 3)]
    assert lengths == pytest.approx([24, 24, 23])


def test_a_throw_that_may_fail_says_so():
    view = view_after(HAND, "C", bury="C3 C3 C5 C7 C7 C9 CJ CJ")
    (tried,) = advise_play(view, tries=["HA HK"], top=1, deals=2000).tried
    assert tried.stands.mean == 0
    assert str(tried.reasons[0]) == "the throw is sure to fail"


def test_a_throw_that_the_declarer_knows_will_fail_is_never_advised(monkeypatch):
    view = view_after("BJ LJ S:AAK92 H:AKKQQT9952 C:A D:J876332", "H", bury="S5 CK C8 C6 C4 C3 DK DT")
    doomed = baopen.parse_cards("LJ HK HK HQ HQ")
    monkeypatch.setattr(type(Player().fast), "play", lambda *_: doomed)
    advice = advise_play(view, top=20, deals=8000)
    assert (advice.builtin.cards, advice.builtin.stands.mean) == (doomed, 0)
    assert all(choice.stands.mean > 0 for choice in advice.choices)
    assert doomed not in [choice.cards for choice in advice.choices]


def test_records_are_legal_deals_that_go_on_from_the_position():
    game, player = baopen.Game(5), Player()
    for turns in 0, 6, 23:
        while game.stage != "play" or len(game.deal.history) < turns:
            player.take_turn(game)
        advice = advise_play(game.view(), deals=800, records=10)
        assert len(set(advice.records)) == 10
        for record in advice.records:
            replay_record(record)
            assert record.hands[0] == game.dealt[game.turn]
            assert record.plays[: turns + 1] == (
                *(turn.attempted for turn in game.deal.history),
                advice.best.cards,
            )


@pytest.mark.parametrize("deals", [1, 50, 1003])
def test_a_tiny_budget_gets_an_answer_and_a_warning(deals):
    advice = advise_play(last_to_play("D4, DA, D6"), deals=deals)
    checked_json(advice)
    assert advice.run.deals <= max(deals, 40)
    assert "advice.few_deals" in [warning.key for warning in advice.run.warnings]


def test_cancelling_gives_the_answer_so_far():
    with baopen.Runner(threads=1, on_progress=lambda done, _: done and runner.cancel()) as runner:
        advice = advise_play(last_to_play("D4, DA, D6"), deals=10**9, runner=runner)
    assert advice.run.partial
    assert advice.run.deals < 20_000


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        (
            {"tries": ["D7", "S9"]},
            "number 2: You cannot play S9. The lead D4 is diamonds. A hand must follow suit",
        ),
        ({"tries": ["DQ"]}, "do not hold DQ"),
        ({"tries": ["D7 D8"]}, "needs 1"),
        ({"tries": ["D7"] * 21}, "At most 20"),
        ({"top": 0}, "from 1 to 20"),
        ({"opponents": "search"}, "cannot itself play inside a simulation"),
    ],
)
def test_bad_questions_are_refused(keywords, complaint):
    with pytest.raises(InputError, match=complaint):
        advise_play(last_to_play("D4, DA, D6"), **keywords)


def test_it_must_be_the_seats_turn():
    with pytest.raises(InputError, match="turn"):
        advise_play(last_to_play("D4, DA"))


def test_search_plays_whole_games_and_matches_but_never_inside_playouts():
    game, player = baopen.Game(3), Player("search")
    while not game.finished:
        player.take_turn(game)
    replay_record(game.record())
    match = baopen.compare("search", "basic", deals=18, threads=2)
    assert (match.run.deals, match.run.player) == (18, "search")
    assert match.edge.mean > 0
    for ask in lambda: baopen.evaluate(FAIR, player="search"), lambda: baopen.simulate(opponents=player):
        with pytest.raises(InputError, match="cannot itself play inside"):
            ask()


def test_bury_compares_a_trump_lead_with_a_side_lead():
    advice = baopen.advise_bury(FAIR, KITTY, deals=30_000)
    assert advice.run.deals == 30_000
    assert len(advice.leads) == 3
    assert all(lead.cards <= advice.best.kept for lead in advice.leads)
    assert {bool(lead.cards.in_suit(None, advice.best.trump)) for lead in advice.leads} == {True, False}
    assert advice.leads[0].score.mean == pytest.approx(advice.best.score.mean, abs=8)
