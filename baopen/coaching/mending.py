"""Changing an earlier entry of a followed deal, and finding the entry that a new card conflicts with."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from baopen.cards import HELD_ORDER, SEATS, Cards
from baopen.coaching.entries import cards_on_offer
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.game import Declaration, Move
from baopen.game.progress import DealInProgress
from baopen.game.refusals import side_suit, suit_of
from baopen.notation import Play, parse_call, parse_suit
from baopen.notation.cards import noted_cards

MOST_GUESSES = 8
_Swap: TypeAlias = tuple[str, str]  # what was entered, and what is right
_Mending: TypeAlias = tuple[dict[int, _Swap], _Swap | None]  # in the moves at some places, and in the hand


def with_move_mended(deal: DealInProgress, move: int, old: str, new: str) -> DealInProgress:
    """Puts `new` for `old` in the move at this place: a call, the trump, or one card of a bury or a play."""
    if move >= len(deal.moves):
        raise InputError("web.not_now")
    errors = []
    for meaning in _meanings(deal, move, old, new):
        try:
            return _changed(deal, *meaning)
        except InputError as error:
            errors.append(error.message)
    raise InputError("web.mend_conflicts", problem=errors[0])


def _meanings(deal: DealInProgress, move: int, old: str, new: str) -> Iterator[_Mending]:
    """The user's own card may have changed places with a later one, or be wrong in the hand too."""
    yield {move: (old, new)}, None
    if move in (own := _moves_of_the_user(deal)) and old in HELD_ORDER:
        for other in own:
            if other != move and new in _cards_of(deal.moves[other]):
                yield {move: (old, new), other: (new, old)}, None
        yield {move: (old, new)}, (old, new)


def with_card_mended(deal: DealInProgress, old: str, new: str) -> DealInProgress:
    """Mends a card of the user's hand or kitty, and the play or bury that it has gone into, if any."""
    if old not in deal.hands[USER] + deal.kitty:
        raise InputError("playing.illegal_not_held", missing=old)
    is_held = not deal.declaration or old in deal.view().hand
    gone_into = [move for move in _moves_of_the_user(deal) if old in _cards_of(deal.moves[move])]
    return _changed(deal, {} if is_held else dict.fromkeys(gone_into[-1:], (old, new)), (old, new))


def _changed(deal: DealInProgress, in_moves: dict[int, _Swap], in_hand: _Swap | None) -> DealInProgress:
    hand, kitty = deal.hands[USER], deal.kitty
    if in_hand and in_hand[0] in hand:
        hand = _replaced(hand, *in_hand)
    elif in_hand:
        kitty = _replaced(kitty, *in_hand)
    moves = list(deal.moves)
    for at, swap in sorted(in_moves.items()):
        moves[at] = _move_with(moves[at], *swap)
    return replace(deal, hands=(hand, *deal.hands[1:]), kitty=kitty, moves=tuple(moves))


def _move_with(move: Move, old: str, new: str) -> Move:
    if isinstance(move, Play):
        # Of a pair in a failed throw, only one card may have stood.
        stood = _replaced(move.stood, old, new) if old in move.stood else move.stood
        return Play(_replaced(move.attempted, old, new), stood, move.name)
    if not isinstance(move, Declaration):
        return parse_call(new)
    if move.bury and old != move.trump:
        return move._replace(bury=_replaced(move.bury, old, new))
    return move._replace(trump=parse_suit(new))


def _replaced(cards: Cards, old: str, new: str) -> Cards:
    names = list(cards)
    if old not in names:
        raise InputError("web.not_now")
    names[names.index(old)] = new
    return noted_cards(names)


def _cards_of(move: Move) -> list[str]:
    return list(move.attempted if isinstance(move, Play) else getattr(move, "bury", None) or ())


def _moves_of_the_user(deal: DealInProgress) -> list[int]:
    """The places of the user's bury and plays."""
    first = len(deal.moves) - len(deal.noted_plays)
    plays = [first + at for at, turn in enumerate(deal.view().history) if turn.seat == USER]
    return [first - 1] * bool(deal.declaration and deal.declarer == USER) + plays


class Suspect(NamedTuple):
    """A `card` of an earlier play. If it was really the `likely` one, the new card would fit."""

    move: int
    trick: int
    seat: int
    card: str
    likely: str


def suspects(deal: DealInProgress, card: str, copies: int) -> Iterator[Suspect]:
    """What may be wrong, if the seat on turn does play so many copies of a card that it cannot hold.

    That is a play of the same card, or one by which this seat showed that it had no more of the suit.
    """
    view, first = deal.view(), len(deal.moves) - len(deal.noted_plays)
    trump, suit = str(view.trump), suit_of(card, str(view.trump))
    same_suit = [each for each in HELD_ORDER if suit_of(each, trump) == suit and each != card]
    for at, play in reversed(list(enumerate(deal.noted_plays))):
        seat, led = view.history[at].seat, side_suit(view.history[at - at % SEATS].stood, trump)
        shows_void = (seat, led) == (view.turn, suit)
        off_suit = [each for each in play.stood if shows_void and suit_of(each, trump) != suit]
        for old in [card] if card in play.stood else off_suit[:1]:
            for new in _alike(old, same_suit):
                with suppress(InputError):
                    mended = with_move_mended(deal, first + at, old, new)
                    if mended.turn == deal.turn and cards_on_offer(mended)[card] >= copies:
                        yield Suspect(first + at, at // SEATS + 1, seat, old, new)
                        break


def _alike(card: str, others: list[str]) -> list[str]:
    """The keys nearest to a card's, which are the likeliest to have been meant."""
    ranks = [name[1] for name in HELD_ORDER if name[0] == "S"]

    def distance(other: str) -> int:
        have_ranks = other[1] in ranks and card[1] in ranks
        return abs(ranks.index(other[1]) - ranks.index(card[1])) if have_ranks else len(ranks)

    return sorted(others, key=distance)[:MOST_GUESSES]
