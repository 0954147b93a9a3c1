"""An ending that has no history: four hands, and the points that the declarer has won and buried."""

from collections.abc import Sequence

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, SUITS, Cards
from baopen.engine.planes import in_trump_layout
from baopen.errors import InputError
from baopen.game.card_play import NO_CARDS, CardPlay, check_one_each
from baopen.game.game import Deal
from baopen.messages import message
from baopen.notation import parse_bid, parse_count, parse_seat, parse_suit
from baopen.notation.cards import parse_held
from baopen.rules import USUAL_BID, Rules, checked_rules

FIVE = 5


def typed_ending(
    hands: Sequence[str | Cards],
    trump: str,
    *,
    bid: str | int = USUAL_BID,
    points: str | int = 0,
    trump_points: str | int | None = None,
    bury: str | Cards = NO_CARDS,
    lead: str | int = 0,
    rules: Rules | None = None,
) -> Deal:
    """The deal at the start of a trick, with the declarer in seat 0. `bury` needs only its point cards.

    Without `trump_points`, the declarer's `points` include as few of them as they can.
    """
    trump, points = parse_suit(trump), parse_count(points)
    held, buried = _read_hands(hands, trump), parse_held(bury, trump, None) if bury else NO_CARDS
    if len(buried) > KITTY_SIZE:
        raise InputError("endings.bury_size", count=len(buried))
    unplayed = sum(held, buried)  # refuses a third copy
    gone = Cards.of(card for card in DECK - unplayed if Cards.of([card]).points)
    if len(gone) > (played := SEATS * (HAND_SIZE - len(held[0]))):
        raise InputError("endings.points_missing", count=len(gone), played=played)
    in_trumps = _trump_points(gone, trump, points, trump_points)
    once, twice = in_trump_layout(unplayed.planes, SUITS.index(trump)).tolist()

    deal = Deal.__new__(Deal)
    CardPlay.__init__(
        deal,
        0,
        trump,
        checked_rules(rules),
        len(held[0]),
        turn=parse_seat(lead),
        unplayed_once=once,
        unplayed_twice=twice,
        declarer_fives=points // FIVE,
        declarer_trump_fives=in_trumps // FIVE,
        defender_fives=(gone.points - points) // FIVE,
        defender_trump_fives=(gone.in_suit(None, trump).points - in_trumps) // FIVE,
    )
    deal.auction, deal.bid, deal.kitty, deal.bury = None, parse_bid(bid), NO_CARDS, buried
    deal.give_hands(dict(enumerate(held)), buried)
    deal.unplaced = NO_CARDS  # The other cards were played, so none of them counts as buried.
    return deal


def _read_hands(hands: Sequence[str | Cards], trump: str) -> list[Cards]:
    check_one_each(hands, "play.four_hands")
    held = []
    for seat, hand in enumerate(hands):
        try:
            held.append(parse_held(hand, trump, None))
        except InputError as error:
            what = message("endings.hand_number", number=seat + 1)
            raise InputError("notation.within", what=what, problem=error.message) from None
    sizes = [len(hand) for hand in held]
    if min(sizes) != max(sizes):
        raise InputError("play.unequal_hands", sizes=", ".join(map(str, sizes)))
    if not 0 < sizes[0] <= HAND_SIZE:
        raise InputError("endings.hand_size", count=sizes[0])
    return held


def _trump_points(gone: Cards, trump: str, points: int, typed: str | int | None) -> int:
    """Checks that the declarer can have won these points among the point cards that are `gone`."""
    trumps, given = gone.in_suit(None, trump), None if typed is None else parse_count(typed)
    if points > gone.points:
        raise InputError("endings.too_many_points", points=points, most=gone.points)
    possible = sorted(part for part in _totals(trumps) if points - part in _totals(gone - trumps))
    if not possible:
        raise InputError("endings.no_such_points", points=points)
    if given is not None and given not in possible:
        listed = ", ".join(map(str, possible))
        raise InputError("endings.trump_points", points=points, given=given, possible=listed)
    return possible[0] if given is None else given


def _totals(cards: Cards) -> set[int]:
    """Every number of points that some of these cards add up to."""
    totals = {0}
    for card in cards:
        totals |= {total + Cards.of([card]).points for total in totals}
    return totals
