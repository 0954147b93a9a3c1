"""Follows and throws, checked against the cards that each seat turns out to have held."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.engine.tricks import LEGAL
from baopen.game.refusals import rule_broken, side_suit
from baopen.game.seen_plays import SeenPlays, seat_in_prose, trick_of
from baopen.messages import Message, message
from baopen.notation.noted_plays import PlayError


def check_in_hindsight(seen: SeenPlays, begun: Sequence[Cards], *, forgive: bool = False) -> PlayError | None:
    """Raises `PlayError` for the first play that is wrong if the seats began with at least these cards.

    To `forgive` a revoke is to return its error, if all that is wrong is how one seat followed one suit.
    """
    errors = _errors(seen, begun)
    first = next(errors, None)
    if first and not (forgive and _is_one_revoke(seen, [error.index for error in (first, *errors)])):
        raise first
    return first


def _is_one_revoke(seen: SeenPlays, wrong: list[int]) -> bool:
    culprits = {(seen.history[at].seat, side_suit(seen.lead_before(at), seen.trump)) for at in wrong}
    return len(culprits) == 1 and all(at % SEATS for at in wrong)


def _errors(seen: SeenPlays, begun: Sequence[Cards]) -> Iterator[PlayError]:
    hands = dict(enumerate(begun))
    for index, (seat, _, stood) in enumerate(seen.history):
        if index % SEATS:
            problem = _follow_problem(seen, index, hands[seat])
        else:
            all_known = all(len(hand) == HAND_SIZE for other, hand in enumerate(begun) if other != seat)
            problem = _throw_problem(seen, index, hands, all_known)
        if problem:
            yield seen.error(index, problem)
        hands[seat] -= stood


def _follow_problem(seen: SeenPlays, index: int, hand: Cards) -> Message | None:
    seat, _, play = seen.history[index]

    def fault_with(kept: Cards) -> int:
        return seen.judge(index, play, {seat: play + kept}).fault

    fault = seen.judge(index, play, {seat: hand}).fault
    if fault == LEGAL:
        return None
    proof = _proof(seen, index, seat, hand - play, lambda kept: fault_with(kept) == fault)
    rule = rule_broken(fault, play, hand, seen.lead_before(index), seen.trump)
    return message("history.rule_unmet", rule=rule, proof=proof)


def _throw_problem(
    seen: SeenPlays, index: int, hands: Mapping[int, Cards], all_known: bool
) -> Message | None:
    leader, attempted, stood = seen.history[index]
    forced = seen.judge(index, attempted, hands).stood
    # Cards that nobody has shown could force a smaller part, but never a larger one.
    if forced == stood or (len(forced) > len(stood) and not all_known):
        return None
    if len(forced) > len(stood):
        return message("history.nobody_beats", lead=str(stood))

    def forces(seat: int, held: Cards) -> bool:
        return seen.judge(index, attempted, {leader: attempted, seat: held}).stood == forced

    rival = next(seat for seat, hand in hands.items() if seat != leader and forces(seat, hand))
    proof = _proof(seen, index, rival, hands[rival], lambda held: forces(rival, held))
    key = "history.throw_beaten" if stood == attempted else "history.other_part_forced"
    return message(key, proof=proof, cards=str(attempted), lead=str(forced))


def _proof(seen: SeenPlays, index: int, seat: int, held: Cards, proves: Callable[[Cards], bool]) -> Message:
    """Names the fewest of the cards `held` that still prove a fault, and the tricks that show them."""
    needed = _sightings(seen, index, seat, held)
    for place in reversed(range(len(needed))):
        fewer = needed[:place] + needed[place + 1 :]
        if proves(Cards.of(card for card, _ in fewer)):
            needed = fewer
    cards = str(Cards.of(card for card, _ in needed))
    tricks = tuple(message("history.trick", trick=trick) for trick in sorted({t for _, t in needed if t}))
    key = "history.held_as_shown" if tricks else "history.held"
    return message(key, seat=seat_in_prose(seat), cards=cards, tricks=tricks)


def _sightings(seen: SeenPlays, index: int, seat: int, held: Cards) -> list[tuple[str, int | None]]:
    """Each card `held` at `index`, with the trick that shows it, if any: later plays, then failed throws."""
    own = [(at, turn) for at, turn in enumerate(seen.history) if turn.seat == seat]
    played = [(at, turn.stood) for at, turn in own if at > index]
    taken_back = [(at, turn.attempted - turn.stood) for at, turn in reversed(own)]
    sightings: list[tuple[str, int | None]] = []
    for at, cards in played + taken_back:
        unexplained = held - cards
        sightings += [(card, trick_of(at)) for card in held - unexplained]
        held = unexplained
    return sightings + [(card, None) for card in held]
