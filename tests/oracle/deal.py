"""A whole deal: its tricks in turn, and the score."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

from tests.oracle.game import DECK, FACES, SUITS, USUAL_OPTIONS, Game, Options, points, without
from tests.oracle.random_play import random_follow, random_lead
from tests.oracle.tricks import Lead, judge, standing_lead


@dataclass
class Outcome:
    trick_points: int
    trick_trump_points: int
    buried_points: int
    buried_trump_points: int
    last_trick: bool


def score(outcome: Outcome, bid: int, options: Options) -> tuple[str, int, int]:
    """The row of the score table that applies, the declarer's points and the score."""
    total, trump_points = outcome.trick_points, outcome.trick_trump_points
    if outcome.last_trick:
        total += outcome.buried_points
        if options.buried_trump_points_count:
            trump_points += outcome.buried_trump_points
    took_all = outcome.trick_points + outcome.buried_points == 200
    charge = bid if options.special_scores_subtract_bid else 0
    if took_all and outcome.buried_points == 0:
        return "slam", total, 500 - charge
    if took_all and (outcome.last_trick or not options.half_slam_needs_last_trick):
        return "half_slam", total, 250 - charge
    if total == 0:
        return "no_points", total, -500 - charge
    if trump_points == 50:
        return "all_trump_points", total, total + 50 - bid
    if trump_points == 0:
        return "no_trump_points", total, total - 100 - bid
    return "ordinary", total, total - bid


class Deal:
    def __init__(
        self, game: Game, hands: list[list[str]], kitty: list[str], declarer: int, bury: list[str]
    ) -> None:
        assert sorted(card for pile in [*hands, kitty] for card in pile) == sorted(DECK)
        assert len(bury) == 8
        self.game = game
        self.hands = list(hands)
        self.hands[declarer] = without(hands[declarer] + kitty, bury)
        self.declarer = self.leader = declarer
        self.bury = bury
        self.plays: list[list[str]] = []  # as attempted
        self.won: list[str] = []  # the cards in the declarer's tricks

    @property
    def finished(self) -> bool:
        return not any(self.hands)

    def hands_from_leader(self) -> list[list[str]]:
        return self.hands[self.leader :] + self.hands[: self.leader]

    def play_trick(self, plays: list[list[str]]) -> Lead:
        """Check and play four plays, the leader's first. The winner becomes `leader`."""
        lead, place = judge(self.game, self.hands_from_leader(), plays)
        stood = [lead.cards, *plays[1:]]
        for step, cards in enumerate(stood):
            seat = (self.leader + step) % 4
            self.hands[seat] = without(self.hands[seat], cards)
        self.plays += plays
        self.leader = (self.leader + place) % 4
        if self.leader == self.declarer:
            self.won += [card for cards in stood for card in cards]
        return lead

    def outcome(self) -> Outcome:
        assert self.finished
        return Outcome(
            trick_points=points(self.won),
            trick_trump_points=self.game.trump_points(self.won),
            buried_points=points(self.bury),
            buried_trump_points=self.game.trump_points(self.bury),
            last_trick=self.leader == self.declarer,
        )


def shuffled_hands(rng: Random) -> tuple[list[list[str]], list[str]]:
    return _dealt(rng.sample(DECK, len(DECK)))


def clumped_hands(rng: Random) -> tuple[list[list[str]], list[str]]:
    """Hands from a sorted deck that was only cut a few times, and so are full of tractors and voids."""
    deck = sorted(DECK, key=FACES.index)
    cuts = [0, *sorted(rng.sample(range(1, len(deck)), rng.randint(10, 40))), len(deck)]
    packets = [deck[start:end] for start, end in pairwise(cuts)]
    return _dealt([card for packet in rng.sample(packets, len(packets)) for card in packet])


def _dealt(deck: list[str]) -> tuple[list[list[str]], list[str]]:
    return [deck[start : start + 25] for start in (0, 25, 50, 75)], deck[100:]


def play_out_at_random(rng: Random, deal: Deal) -> Deal:
    while not deal.finished:
        leader, *followers = deal.hands_from_leader()
        attempted = random_lead(rng, deal.game, leader)
        lead = standing_lead(deal.game, attempted, followers)
        deal.play_trick([attempted, *(random_follow(rng, deal.game, lead, hand) for hand in followers)])
    return deal


def play_random_deal(rng: Random, options: Options = USUAL_OPTIONS) -> Deal:
    """Shuffle, bury, name a trump and play all 100 cards, every choice at random."""
    hands, kitty = shuffled_hands(rng)
    bury = rng.sample(hands[0] + kitty, 8)
    return play_out_at_random(rng, Deal(Game(rng.choice(SUITS), options), hands, kitty, 0, bury))
