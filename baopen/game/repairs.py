"""Finding the slip in a note that breaks the rules: the one small change that makes the whole deal legal.

A fault often shows far from its cause, since a wrong card can change who won a trick, and so who made every
later play. Each change is scored by how easily that slip is made, and by how natural the plays become.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from baopen.cards import HELD_ORDER, SEATS, SUITS, Cards
from baopen.engine.fitting import BURY, FIRST_PLAY, KITTY_ROW
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.game.auction import USER, seat_in_prose
from baopen.game.card_play import CardPlay, trick_of
from baopen.game.record import Note
from baopen.game.replay import PartError, replay_note
from baopen.game.small_cards import cards_used, evidence_of, fill, hands_listed, misfit
from baopen.messages import Message, message
from baopen.notation.deal_notes import key_name
from baopen.notation.noted_plays import PlayError
from baopen.notation.plays import Play

# The share of wrong cards that have the right suit, the right rank, or neither, and how many such there are.
SAME_SUIT, SAME_RANK, UNLIKE = 0.55 / 12, 0.25 / 3, 0.2 / 38
WRONG_CONTRACT = 0.1  # for each other trump or declarer; all swaps together count 1, and so do all cards
ODD_PLAY = 0.2
UNLIKELY = 0.02  # A place with less than this share of the first one's weight is not mentioned.
# The place where the fault shows counts more, and much more while unplayed cards leave many changes open.
OWN_PLACE, OWN_PLACE_UNFINISHED = 1.5, 5
MOST_CHECKED, MOST_NAMED = 6, 3
# Steps for each open card: to fill in the x's of a likely change, and to screen every swap.
QUICK_TRIES, GLANCE = (150, 150), (40,)

Place = int | str  # the number of a trick, or a key
Reread = Callable[..., Iterable[Note]]


class Repair(NamedTuple):
    """A fault, and where its cause is likeliest to be. The message begins with that place."""

    place: Place
    message: Message


class _Change(NamedTuple):
    place: Place
    weight: float
    words: Message
    changed: Callable[[], Note]


def locate(fault: Repair, notes: Sequence[Note], reread: Reread) -> Repair:
    """Adds a suggestion to a fault, if there is one. `notes` are the meanings of what was written.

    `reread(trump=..., declarer=...)` gives them again, since 主 and the auction depend on those two.
    """
    changes = list(_other_contracts(reread))
    for note in notes:
        scorer = _Scorer(note)
        changes += [*_swaps(note, scorer), *_other_cards(note, scorer)]
    by_place: defaultdict[Place, list[_Change]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: -change.weight):
        by_place[change.place].append(change)
    own_place = OWN_PLACE if all(note.is_finished for note in notes) else OWN_PLACE_UNFINISHED
    weights = {
        place: sum(change.weight for change in found) * (own_place if place == fault.place else 1)
        for place, found in by_place.items()
    }
    likeliest = sorted(weights, key=lambda place: -weights[place])[:MOST_CHECKED]
    mended: list[_Change] = []
    for place in likeliest:
        is_likely = not mended or weights[place] > UNLIKELY * weights[mended[0].place]
        if is_likely and _is_legal(by_place[place][0].changed()):
            mended.append(by_place[place][0])
    if not mended:
        return fault
    best, others = mended[0], tuple(_place_name(change.place) for change in mended[1 : 1 + MOST_NAMED])
    is_one_of_many = 2 * best.weight < sum(change.weight for change in by_place[best.place])
    words = message("notes.one_way" if is_one_of_many else "notes.the_way", change=best.words)
    words = message("notes.or_elsewhere", change=words, places=others) if others else words
    where = _place_name(best.place)
    if any(note.has_small for note in notes):  # The search may have missed ranks that fit.
        words = message("notes.if_a_slip", problem=fault.message, where=where, change=words)
    elif best.place == fault.place:
        words = message("notes.fault_and_change", problem=fault.message, change=words)
    else:
        words = message("notes.slip", where=where, change=words, problem=fault.message)
    return Repair(best.place, words)


def fault_at(error: PlayError | PartError) -> Repair:
    if isinstance(error, PlayError):
        return Repair(trick_of(error.index), error.message)
    return Repair(error.part, error.problem)


def _place_name(place: Place) -> Message:
    if isinstance(place, int):
        return message("history.trick", trick=place)
    return message("notes.key", name=key_name(place))


def _is_legal(note: Note) -> bool:
    with suppress(InputError):
        return bool(replay_note(note, filled=fill(note, tries=QUICK_TRIES)))
    return False


def _other_contracts(reread: Reread) -> Iterator[_Change]:
    """The trump and declarer as written are among these too, but they mend nothing."""
    trumps = (("trump", suit, message(f"answers.suit_{suit}")) for suit in SUITS)
    declarers = (("declarer", seat, seat_in_prose(seat)) for seat in range(SEATS))
    for key, value, name in (*trumps, *declarers):
        with suppress(InputError):
            for note in reread(**{key: value}):
                if weight := WRONG_CONTRACT * _Scorer(note, GLANCE).likelihood([], []):
                    words = message(f"notes.other_{key}", name=name)
                    yield _Change(key, weight, words, partial(replace, note))


class _Scorer:
    """Scores changes to a note, whose x's keep the ranks that fit it best as it is."""

    def __init__(self, note: Note, tries: Sequence[int] = QUICK_TRIES) -> None:
        filling = fill(note, tries=tries)
        cards = [filling.bury or Cards() if pile == BURY else Cards() for pile in range(FIRST_PLAY)]
        for play, noted in zip(filling.plays, note.plays, strict=True):
            cards += [play.stood, play.attempted if noted.failed else Cards()]
        self.piles = np.array([pile.planes for pile in cards], np.int64)
        meanings = [evidence_of(note, listed, whole=False) for listed in hands_listed(note)]
        self.evidence = min(meanings, key=lambda evidence: misfit(evidence, self.piles).faults)
        # Other ranks for the x's may mend what a change leaves.
        self.slack = 2 if note.has_small else 0

    def likelihood(self, rows: Sequence[Ints], planes: Sequence[Sequence[int]]) -> float:
        """How natural the deal is with other cards in some rows of the piles or lists; 0 if it is illegal."""
        before = [row.tolist() for row in rows]
        for row, changed in zip(rows, planes, strict=True):
            row[:] = changed
        found = misfit(self.evidence, self.piles)
        for row, written in zip(rows, before, strict=True):
            row[:] = written
        return 0 if found.faults > self.slack else float(ODD_PLAY ** (found.oddities + 2 * found.faults))


