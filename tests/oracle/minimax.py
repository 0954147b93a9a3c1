"""The score of an ending with all hands open, by trying every way to play every trick."""

from functools import cache
from itertools import combinations

from tests.oracle.deal import Outcome, score
from tests.oracle.game import Game, points, without
from tests.oracle.tricks import Lead, follow_fault, lead_fault, standing_lead, winner


def choices_from(hand, size):
    return sorted(set(combinations(sorted(hand), size)))


class Ending:
    """The declarer is seat 0. `worth` turns an Outcome into the figure that the declarer wants high."""

    def __init__(self, game: Game, bury: list[str], bid: int, worth=None) -> None:
        self.game, self.bury = game, bury
        self.worth = worth or (lambda outcome: score(outcome, bid, game.options)[2])
        self.value, self._follows = cache(self._value), cache(self._legal_follows)

    def _value(self, hands, leader, won, trumps_won):
        if not hands[0]:
            buried = points(self.bury), self.game.trump_points(self.bury)
            return self.worth(Outcome(won, trumps_won, *buried, leader == 0))
        return (min if leader else max)(self.after_leads(hands, leader, won, trumps_won).values())

    def after_leads(self, hands, leader, won, trumps_won):
        """The value of each lead that can be attempted, failing throws included."""
        hand, others = list(hands[leader]), [list(hands[(leader + step) % 4]) for step in (1, 2, 3)]
        attempts = [cards for size in range(1, len(hand) + 1) for cards in choices_from(hand, size)]
        stood = {
            cards: tuple(sorted(standing_lead(self.game, list(cards), others).cards))
            for cards in attempts
            if not lead_fault(self.game, hand, list(cards))
        }
        values = {
            lead: self.after_plays(hands, leader, won, trumps_won, [lead]) for lead in set(stood.values())
        }
        return {cards: values[lead] for cards, lead in stood.items()}

    def _legal_follows(self, lead, hand):
        led = Lead(self.game, list(lead))
        plays = choices_from(hand, len(lead))
        return [play for play in plays if not follow_fault(self.game, led, list(hand), list(play))]

    def after_plays(self, hands, leader, won, trumps_won, plays):
        if len(plays) < 4:
            seat = (leader + len(plays)) % 4
            follows = self._follows(plays[0], hands[seat])
            values = (self.after_plays(hands, leader, won, trumps_won, [*plays, play]) for play in follows)
            return (min if seat else max)(values)
        lead, *follows = map(list, plays)
        taker = (leader + winner(self.game, Lead(self.game, lead), follows)) % 4
        taken = [card for play in plays for card in play] if taker == 0 else []
        left = tuple(tuple(without(hands[seat], plays[(seat - leader) % 4])) for seat in range(4))
        return self.value(left, taker, won + points(taken), trumps_won + self.game.trump_points(taken))
