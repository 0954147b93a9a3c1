"""Choosing the cards that a note writes as x.

The choice is part of a whole deal, so the unseen cards fit as well. Among those that fit, it assumes the
least: no pair, tractor or throw that the note does not show, no trick won by an x, and low ranks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import numpy as np

from baopen.cards import BIT_OF, DECK, HAND_SIZE, KITTY_SIZE, SEATS, SMALL_RANKS, SUITS, Cards
from baopen.engine import fitting
from baopen.engine.fitting import BURY, FIRST_PLAY, KITTY_ROW, LACKING, Evidence, Misfit, anneal
from baopen.engine.planes import Ints
from baopen.engine.state import ALL_SEATS, STATE_LAYOUT, options_of
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.card_play import NO_CARDS, CardPlay, forcible_parts
from baopen.game.record import Note
from baopen.game.refusals import suit_of
from baopen.notation import Play
from baopen.notation.cards import noted_cards
from baopen.notation.grammar import SMALL
from baopen.notation.marks import SEAT_NAMES, seats_named

# The steps of each try, for each card that may move. A later try is made only while none has fitted.
STEPS_A_CARD = (150,) * 8
TRIES_TO_ASSUME_LESS = 3  # if one has fitted, but only by assuming much
GUIDED_TRIES, MOST_ORDERS, TRICK_SAMPLES = 60, 200, 200  # once those have all failed; see `_with_guesses`
_NO_SLOTS = np.zeros((0, 4), np.int64)


class _Found(NamedTuple):
    faults: int
    meaning: int
    assumptions: int
    listed: Ints
    piles: Ints


def fill(
    note: Note, *, variant: int = 0, tries: Sequence[int] = STEPS_A_CARD, turn: int | None = None
) -> Note:
    """The note with a rank for every x, chosen to leave the fewest faults. The caller has yet to check it.

    Variant 1 prefers high ranks, and each later one takes any. `turn` is the seat that is likely to be next.
    """
    if not note.has_small:
        return note
    chance = Random(variant)
    found: list[_Found] = []
    rank_cost, may_fit = {0: 1, 1: -1}.get(variant, 0), _may_fit(note)

    def search(pinned: Note, steps: int) -> _Found:
        """Anneals once more, and gives the best so far."""
        for meaning, listed in enumerate(hands_listed(note)):
            evidence = evidence_of(pinned, listed, whole=True, turn=turn)
            piles, slots = _first_state(pinned, rank_cost, chance)
            best = np.zeros((len(piles) + SEATS + 1, 2), np.int64)
            run = steps * len(slots), chance.getrandbits(63)
            faults, assumptions, _ = anneal(evidence, piles, slots, *run, best, np.zeros(1, STATE_LAYOUT))
            found.append(_Found(faults, meaning, assumptions, listed, best))
        return min(found, key=lambda one: one[:3])

    for number, steps in enumerate(tries if may_fit else tries[:1], 1):
        best = search(note, steps)
        if not best.faults and (best.assumptions < fitting.OTHER_TURN or number >= TRIES_TO_ASSUME_LESS):
            break
    if best.faults and may_fit and tries is STEPS_A_CARD:
        for pinned in islice(_with_guesses(note, chance), GUIDED_TRIES):
            if not (best := search(pinned, STEPS_A_CARD[0])).faults:
                break
    return _filled(note, best.listed, list(map(Cards.from_planes, best.piles)), chance)


def _with_guesses(note: Note, chance: Random) -> Iterator[Note]:
    """The note with a leader named for each trick, and with ranks for the x's of some leads.

    Annealing seldom changes who won a trick, which moves every later play to another seat, or turns a throw
    into a tractor, which takes several cards at once. So those are guessed first, and it finds the rest.
    """
    tricks = [note.plays[start : start + SEATS] for start in range(0, len(note.plays), SEATS)]
    ways = [_ways_to_end(trick, note, chance) for trick in tricks]
    possible = _possible_leaders(note, tricks, ways, [note.declarer], frozenset(), Counter())
    orders = list(islice(possible, MOST_ORDERS))
    chance.shuffle(orders)
    for leaders in cycle(orders):
        plays: list[Play] = []
        for at, (lead, *follows) in enumerate(tricks):
            if at + 1 < len(leaders):
                leads = ways[at][(leaders[at + 1] - leaders[at]) % SEATS]
            else:
                leads = [each for some in ways[at].values() for each in some]
            sampled = chance.sample(leads, min(len(leads), 8))
            guess = min(sampled, key=lambda each: _parts(each.attempted, note), default=lead)
            is_guessed = len(lead.attempted) > 2 and chance.random() < 0.5
            plays += [replace(guess if is_guessed else lead, name=SEAT_NAMES[leaders[at]]), *follows]
        yield replace(note, plays=tuple(plays))


def _parts(lead: Cards, note: Note) -> int:
    """A lead of fewer parts is likelier to stand."""
    return len(lead) - lead.twice.bit_count() if forcible_parts(lead, note.trump, note.rules) else 0


def _ways_to_end(trick: Sequence[Play], note: Note, chance: Random) -> dict[int, list[Play]]:
    """Some leads without x's, by how many seats after the leader the trick may then be won."""
    ways: dict[int, list[Play]] = defaultdict(list)
    for _ in range(TRICK_SAMPLES if any(play.has_small for play in trick) else 1):
        seen = CardPlay(0, note.trump, note.rules)
        with suppress(InputError):
            lead, *follows = (_any_ranks(play.attempted, chance) for play in trick)
            stood: Cards | None = lead
            if trick[0].failed:
                stood = forcible_parts(lead, note.trump, note.rules).get(len(trick[0].stood))
            if stood and Counter(map(_blurred, stood)) == Counter(map(_blurred, trick[0].stood)):
                for cards in stood, *follows:
                    seen.add_seen(Play(cards, cards))
                ways[seen.winner_so_far()].append(Play(lead, stood))
    return dict(ways)