def _swaps(note: Note, scorer: _Scorer) -> Iterator[_Change]:
    tricks = (range(len(note.plays))[start : start + SEATS] for start in range(0, len(note.plays), SEATS))
    pairs = [pair for trick in tricks for pair in combinations(trick, 2)]
    for first, second in pairs:
        one, other = note.plays[first], note.plays[second]
        exchanged = {first: replace(other, name=one.name), second: replace(one, name=other.name)}
        swapped = _with_plays(note, exchanged)
        if swapped == note:
            continue
        if note.has_small:  # A swap moves whole hands, which ranks chosen before it would not fit.
            weight = _Scorer(swapped, GLANCE).likelihood([], [])
        else:
            rows, others = (scorer.piles[FIRST_PLAY + 2 * at :][:2] for at in (first, second))
            weight = scorer.likelihood([*rows, *others], [*others.tolist(), *rows.tolist()])
        if weight:
            words = message("notes.swap", cards=str(one.attempted), extra=str(other.attempted))
            yield _Change(trick_of(first), weight / len(pairs), words, partial(replace, swapped))


def _other_cards(note: Note, scorer: _Scorer) -> Iterator[_Change]:
    used = cards_used(note)
    spare = [card for card in HELD_ORDER if used[card] < 2]
    # Any card at all could replace one of a hand, so only those that the plays call for are tried.
    seen = HELD_ORDER if note.is_finished else _wanted_in_hand(note)
    written = list(_written_cards(note, scorer))
    count = sum(len(cards.known) for _, cards, _ in written)
    for pile, cards, rows in written:
        place = trick_of(pile) if isinstance(pile, int) else pile
        now = [Cards.from_planes(row) for row in rows]
        for old in dict.fromkeys(cards.known):
            for new in seen if place in ("hand", "kitty") else spare:
                if new == old or any(held.count(new) == 2 for held in now):
                    continue
                if weight := scorer.likelihood(rows, [_replaced(held, old, new).planes for held in now]):
                    weight *= cards.known.count(old) * _likeness(old, new) / count
                    words = message("notes.other_card", card=old, missing=new)
                    yield _Change(place, weight, words, partial(_with_card, note, pile, old, new))


def _wanted_in_hand(note: Note) -> list[str]:
    """The cards that the user is seen to play, and that the hand lacks."""
    with suppress(InputError):
        seen = CardPlay(note.declarer, note.trump, note.rules)
        for play in fill(note, tries=GLANCE).plays:
            seen.add_seen(play)
        played = Counter(card for turn in seen.history if turn.seat == USER for card in turn.stood)
        return list(played - Counter(note.hands[USER] or ()))
    return []


def _written_cards(note: Note, scorer: _Scorer) -> Iterator[tuple[int | str, Cards, list[Ints]]]:
    """Each pile, which is a key or the index of a play, with its cards and its rows in the scorer."""
    if hand := note.hands[USER]:
        yield "hand", hand, [scorer.evidence.listed[(USER - note.declarer) % SEATS, 1:3]]
    if note.kitty:
        yield "kitty", note.kitty, [scorer.evidence.listed[KITTY_ROW, 1:3]]
    if note.bury:
        yield "bury", note.bury, [scorer.piles[BURY]]
    for at, play in enumerate(note.plays):
        yield at, play.attempted, list(scorer.piles[FIRST_PLAY + 2 * at :][: 1 + play.failed])


def _with_card(note: Note, pile: int | str, old: str, new: str) -> Note:
    """The note with one card of a pile changed."""
    if isinstance(pile, int):
        attempted, stood = (_replaced(cards, old, new) for cards in note.plays[pile])
        return _with_plays(note, {pile: Play(attempted, stood, note.plays[pile].name)})
    piles = {"hand": note.hands[USER], "kitty": note.kitty, "bury": note.bury}
    piles[pile] = _replaced(piles[pile] or Cards(), old, new)
    return replace(note, hands=(piles["hand"], *note.hands[1:]), kitty=piles["kitty"], bury=piles["bury"])


def _likeness(old: str, new: str) -> float:
    jokers = sum(card[0] not in SUITS for card in (old, new))
    if jokers == 1:
        return UNLIKE
    return SAME_RANK if old[1] == new[1] else SAME_SUIT if old[0] == new[0] else UNLIKE


def _replaced(cards: Cards, old: str, new: str) -> Cards:
    known = cards - Cards.of([old]) + Cards.of([new]) if cards.count(old) else cards
    return replace(cards, once=known.once, twice=known.twice) if cards.small else known


def _with_plays(note: Note, changed: dict[int, Play]) -> Note:
    return replace(note, plays=tuple(changed.get(at, play) for at, play in enumerate(note.plays)))
