"""What a coach offers for another seat's play."""

from collections import Counter

from baopen.cards import DECK, SEATS, SMALL_RANKS, SUITS, Cards
from baopen.engine.planes import in_natural_layout
from baopen.game.auction import checked_seat
from baopen.game.progress import DealInProgress
from baopen.game.refusals import side_suit
from baopen.game.seen_plays import forcible_parts
from baopen.notation.noted_cards import NotedCards
from baopen.notation.words import SMALL
from baopen.players.guessing.guesser import possible_cards


def cards_on_offer(deal: DealInProgress) -> Counter[str]:
    """The most copies of each card that the seat to play could hold. A small club is `Cx`."""
    view = deal.view()
    if view.assumed:
        return _on_offer_whatever_the_small_ones(deal)
    pile = (checked_seat(view.turn) - checked_seat(view.declarer)) % SEATS
    possible = Cards.from_planes(in_natural_layout(possible_cards(view)[pile], SUITS.index(view.trump)))
    return Counter(possible) + _small_ones(possible)


def _on_offer_whatever_the_small_ones(deal: DealInProgress) -> Counter[str]:
    """An x may yet turn out to be another card, so only what was seen, and the voids, are certain."""
    view, trump = deal.view(), str(deal.view().trump)
    voids = set()
    for at, (seat, _, stood) in enumerate(view.history):
        led = side_suit(view.history[at - at % SEATS].stood, trump)
        if seat == view.turn and stood.in_suit(led, trump) != stood:
            voids.add(led)
    seen = sum((play.stood for play in deal.noted_plays), NotedCards(view.hand + view.bury))
    possible = Cards.of(card for card in DECK - seen.known if _suit_of(card, trump) not in voids)
    smalls = _small_ones(possible) - Counter(NotedCards(small=seen.small))
    left = (card for card in possible if card[1] not in SMALL_RANKS or smalls[card[0] + SMALL])
    return Counter(left) + smalls


def _small_ones(cards: Cards) -> Counter[str]:
    return Counter(card[0] + SMALL for card in cards if card[1] in SMALL_RANKS)


def of_one_suit(offered: Counter[str], card: str, trump: str) -> Counter[str]:
    """Those that can be led together with this card."""
    suit = _suit_of(card, trump)
    return Counter({other: copies for other, copies in offered.items() if _suit_of(other, trump) == suit})


def parts_that_may_stand(throw: NotedCards, deal: DealInProgress) -> list[NotedCards]:
    """What is led if this lead fails, for each way in which it can."""
    trump = str(deal.view().trump)
    parts = {size: NotedCards(part) for size, part in forcible_parts(throw.known, trump, deal.rules).items()}
    if throw.small and len(throw) > 1:
        parts[1] = NotedCards(small=throw.small[0])
    return [parts[size] for size in sorted(parts)]


def hangs_on_a_small_one(deal: DealInProgress, winner: int) -> bool:
    """Whether the trick that has just ended was won with low cards, of a suit in which it has an x."""
    seats = [turn.seat for turn in deal.view().history[-SEATS:]]
    trick = [play.stood for play in deal.noted_plays[-SEATS:]]
    smalls = "".join(play.small for play in trick)
    low = {suit + rank for suit in smalls for rank in (SMALL, "5", *SMALL_RANKS)}
    return low.issuperset(trick[seats.index(winner)])


def _suit_of(card: str, trump: str) -> str | None:
    return side_suit(Cards.of([card.replace(SMALL, SMALL_RANKS[0])]), trump)