def _any_ranks(cards: Cards, chance: Random) -> Cards:
    """Half the time the x's make pairs of neighbouring ranks, which pure chance would seldom do."""
    start, in_pairs = chance.randrange(len(SMALL_RANKS)), chance.random() < 0.5
    places = (
        start + at // 2 if in_pairs else chance.randrange(len(SMALL_RANKS)) for at in range(len(cards.small))
    )
    return cards.known + Cards.of(
        suit + SMALL_RANKS[at % len(SMALL_RANKS)] for suit, at in zip(cards.small, places, strict=True)
    )


def _possible_leaders(
    note: Note,
    tricks: Sequence[Sequence[Play]],
    winners: Sequence[Iterable[int]],
    leaders: list[int],
    voids: frozenset[tuple[int, str | None]],
    played: Counter[str],
) -> Iterator[list[int]]:
    """Each way to go on from these `leaders`, as far as suits tell: by `voids`, and by the user's hand."""
    at = len(leaders) - 1
    trick, led = tricks[at], suit_of(next(iter(tricks[at][0].stood)), note.trump)
    for step, play in enumerate(trick):
        seat, suits = (leaders[-1] + step) % SEATS, {suit_of(card, note.trump) for card in play.stood}
        if any((seat, suit) in voids for suit in suits):
            return
        voids |= {(seat, led)} if suits != {led} else set()
        if seat == USER:
            played = played + Counter(map(_blurred, play.stood))
    if not _may_hold(note, played):
        return
    if at + 1 == len(tricks):
        yield leaders
        return
    for step in winners[at]:
        winner = (leaders[-1] + step) % SEATS
        yield from _possible_leaders(note, tricks, winners, [*leaders, winner], voids, played)


def _may_hold(note: Note, played: Counter[str]) -> bool:
    """Whether the user's hand has the `played` cards. A list of the cards held now tells nothing."""
    hand = note.hands[USER] or NO_CARDS
    return len(hand) < HAND_SIZE or played <= Counter(map(_blurred, (*hand, *(note.kitty or ()))))


