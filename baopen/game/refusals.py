"""What the rules ask of a play that they refuse, and of a throw that fails, in the game's words."""

from collections.abc import Callable

from baopen.cards import SUITS, Cards
from baopen.engine.tricks import MIXED_LEAD, PAIR_DUE, SUIT_DUE, TRACTOR_DUE
from baopen.messages import Message, message

EXPLAINED = (MIXED_LEAD, SUIT_DUE, PAIR_DUE, TRACTOR_DUE)


def side_suit(cards: Cards, trump: str | None) -> str | None:
    """The suit of some cards of one suit, or None for trumps."""
    return suit_of(next(iter(cards)), trump)


def suit_of(card: str, trump: str | None) -> str | None:
    """The side suit of a card, which may be an x; or None for a trump."""
    return card[0] if card[0] in SUITS and card[0] != trump and card[1] != "2" else None


def rule_broken(fault: int, cards: Cards, hand: Cards, lead: Cards, trump: str) -> Message:
    """Sentences for one of the EXPLAINED faults. `hand` is what the seat is known to hold."""
    if fault == MIXED_LEAD:
        suits = [None, *(suit for suit in SUITS if suit != trump)]
        parts = ((cards.in_suit(suit, trump), _suit_name(suit)) for suit in suits)
        named = tuple(message("refusal.part", cards=str(part), suit=name) for part, name in parts if part)
        return message("refusal.one_suit", parts=named)
    suit = side_suit(lead, trump)
    held, name = hand.in_suit(suit, trump), _suit_name(suit)
    if fault == SUIT_DUE:
        due = min(len(held), len(lead))
        rule = message("refusal.card_due" if due == 1 else "refusal.cards_due", count=due, suit=name)
    elif fault == PAIR_DUE:
        due = min(held.twice.bit_count(), lead.twice.bit_count())
        rule = message("refusal.pair_due" if due == 1 else "refusal.pairs_due", count=due, suit=name)
    else:
        rule = message("refusal.tractor_due", suit=name, cards=str(Cards(held.twice, held.twice)))
    about = {"lead": str(lead), "rule": rule}
    if suit is None:
        return message("refusal.trumps_led", trump=_suit_name(trump), **about)
    two = suit + "2"
    return message(
        "refusal.two_is_trump" if cards.count(two) else "refusal.suit_led", suit=name, card=two, **about
    )


def about_fault(fault: int, cards: Cards, hand: Cards, lead: Cards, trump: str) -> dict[str, object]:
    """The arguments of a message that refuses a play. `lead` is empty if the play is itself a lead."""
    about = {"cards": str(cards), "missing": str(cards - hand), "lead": str(lead), "count": len(lead)}
    return about | ({"rule": rule_broken(fault, cards, hand, lead, trump)} if fault in EXPLAINED else {})


def why_throw_failed(
    who: Message | str, attempted: Cards, stood: Cards, spell: Callable[[Cards], str]
) -> Message:
    """Who threw, which part was beaten, and why that part had to be led."""
    part = "single" if len(stood) == 1 else "pair" if len(stood) == 2 else "tractor"
    return message(f"refusal.{part}_beaten", seat=who, cards=spell(attempted), lead=spell(stood))


def _suit_name(suit: str | None) -> Message:
    return message(f"answers.suit_{suit}" if suit else "refusal.trumps")
