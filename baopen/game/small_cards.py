"""Choosing the cards that a note writes as x.

The choice is part of a whole deal, so the unseen cards fit as well. Among those that fit, it assumes the
least: no pair, tractor or throw that the note does not show, no trick won by an x, and low ranks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from baopen.cards import BIT_OF, DECK, HAND_SIZE, KITTY_SIZE, SEATS, SMALL_RANKS, SUITS, Cards
from baopen.engine import fitting
from baopen.engine.fitting import BURY, FIRST_PLAY, KITTY_ROW, LACKING, Evidence, Misfit, anneal
from baopen.engine.planes import Ints
from baopen.engine.state import ALL_SEATS, STATE_LAYOUT, options_of
from baopen.game.auction import USER
from baopen.game.card_play import NO_CARDS
from baopen.game.record import Note
from baopen.notation import Play
from baopen.notation.cards import noted_cards
from baopen.notation.grammar import SMALL
from baopen.notation.marks import seats_named

# The steps of each try, for each card that may move. A later try is made only while none has fitted.
STEPS_A_CARD = (150,) * 8 + (300,) * 4 + (600,) * 2
TRIES_TO_ASSUME_LESS = 3  # if one has fitted, but only by assuming much
_NO_SLOTS = np.zeros((0, 4), np.int64)


def fill(
    note: Note, *, variant: int = 0, tries: Sequence[int] = STEPS_A_CARD, turn: int | None = None
) -> Note:
    """The note with a rank for every x, chosen to leave the fewest faults. The caller has yet to check it.

    Variant 1 prefers high ranks, and each later one takes any. `turn` is the seat that is likely to be next.
    """
    if not note.has_small:
        return note
    chance, found = Random(variant), []
    for number, steps in enumerate(tries if _may_fit(note) else tries[:1], 1):
        for meaning, listed in enumerate(hands_listed(note)):
            evidence = evidence_of(note, listed, whole=True, turn=turn)
            piles, slots = _first_state(note, {0: 1, 1: -1}.get(variant, 0), chance)
            best = np.zeros((len(piles) + SEATS + 1, 2), np.int64)
            run = steps * len(slots), chance.getrandbits(63)
            faults, assumptions, _ = anneal(evidence, piles, slots, *run, best, np.zeros(1, STATE_LAYOUT))
            found.append(((faults, meaning, assumptions), listed, best))
        (faults, _, assumptions), listed, best = min(found, key=lambda one: one[0])
        if not faults and (assumptions < fitting.OTHER_TURN or number >= TRIES_TO_ASSUME_LESS):
            break
    return _filled(note, listed, list(map(Cards.from_planes, best)), chance)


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
            rows[(seat - note.declarer) % SEATS] = _row(
                fitting.WITH_BURY if len(hand) > HAND_SIZE else kind, hand
            )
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


def _may_fit(note: Note) -> bool:
    """Whether the deck has the cards that were played and buried, and each trick four plays of one size."""
    cards = Counter(card for pile in (note.bury or (), *(play.stood for play in note.plays)) for card in pile)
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
    spare = Counter(DECK) - Counter(
        card for at, pile in enumerate(piles) if at not in attempts for card in pile
    )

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
    return (
        dict.fromkeys(range(SEATS), HAND_SIZE - sum(leads)) | lacking | {BURY: 0 if note.bury else KITTY_SIZE}
    )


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
    for suit in noted.small:
        room = [card for card in _small_cards(suit) if cards.count(card) < 2]
        card = max(
            room,
            key=lambda card: (
                pool[card] > cards.count(card),
                -cards.count(card),
                pool[card],
                chance.random(),
            ),
        )
        cards += Cards.of([card])
    return cards