def _blurred(card: str) -> str:
    """Any small card as an x."""
    return card[0] + SMALL if card[1] in SMALL_RANKS else card


def misfit(evidence: Evidence, piles: Ints) -> Misfit:
    room = np.empty((len(piles) + SEATS + 1, 2), np.int64), np.zeros(1, STATE_LAYOUT)
    return Misfit(*anneal(evidence, piles, _NO_SLOTS, 0, 0, *room))


def _noted_piles(note: Note) -> list[Cards]:
    """What the note says of each of the kernel's piles."""
    piles = [note.bury or NO_CARDS if pile == BURY else NO_CARDS for pile in range(FIRST_PLAY)]
    for play in note.plays:
        piles += [play.stood, play.attempted if play.failed else NO_CARDS]
    return piles


def hands_listed(note: Note) -> Iterator[Ints]:
    """The rows of `Evidence.listed`. A user who declares may list the 25 cards kept, or those dealt."""
    rows = np.zeros((KITTY_ROW + 1, 7), np.int64)
    if note.kitty:
        rows[KITTY_ROW] = _row(KITTY_SIZE, note.kitty)
    for seat, hand in enumerate(note.hands):
        if hand:
            kind = fitting.AT_START if len(hand) == HAND_SIZE else fitting.HELD_NOW
            kind = fitting.WITH_BURY if len(hand) > HAND_SIZE else kind
            rows[(seat - note.declarer) % SEATS] = _row(kind, hand)
    hand = note.hands[note.declarer]
    may_be_dealt = hand and note.kitty and len(hand) == HAND_SIZE
    if note.declarer == USER or not may_be_dealt:
        yield rows
    if hand and note.kitty and may_be_dealt and hand.known <= DECK - note.kitty.known:
        rows = rows.copy()
        rows[0] = _row(fitting.WITH_BURY, noted_cards([*hand, *note.kitty]))
        yield rows


def evidence_of(note: Note, listed: Ints, *, whole: bool, turn: int | None = None) -> Evidence:
    seats = seats_named([play.name for play in note.plays], note.declarer)
    plays = [
        (sum(1 << ((seat - note.declarer) % SEATS) for seat in allowed), play.has_small)
        for allowed, play in zip(seats, note.plays, strict=True)
    ]
    return Evidence(
        plays=np.array(plays, np.int64).reshape(-1, 2),
        pairs=np.array([play.attempted.known.twice.bit_count() for play in note.plays], np.int64),
        listed=listed,
        trump=SUITS.index(note.trump),
        options=options_of(note.rules),
        bid=note.bid,
        score=fitting.NO_SCORE if note.score is None else note.score,
        turns=ALL_SEATS if turn is None else 1 << ((turn - note.declarer) % SEATS),
        whole=whole,
    )


def cards_used(note: Note) -> Counter[str]:
    """The cards that were buried or played."""
    return Counter(card for pile in (note.bury or (), *(play.stood for play in note.plays)) for card in pile)


