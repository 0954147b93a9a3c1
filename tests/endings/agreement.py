"""Random endings, freak ones among them, solved by the solver and by the oracle."""

from collections import Counter
from dataclasses import asdict
from random import Random

import baopen
from baopen.endings.search import LAST_TRICK_SCORE
from baopen.endings.solver import Solver
from tests.oracle.game import ALL_OPTIONS, DECK, SUITS, TRUMPS, USUAL_OPTIONS, Game, points, without
from tests.oracle.minimax import Ending, choices_from
from tests.oracle.positions import rich_hands
from tests.oracle.tricks import Lead, follow_fault

SIZES = [2, 3, 3, 4, 4, 4, 4, 5]


def random_ending(rng, game):
    """The hands, the bury, and the point cards that the declarer has won."""
    size = rng.choice(SIZES)
    if rng.random() < 0.5:
        hands = rich_hands(rng, game, rng.choice([TRUMPS, *without(SUITS, [game.trump])]), size)
        rng.shuffle(hands)
    else:
        suits = rng.sample([TRUMPS, *without(SUITS, [game.trump])], rng.randint(2, 4))
        cards = rng.sample([card for card in DECK if game.suit[card] in suits], 4 * size)
        hands = [cards[seat::4] for seat in range(4)]
    gone = [card for card in without(DECK, [card for hand in hands for card in hand]) if points([card])]
    bury = rng.sample(gone, min(len(gone), rng.choice([0, 1, 3])))
    # Slams and the other special scores are within reach only if one side has taken all so far.
    shares = {is_trump: rng.choice([0, 0.5, 1]) for is_trump in (False, True)}
    won = [card for card in without(gone, bury) if rng.random() < shares[game.suit[card] == TRUMPS]]
    return tuple(tuple(sorted(hand)) for hand in hands), bury, won


def check_endings(first_seed, count):
    """Compares the score, every lead's score, the line and the last trick. Counts what came up."""
    met = Counter()
    for seed in range(first_seed, first_seed + count):
        rng, options = Random(seed), ALL_OPTIONS[seed % len(ALL_OPTIONS)]
        game, leader = Game(rng.choice(SUITS), options), rng.randrange(4)
        hands, bury, won = random_ending(rng, game)
        position = hands, leader, points(won), game.trump_points(won)
        expected = Ending(game, bury, 100).after_leads(*position)
        solution = baopen.solve(
            [baopen.Cards.of(hand) for hand in hands],
            trump=game.trump,
            points=points(won),
            trump_points=game.trump_points(won),
            bury=baopen.Cards.of(bury),
            lead=leader,
            rules=baopen.Rules(**asdict(options)),
        )
        assert solution.score == (min if leader else max)(expected.values()), seed
        scores = {tuple(sorted(choice.cards)): choice.score for choice in solution.choices}
        assert scores.items() <= expected.items(), seed
        assert set(scores.values()) == set(expected.values()), seed
        ended = solution.deal.copy()
        ended.play_all(solution.line)
        assert ended.score == solution.score, seed
        if len(hands[0]) < max(SIZES):
            last = Ending(game, bury, 100, lambda outcome: outcome.last_trick).value(hands, leader, 0, 0)
            solver = Solver(solution.deal, 10**6, for_last_trick=True)
            assert solver.reaches(solution.deal, LAST_TRICK_SCORE) == last, seed
        leads = [Lead(game, list(cards)) for cards in scores]
        met.update(["endings", f"of {len(hands[0])} cards", ended.settlement.case.name.lower()])
        met["with a throw"] += any(len(lead.parts) > 1 for lead in leads)
        met["with a tractor"] += any(lead.tractor_lengths for lead in leads)
    return met


def plays_that_reach_the_goal(puzzle):
    """By the oracle, every first play of a puzzle that keeps its goal within reach, as it stands."""
    deal, game = puzzle.deal, Game(puzzle.deal.trump, USUAL_OPTIONS)
    start = deal.before(len(deal.history) // 4 * 4)
    hands = tuple(tuple(sorted(start.hands[(deal.declarer + seat) % 4])) for seat in range(4))
    position = hands, (start.turn - deal.declarer) % 4, *start.points_taken
    worth = (lambda outcome: outcome.last_trick - 1) if puzzle.goal == "kitty" else None
    ending = Ending(game, list(deal.bury), deal.bid, worth)
    table = [tuple(sorted(turn.stood)) for turn in deal.history[len(start.history) :]]
    if table:
        hand, lead = list(deal.hands[0]), Lead(game, list(table[0]))
        legal = [
            play
            for play in choices_from(hand, len(table[0]))
            if not follow_fault(game, lead, hand, list(play))
        ]
        values = {play: ending.after_plays(*position, [*table, play]) for play in legal}
    else:
        values = ending.after_leads(*position)
    right = (play for play, value in values.items() if (value >= 0) != (puzzle.goal == "beat"))
    return {deal.after(baopen.Cards.of(play)).history[-1].stood for play in right}
