"""The engine set against the oracle. The tests run a little of this, benchmarks/oracle_agreement.py a lot.

Each check raises AssertionError with the case at the first disagreement, and otherwise counts what came up.
"""

from collections import Counter
from dataclasses import asdict, astuple
from random import Random

import numpy as np

from baopen.cards import Cards
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.errors import IllegalPlay
from baopen.game.card_play import judge_trick
from baopen.game.game import Deal
from baopen.game.record import DealRecord
from baopen.players.player import Player
from baopen.rules import BIDS, Rules, ScoreCase
from baopen.simulation.playout import play_out
from tests.oracle import deal as oracle
from tests.oracle.game import ALL_OPTIONS, SUITS, Game, Options, points
from tests.oracle.positions import Position, hard_rules_in, random_position
from tests.oracle.tricks import Illegal, judge

TABLES = [
    ["random"] * 4,
    ["basic"] * 4,
    ["default"] * 4,
    ["default", "random", "basic", "random"],
]


def rules_of(options: Options) -> Rules:
    return Rules.from_dict(asdict(options))


def engine_deal(record: DealRecord) -> Deal:
    """The record's deal in the engine, before the first lead."""
    return Deal(
        record.hands, record.kitty, record.declarer, record.bid, record.trump, record.bury, record.rules
    )


def check_tricks(seed: int, count: int) -> Counter[str]:
    """Random tricks, with every trump and set of options in turn."""
    rng = Random(seed)
    games = [(Game(trump, options), rules_of(options)) for trump in SUITS for options in ALL_OPTIONS]
    seen: Counter[str] = Counter(tricks=count)
    for number in range(count):
        game, rules = games[number % len(games)]
        position = random_position(rng, game)
        try:
            lead, winner = judge(game, position.hands, position.plays)
        except Illegal as illegal:
            expected = {"illegal": illegal.seat}
            seen[f"illegal: {illegal.fault}"] += 1
        else:
            expected = {"lead": sorted(lead.cards), "winner": winner}
            seen.update(hard_rules_in(game, position, lead))
        found = _engine_verdict(game.trump, position, rules)
        assert found == expected, f"engine {found}, oracle {expected}: {game.trump}, {position}, {rules}"
    return seen


def _engine_verdict(trump: str, position: Position, rules: Rules) -> dict[str, object]:
    hands, plays = ([" ".join(cards) for cards in group] for group in (position.hands, position.plays))
    try:
        trick = judge_trick(trump, hands, plays, rules=rules)
    except IllegalPlay as illegal:
        return {"illegal": illegal.seat}
    return {"lead": sorted(trick.lead), "winner": trick.winner}


def check_games(seed: int, count: int, options: Options, table: list[str]) -> Counter[str]:
    """Games recorded by the simulator, replayed by the oracle and by `Deal`; all three must agree.

    Every other game is dealt from a badly shuffled deck, to put the players in hard positions too.
    """
    rng, rules = Random(seed), rules_of(options)
    keys = deal_keys(seed, "oracle", 0, count)
    dealt, declarers = deal_cards(keys), np.array([rng.randrange(4) for _ in range(count)])
    for index in range(1, count, 2):
        clumped, rest = oracle.clumped_hands(rng)
        dealt[index] = [Cards.of(pile).planes for pile in (*clumped, rest)]
    played = play_out(dealt, keys, [Player(name) for name in table], rules, declarers, record=True)
    seen: Counter[str] = Counter(games=count)
    for index, declarer in enumerate(declarers.tolist()):
        *hands, kitty = (Cards.from_planes(planes) for planes in dealt[index])
        trump, bury, bid = SUITS[played.trump[index]], Cards.from_planes(played.bury[index]), rng.choice(BIDS)
        slow = oracle.Deal(
            Game(trump, options), [list(hand) for hand in hands], list(kitty), declarer, list(bury)
        )
        deal = Deal(hands, kitty, declarer, bid, trump, bury, rules)
        case = f"game {index} of seed {seed}, {table}, {rules}"
        seen.update(replay_in_step(slow, deal, next(played.contracts([index]))[2], case))

        outcome = slow.outcome()
        row, total, score = oracle.score(outcome, bid, options)
        for name, value in asdict(outcome).items():
            assert getattr(played, name)[index] == value, f"{name} of {case}"
        assert (ScoreCase(played.case[index]).name.lower(), played.points[index]) == (row, total), case
        assert played.score(bid)[index] == deal.score == score, case
        seen[f"scored as {row}"] += 1
    return seen


def replay_in_step(slow: oracle.Deal, deal: Deal, plays: list[Cards], case: str) -> Counter[str]:
    """Play one deal in the oracle and in `Deal`, which must agree after each trick and lose no card."""
    seen: Counter[str] = Counter()
    for start in range(0, len(plays), 4):
        trick = plays[start : start + 4]
        assert deal.turn == slow.leader, case
        try:
            lead = slow.play_trick([list(play) for play in trick])
        except Illegal as illegal:
            raise AssertionError(f"{illegal} in {trick} from {slow.hands_from_leader()}: {case}") from None
        stood = [deal.play(play) for play in trick]
        assert stood == [Cards.of(lead.cards), *trick[1:]], f"{trick}: {case}"
        seen["tricks in games"] += 1
        seen["failed throws in games"] += stood[0] != trick[0]
    assert deal.finished and slow.finished, case
    assert astuple(slow.outcome()) == tuple(getattr(deal.outcome, name) for name in asdict(slow.outcome())), (
        case
    )
    assert sum(len(play) for trick in deal.tricks for play in trick.plays) == 100, case
    assert sum(trick.points for trick in deal.tricks) + points(slow.bury) == 200, case
    return seen