def _may_fit(note: Note) -> bool:
    """Whether the deck has the cards that were played and buried, and each trick four plays of one size."""
    cards = cards_used(note)
    small = (sum(cards[card] for card in (suit + SMALL, *_small_cards(suit))) for suit in SUITS)
    sizes = {(at // SEATS, len(play.stood)) for at, play in enumerate(note.plays)}
    has_third = any(count > 2 for card, count in cards.items() if card[1] != SMALL)
    return not has_third and max(small) <= 2 * len(SMALL_RANKS) and len(sizes) == len(dict(sizes))


def _row(kind: int, cards: Cards) -> tuple[int, ...]:
    return kind, *cards.known.planes, *map(cards.small.count, SUITS)


def _small_cards(suit: str) -> list[str]:
    return [suit + rank for rank in SMALL_RANKS]


def _first_state(note: Note, rank_cost: int, chance: Random) -> tuple[Ints, Ints]:
    """Piles that hold the whole deck if the note allows that, and a slot for each card that is open."""
    noted = _noted_piles(note)
    piles, slots = [pile.known for pile in noted], []
    attempts = range(FIRST_PLAY + 1, len(noted), 2)
    used = Counter(card for at, pile in enumerate(piles) if at not in attempts for card in pile)
    spare = Counter(DECK) - used
    earlier: Counter[str] = Counter()

    def put(pile: int, card: str, allowed: int, cost: int) -> None:
        piles[pile] += Cards.of([card])
        slots.append((pile, allowed, 1 << BIT_OF[card], cost))
        spare[card] -= pile not in attempts

    for pile, cards in enumerate(noted):
        for suit in cards.small:
            # Earlier plays have first call on the low ranks, so later ones seldom change what they got.
            cost = rank_cost * (fitting.RANK + 2 * len(SMALL_RANKS) - earlier[suit])
            earlier[suit] += 1
            room = [card for card in _small_cards(suit) if piles[pile].count(card) < 2]
            card = max(room, key=lambda card: (spare[card] > 0, chance.random()))
            put(pile, card, Cards.of(_small_cards(suit)).once, cost)
    unseen = list(spare.elements())
    chance.shuffle(unseen)
    for pile, size in _unseen_sizes(note).items():
        for card in unseen[: max(0, size)]:
            put(pile, card, DECK.once, 0)
        del unseen[: max(0, size)]
    return np.array([pile.planes for pile in piles], np.int64), np.array(slots, np.int64).reshape(-1, 4)


def _unseen_sizes(note: Note) -> dict[int, int]:
    leads = [len(play.stood) for play in note.plays[::SEATS]]
    lacking = {LACKING + later: leads[-1] for later in range(-len(note.plays) % SEATS)}
    hands = dict.fromkeys(range(SEATS), HAND_SIZE - sum(leads))
    return hands | lacking | {BURY: 0 if note.bury else KITTY_SIZE}


def _filled(note: Note, listed: Ints, best: list[Cards], chance: Random) -> Note:
    """A listed hand or kitty takes its small cards from what its seat turned out to hold."""
    piles, meant, kept = best[: -SEATS - 1], best[-SEATS - 1 : -1], best[-1]
    stood, attempts = piles[FIRST_PLAY::2], piles[FIRST_PLAY + 1 :: 2]
    plays = tuple(
        Play(attempt or cards, cards, noted.name)
        for attempt, cards, noted in zip(attempts, stood, note.plays, strict=True)
    )
    pools = [Counter(meant[(seat - note.declarer) % SEATS]) for seat in range(SEATS)]
    drawn = Counter(kept) + Counter(piles[BURY])
    as_dealt = listed[0, 0] == fitting.WITH_BURY and len(note.hands[note.declarer] or ()) == HAND_SIZE
    kitty = _completed(note.kitty, drawn - Counter((as_dealt and note.hands[note.declarer]) or ()), chance)
    if as_dealt:
        pools[note.declarer] -= Counter(kitty or ())
    hands = tuple(_completed(hand, pool, chance) for hand, pool in zip(note.hands, pools, strict=True))
    return replace(note, hands=hands, kitty=kitty, bury=piles[BURY] if note.bury else None, plays=plays)


def _completed(noted: Cards | None, pool: Counter[str], chance: Random) -> Cards | None:
    """Each x becomes a card of the pool if any is left, and makes a pair only if it must."""
    if noted is None:
        return None
    cards = noted.known

    def preference(card: str) -> tuple[bool, int, int, float]:
        return pool[card] > cards.count(card), -cards.count(card), pool[card], chance.random()

    for suit in noted.small:
        room = [card for card in _small_cards(suit) if cards.count(card) < 2]
        cards += Cards.of([max(room, key=preference)])
    return cards
