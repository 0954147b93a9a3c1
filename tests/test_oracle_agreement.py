"""The engine agrees with the oracle, and `Deal` allows exactly what the oracle allows."""

import subprocess
import sys
from collections import Counter
from copy import deepcopy
from dataclasses import asdict
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest

from baopen.cards import Cards
from baopen.engine.scoring import Outcome
from baopen.errors import IllegalPlay
from baopen.game.game import settle
from baopen.players.player import Player
from baopen.rules import ScoreCase
from tests.agreement import TABLES, check_games, check_tricks, engine_deal, replay_in_step, rules_of
from tests.oracle import deal as oracle
from tests.oracle.game import ALL_OPTIONS, FACES
from tests.oracle.tricks import Lead, follow_fault, lead_fault, standing_lead
from tests.sample_deals import oracle_deal, random_record


def test_the_oracle_stands_alone():
    script = "import sys, tests.oracle.deal, tests.oracle.positions; sys.exit('baopen' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent.parent).returncode == 0


def test_random_tricks():
    seen = check_tricks(seed=1, count=8000)
    assert len(seen) == 23, "the count of tricks, 6 ways to be illegal and 16 hard rules"
    assert min(seen.values()) >= 20, seen


@pytest.mark.parametrize("table", TABLES, ids="-".join)
def test_simulated_games_under_every_option(table):
    seen = sum((check_games(seed, 4, options, table) for seed, options in enumerate(ALL_OPTIONS)), Counter())
    assert seen["games"] == 4 * 32
    assert seen["failed throws in games"] or "random" not in table


def test_games_that_the_oracle_played():
    for (seed, options), clumped in product(enumerate(ALL_OPTIONS), (False, True)):
        record = random_record(seed, options, clumped)
        deal = engine_deal(record)
        replay_in_step(oracle_deal(record), deal, list(record.plays), record.to_json())
        assert deal.score == record.score


def test_scores_at_every_boundary():
    rows = set()
    for options, buried, buried_trump, last_trick in product(
        ALL_OPTIONS, (0, 50), (0, 10, 50), (False, True)
    ):
        if buried_trump > buried:
            continue
        side, trump = 150 - (buried - buried_trump), 50 - buried_trump
        for won_side, won_trump in product(
            (0, 5, side - 5, side), {0, min(5, trump), max(0, trump - 5), trump}
        ):
            outcome = oracle.Outcome(won_side + won_trump, won_trump, buried, buried_trump, last_trick)
            settled = settle(Outcome(**asdict(outcome)), 115, rules_of(options))
            assert (settled.case.name.lower(), settled.points, settled.score) == oracle.score(
                outcome, 115, options
            )
            rows.add(settled.case)
    assert rows == set(ScoreCase)


def turns(record):
    """Before each play: the `Deal`, the hand to play from, and the oracle's test of a play."""
    slow, deal = oracle_deal(record), engine_deal(record)
    for start in range(0, len(record.plays), 4):
        trick = [list(play) for play in record.plays[start : start + 4]]
        hands = slow.hands_from_leader()
        lead = standing_lead(slow.game, trick[0], hands[1:])
        for place, hand in enumerate(hands):

            def fault(cards, place=place, hand=hand, lead=lead):
                if place == 0:
                    return lead_fault(slow.game, hand, cards)
                return follow_fault(slow.game, lead, hand, cards)

            yield deal, hand, fault
            deal.play(record.plays[start + place])
        slow.play_trick(trick)


def test_an_illegal_play_leaves_the_deal_as_it_was():
    rng, faults = Random(2), Counter()
    for seed in range(12):
        record = random_record(seed, clumped=seed % 2 == 1)
        for (deal, hand, fault), legal in zip(turns(record), record.plays, strict=True):
            before = (deal.turn, list(deal.hands), list(deal.tricks), Player("basic").play(deal.view()))
            suited = sorted(hand, key=lambda card: (card[0] != next(iter(legal))[0], rng.random()))
            for cards in ([], [rng.choice(FACES)], rng.sample(hand, len(legal)), suited[: len(legal)], hand):
                if fault(cards):
                    faults[fault(cards)] += 1
                    with pytest.raises(IllegalPlay) as refusal:
                        deal.play(" ".join(cards))
                    assert refusal.value.seat == deal.turn
            assert (
                deal.turn,
                list(deal.hands),
                list(deal.tricks),
                Player("basic").play(deal.view()),
            ) == before
        assert deal.score == record.score
    assert len(faults) >= 5, faults


RANDOM_PLAYERS = [Player("random", seed=seed) for seed in range(5000)]


def legal_plays(cards, sizes, fault):
    subsets = {subset for size in sizes for subset in combinations(sorted(cards), size)}
    return {Cards.of(subset) for subset in subsets if not fault(list(subset))}


def random_plays(view, wanted):
    """The different plays that the random player makes under many seeds, up to `wanted` of them."""
    made = set()
    for player in RANDOM_PLAYERS:
        made.add(player.play(view))
        if len(made) >= wanted:
            break
    return made


def test_the_random_player_can_make_every_legal_play_of_an_ending():
    failing_throws = positions = 0
    for seed in range(16):
        for deal, hand, fault in turns(random_record(seed, clumped=seed % 2 == 1)):
            if 2 <= len(hand) <= 5:
                legal = legal_plays(hand, range(1, 6), fault)
                assert random_plays(deal.view(), len(legal)) == legal, f"from {hand}"
                positions += 1
                failing_throws += sum(deepcopy(deal).play(play) != play for play in legal)
    assert positions > 100
    assert failing_throws > 10


def test_the_random_player_can_follow_a_tractor_in_every_legal_way():
    choices = 0
    for seed in range(40):
        record = random_record(seed, clumped=True)
        game = oracle_deal(record).game
        for number, (deal, hand, fault) in enumerate(turns(record)):
            if number % 4 == 0:
                continue
            lead = Lead(game, list(deal.view().history[-(number % 4)].stood))
            held = game.of_suit(hand, lead.suit)
            if lead.tractor_lengths and len(lead.cards) < len(held) <= 12:
                legal = legal_plays(held, [len(lead.cards)], fault)
                assert random_plays(deal.view(), len(legal)) == legal, f"{lead.cards} from {held}"
                choices += len(legal) > 1
    assert choices > 10
