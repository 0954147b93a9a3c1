"""Habits: what they choose is legal and fits their words, and their prices are those of the referee."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import baopen
from baopen.advice.playbook import pricing
from baopen.advice.playbook.best_ways import best_plays, declared_by
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.habit import BuryWay
from baopen.advice.playbook.pricing import Example, Examples, HabitPrice
from baopen.advice.playbook.standard import (
    habit_broken,
    occasions_at_bury,
    occasions_in_play,
    standard_playbook,
)
from baopen.cards import SUITS, Cards
from baopen.engine.planes import POINT_CARDS, in_natural_layout
from baopen.game.position import check_play, view_after
from baopen.messages import load_area
from baopen.rules import account_of
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Groups
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.playbook import habit_in_words
from baopen_reports.wording.review import reason_of
from tests.positions import RELEASED_PLAYER

cards = baopen.parse_cards
HAND = "BJ LJ S:AAK92 H:AKKQQ109952 C:A D:J876332"
BURY = "S:5 C:K8643 D:K10"
HELD = cards(HAND) + cards(BURY)
EXAMPLE_SIZE = 16
SETTINGS = Settings.of({"player": "default"}, 1)


@cache
def priced(role):
    return pricing.price_habits(SETTINGS, role, SETTINGS.opponents, 0, 12_000)


def ways_of(occasion):
    """The best play that keeps the habit and the best that breaks it, if there are both."""
    best, trump = best_plays(occasion.fork, occasion.sight, SETTINGS.player), SUITS.index(occasion.trump)
    both = best.keeping[best.has_both], best.breaking[best.has_both]
    return [Cards.from_planes(in_natural_layout(play, trump)) for plays in both for play in plays]


def test_there_are_enough_habits_of_every_kind():
    kinds = [(habit.role, habit.moment == "bury") for habit in HABITS.values()]
    assert len(kinds) >= 24
    assert min(map(kinds.count, [("declarer", True), ("declarer", False), ("defender", False)])) >= 6


def test_each_habit_has_its_words_and_quotes_its_maxim():
    assert load_area("habit").keys() == {prefix + name for name in HABITS for prefix in ("", "not_")}
    assert [name for name, habit in HABITS.items() if habit.fork.__doc__ != str(habit.maxim)] == []


@pytest.mark.parametrize("role", ["declarer", "defender"])
def test_every_habit_comes_up_within_the_budget(role):
    tallies, playouts = priced(role)
    assert 0.8 * 12_000 < playouts <= 12_000
    assert [name for name, tally in tallies.items() if not 0 < tally.sums.totals()[0] <= tally.deals] == []


def test_both_ways_of_every_play_are_legal_and_told_apart():
    met = set()
    for seed in range(40):
        game, player = baopen.Game(seed), baopen.Player()
        while not game.finished:
            for occasion in occasions_in_play(game.view()) if game.stage == "play" else ():
                if not ways_of(occasion):
                    continue
                do, instead = ways_of(occasion)
                assert occasion.is_kept_by(do, occasion.trump), occasion.habit.name
                assert occasion.is_broken_by(instead, occasion.trump), occasion.habit.name
                for play in (do, instead) if game.view().on_table else ():
                    check_play(game.view(), play)
                assert not do - game.view().hand and not instead - game.view().hand
                met.add(occasion.habit.name)
            player.take_turn(game)
    assert len(met) >= 22


def test_both_buries_of_every_example_are_whole_and_told_apart():
    for name, tally in priced("declarer")[0].items():
        for example in (Example.of(row) for row in tally.examples.rows if HABITS[name].moment == "bury"):
            [occasion] = occasions_at_bury(example.hand, example.do.trump, [name])
            assert occasion.is_kept_by(example.do.cards, example.do.trump), name
            assert occasion.is_broken_by(example.instead.cards, example.instead.trump), name
            assert {len(example.hand - way.cards) for way in (example.do, example.instead)} == {25}


@pytest.mark.parametrize(
    ("habit", "do", "instead"),
    [
        ("aces_first", "S:AAK", "BJ H9"),
        ("lead_a_tractor_whole", "H:KKQQ", "H:KK"),
        ("throw_your_winners", "S:AAK", "S:AA"),
    ],
)
def test_a_lead_is_what_its_words_say(habit, do, instead):
    [occasion] = occasions_in_play(view_after(HAND, "H", bury=BURY), [habit])
    assert [occasion.sides_of(cards(play), "H") for play in (do, instead)] == [(True, False), (False, True)]


def test_a_habit_is_priced_against_the_best_play_that_breaks_it():
    view = view_after(HAND, "H", bury=BURY)
    [occasion] = occasions_in_play(view, ["aces_first"])
    own = SETTINGS.player.play(view)
    assert own in ways_of(occasion)
    assert ways_of(occasion)[1] != cards("H9"), "a small trump is a straw man"


def test_points_are_fed_only_to_a_partner_who_has_beaten_the_declarer():
    def feeding(plays, declarer):
        view = view_after("BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332", "C", declarer=declarer, plays=plays)
        return [ways_of(occasion) for occasion in occasions_in_play(view, ["feed_a_partner"])]

    assert feeding("S8, SA, S3", "next") == [[cards("SK"), cards("S9")]]
    assert feeding("SA, S8, S3", "next") == feeding("S8", "previous") == []


def score_by_referee(games, deal, cards_left, way):
    """The user leads one of the two ways of cashing an ace, when it holds so many cards."""
    (*hands, kitty), player = map(Cards.from_planes, games.dealt.cards[deal]), baopen.Player()
    declarer, bid = int(games.declarers[deal]), int(games.bids[deal])
    game = baopen.Deal(hands, kitty, declarer, bid, *player.declare(hands[declarer] + kitty))
    while not game.finished:
        view = game.view()
        if view.seat == 0 and len(view.hand) == cards_left:
            game.play(ways_of(*occasions_in_play(view, ["cash_an_ace"]))[way])
        else:
            game.play(player.play(view))
    return game.score


def test_a_bulk_price_is_what_the_referee_gives_for_both_plays():
    games = pricing._after_auctions(SETTINGS, "defender", 0, 12)
    played = pricing._PlayedGames(games, SETTINGS)
    found, gains = played.occasions_of(HABITS["cash_an_ace"]), []
    for deal, turn in zip(found.deals, found.turns, strict=True):
        done, instead = (score_by_referee(games, deal, 25 - turn % 25, way) for way in (0, 1))
        gains.append(account_of(done - instead, False))
    assert any(gains)
    assert played.tally(HABITS["cash_an_ace"], found, 12).sums.totals() == [
        len(gains),
        sum(gains),
        sum(gain**2 for gain in gains),
    ]


def tally_of(choosing, shown):
    """From the mean gain at each value of a measure, with a little noise."""
    values, noise = np.repeat(np.arange(len(shown)), 40), np.tile([-3, 3], 20 * len(shown))
    gains = (np.array(means)[values] + noise for means in (choosing, shown))
    examples = Examples(np.arange(len(shown)), np.zeros((len(shown), EXAMPLE_SIZE), np.int64))
    return pricing.HabitTally(1000, *(Groups(values).sums(part, part**2) for part in gains), examples)


def test_a_turning_point_is_chosen_on_some_deals_and_priced_on_others():
    tally, losing = tally_of([9, 9, 4, -6], [20, 20, -10, -30]), tally_of([-5], [-5])
    price = HabitPrice.of(HABITS["void_a_suit"], tally, tally, losing)
    assert (price.turning_point.at, price.gain_at(2).mean, price.gain_at(3).mean) == (3, 10, -30)
    assert (price.share.mean, price.worth.mean, price.among_basic.mean) == (0.08, 0.16, -5)
    assert [(lesson.side, lesson.advice, lesson.gain.mean) for lesson in price.lessons] == [
        ("below", price.maxim, 10),
        ("from_there", price.contrary, 30),
    ]
    steady = tally_of([9, 9, 4, 0], [20, 20, -10, -30])
    assert HabitPrice.of(HABITS["void_a_suit"], steady, steady, steady).turning_point is None


def test_a_habit_is_named_only_if_the_error_breaks_it_and_the_best_choice_keeps_it():
    def named(chosen, best):
        broken = habit_broken(occasions_at_bury(HELD, "H"), (cards(chosen), "H"), (cards(best), "H"))
        return broken and broken.habit.name

    with_a_trump = "H9 C:K8643 D:K10"
    assert named(with_a_trump, BURY) == "keep_every_trump"
    assert named(BURY, with_a_trump) is named(BURY, BURY) is None


def test_a_review_names_the_habit_that_an_error_broke():
    game, player = baopen.Game(3, first_bidder=0), baopen.Player(RELEASED_PLAYER)
    game.call(250)
    player.take_turn(game)
    [occasion] = occasions_in_play(game.view(), ["trump_pair_first"])
    game.play(ways_of(occasion)[1])
    while not game.finished:
        player.take_turn(game)
    review = baopen.review(game.record(), deals=3000, player=player)
    [lead] = [made for made in review.errors if made.trick == 1]
    [broken] = occasions_in_play(review.replay.view(0, 0), [lead.habit])
    assert broken.is_broken_by(lead.chosen, broken.trump) and broken.is_kept_by(lead.best, broken.trump)
    assert HABITS[lead.habit].maxim.render("zh") in reason_of(lead, Voice("zh"))


def test_basic_mends_a_bury_with_the_card_that_leaves_a_void():
    bury, basic = cards("S:K D:9876432"), baopen.Player("basic")
    held = np.array([(cards("H:AAKKQQJJ998877 S:J9874 C:J9874 D:Q") + bury).planes])
    declared = np.array([SUITS.index("H")]), np.array([bury.planes])
    _, [mended] = declared_by(
        BuryWay(keep=POINT_CARDS), True, np.array([0]), held, declared, basic, baopen.Rules()
    )
    assert Cards.from_planes(mended) == cards("D:Q9876432")


def test_a_false_saying_is_headed_by_its_contrary_and_rings_the_play_that_breaks_it():
    [price] = (price for price in standard_playbook().habits if price.habit == "draw_with_a_small_trump")
    card = habit_in_words(price, Voice("en"))
    assert (card.advice, card.false_saying) == (str(price.contrary), str(price.maxim))
    assert [line.cards for line in card.example if line.is_better] == [price.example.instead.cards]


def test_every_example_lies_on_the_side_of_the_turning_point_that_heads_its_card():
    for tally_key, lesson_holds in ((0, True), (~3, False)):
        gains = [20, 20, 20, -30] if lesson_holds else [5, 5, 5, -90]
        keys = np.array([~3, ~0, 0, 3])
        rows = np.zeros((4, EXAMPLE_SIZE), np.int64)
        rows[:, 1] = keys == tally_key  # The seat marks the one that should be shown.
        tally = replace(tally_of(gains, gains), examples=Examples(keys, rows))
        price = HabitPrice.of(HABITS["void_a_suit"], tally, tally, tally)
        assert (price.lessons[0].is_maxim, price.example.seat) == (lesson_holds, 1)
