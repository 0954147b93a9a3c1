"""Cards played a second on one core, beside OpenSpiel's spades and the plain-Python oracle.

    python benchmarks/speed.py [--rounds 30]

Needs the extra `bench`. The contestants take turns, so a busy moment slows them alike; medians are shown.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial

import pyspiel

from baopen.cards import HAND_SIZE, SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.players.player import Player
from baopen.simulation.playout import play_out, play_signature
from baopen.simulation.runner import CHUNK_DEALS
from benchmarks.deal_costs import cost_of_stages
from tests.oracle.deal import play_random_deal

CARDS_A_DEAL = SEATS * HAND_SIZE
SPIEL_ROLLOUTS = 1000
PEER = "OpenSpiel spades, random"

Trial = Callable[[], int]  # does some work, and says how many cards or actions it played
Contestant = Callable[[int], Trial]  # sets up a round's trial, off the clock


def our_playouts(player: Player, number: int) -> Trial:
    """Whole deals: the shuffle, the trump and bury of the strongest hand, and the card play."""
    keys = deal_keys(1, "speed", number * CHUNK_DEALS, CHUNK_DEALS)
    declarers = player.worth(deal_cards(keys)[:, :SEATS]).argmax(axis=1)

    def trial() -> int:
        fresh = deal_keys(1, "speed", number * CHUNK_DEALS, CHUNK_DEALS)
        play_out(deal_cards(fresh), fresh, [player] * SEATS, None, declarers)
        return CARDS_A_DEAL * CHUNK_DEALS

    return trial


def spiel_rollouts(number: int) -> Trial:
    game, luck = pyspiel.load_game("spades"), random.Random(number)
    dealt = game.new_initial_state()
    while dealt.is_chance_node():
        dealt.apply_action(luck.choice(dealt.legal_actions()))
    finished = dealt.clone()
    while not finished.is_terminal():
        finished.apply_action(luck.choice(finished.legal_actions()))
    evaluator = pyspiel.RandomRolloutEvaluator(SPIEL_ROLLOUTS, number)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 10, False, number, False)

    def trial() -> int:
        bot.mcts_search(dealt)
        return SPIEL_ROLLOUTS * (finished.move_number() - dealt.move_number())

    return trial


def oracle_deals(number: int) -> Trial:
    luck = random.Random(number)

    def trial() -> int:
        for _ in range(5):
            play_random_deal(luck)
        return 5 * CARDS_A_DEAL

    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds

    players = {name: Player(name) for name in ("default", "basic")}
    contestants: dict[str, Contestant] = {
        name: partial(our_playouts, player) for name, player in players.items()
    }
    contestants |= {PEER: spiel_rollouts, "oracle, random": oracle_deals}
    rates: dict[str, list[float]] = {name: [] for name in contestants}
    for number in range(rounds):
        for name, contestant in contestants.items():
            trial = contestant(number)
            start = time.perf_counter()
            rates[name].append(trial() / (time.perf_counter() - start))
    print(f"{'':26}{'cards a second':>16}{'deals a second':>16}{'to OpenSpiel':>14}")
    for name, measured in rates.items():
        rate = statistics.median(measured)
        ratio = statistics.median(ours / theirs for ours, theirs in zip(measured, rates[PEER], strict=True))
        deals = "" if name == PEER else f"{rate / CARDS_A_DEAL:,.0f}"
        print(f"{name:26}{rate:16,.0f}{deals:>16}{ratio:14.3g}")

    print("\nMicroseconds a deal of the default player")
    for stage, cost in cost_of_stages(players["default"], rounds).items():
        print(f"  {stage:12}{cost:6.2f}")
    print("\nSignatures:", ", ".join(f"{name} {play_signature(player)}" for name, player in players.items()))


if __name__ == "__main__":
    main()
