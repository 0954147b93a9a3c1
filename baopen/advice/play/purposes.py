"""What a play is for, and what it does that another does not.

Each kind of reason is a plain condition on what the seat sees, or on how the trick went in the playouts. The
kind `NAME` has two texts: `playing.to_NAME` says it as a purpose, and `reasons.NAME` as a contrast.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from baopen.cards import POINTS_OF_RANK, RANKS, SEATS, Cards
from baopen.engine.state import DEFENDERS
from baopen.game.refusals import side_suit, suit_of
from baopen.game.view import View

LIKELY, NEARLY_SURE = 0.5, 0.8
CLEARLY_OFTENER = 0.15
CATCH_ALL = "keep"


@dataclass(frozen=True)
class MeasuredPlay:
    """A play and how its trick went. `takes` means that it beats the plays before it; floats are means."""

    view: View
    cards: Cards
    takes: bool
    stands: float
    wins: float
    side_wins: float
    ruffed: float  # by an opponent who wins the trick
    partner_ruffs: float
    net_points: float  # won in this trick, less those lost
    fewest_points: int  # in any legal play

    @cached_property
    def kept(self) -> Cards:
        return self.view.hand - self.cards

    @cached_property
    def trumps(self) -> Cards:
        return self.cards.in_suit(None, self.view.trump)

    @cached_property
    def voided(self) -> set[str | None]:
        """The side suits that this play leaves the hand void in."""
        return _suits(self.cards, self.view) - _suits(self.kept, self.view) - {None}

    @property
    def leads(self) -> bool:
        return not self.view.on_table

    @property
    def pairs(self) -> int:
        return self.cards.twice.bit_count()

    @property
    def is_all_trumps(self) -> bool:
        return self.trumps == self.cards

    @property
    def trumps_a_side_suit(self) -> bool:
        return self.is_all_trumps and not self.leads and suit_led(self.view) is not None

    @property
    def beats_opponent(self) -> bool:
        return self.takes and not self.leads and not partner_is_winning(self.view)


def suit_led(view: View) -> str | None:
    return side_suit(view.on_table[0].stood, view.trump)


def height(card: str, trump: str | None) -> int:
    """Orders the cards of a suit, and puts trumps above all side cards."""
    if card[1] in RANKS and card not in ("LJ", "BJ"):
        return RANKS.index(card[1]) + len(RANKS) * (card[0] == trump)
    return 2 * len(RANKS) + {f"{trump}2": 1, "LJ": 2, "BJ": 3}.get(card, 0)


def _top_of(cards: Cards, trump: str | None) -> int:
    return max((height(card, trump) for card in cards), default=-1)


def is_master(card: str, view: View) -> bool:
    """Whether some cards of this card's suit are unseen, but none of them beats it."""
    rivals = view.unseen.in_suit(suit_of(card, view.trump), view.trump)
    return bool(rivals) and height(card, view.trump) >= _top_of(rivals, view.trump)


def partner_is_winning(view: View) -> bool:
    return bool(view.on_table) and not view.declares and bool(view.states["winner"][0])


def _is_ruffed(view: View) -> bool:
    """Whether a side suit was led and trumps are winning the trick."""
    winner = (int(view.states["winner"][0]) + (view.declarer or 0)) % SEATS
    winning = next(stood for seat, _, stood in view.on_table if seat == winner)
    return suit_led(view) is not None and bool(winning.in_suit(None, view.trump))


def _opponents_may_hold_trumps(view: View) -> bool:
    void_in_trumps = int(view.states["voids"][0]) >> 12
    opponents = DEFENDERS if view.declares else 1
    return bool(view.unseen.in_suit(None, view.trump)) and bool(opponents & ~void_in_trumps)


def _gives_up_the_lead(play: MeasuredPlay) -> bool:
    is_cheap = not play.trumps and not play.cards.points and all(card[1] != "A" for card in play.cards)
    return play.leads and is_cheap and play.side_wins < LIKELY


def _leads_trumps(play: MeasuredPlay) -> bool:
    return play.leads and play.is_all_trumps and _opponents_may_hold_trumps(play.view)


# A play's purpose is the first of these conditions that it meets.
PURPOSES: dict[str, Callable[[MeasuredPlay], bool]] = {
    "draw_trumps": lambda play: (
        _leads_trumps(play) and play.view.declares and play.kept != play.kept.in_suit(None, play.view.trump)
    ),
    "cash": lambda play: play.leads and play.wins >= NEARLY_SURE,
    "partner_ruff": lambda play: play.leads and play.partner_ruffs >= LIKELY,
    "reach_partner": lambda play: play.leads and play.side_wins - play.wins >= LIKELY,
    "force_ruff": lambda play: play.leads and play.ruffed >= LIKELY and not play.cards.points,
    "lead_trumps": _leads_trumps,
    "try_to_win": lambda play: play.leads and play.side_wins >= LIKELY,
    "exit": _gives_up_the_lead,
    "overruff": lambda play: play.beats_opponent and play.trumps_a_side_suit and _is_ruffed(play.view),
    "ruff": lambda play: play.beats_opponent and play.trumps_a_side_suit,
    "win": lambda play: play.beats_opponent and play.side_wins >= LIKELY,
    "force": lambda play: play.takes and not play.leads and play.side_wins < LIKELY,
    "feed": lambda play: not play.leads and play.cards.points > 0 and play.side_wins - play.wins >= LIKELY,
    "overtake": lambda play: play.takes and partner_is_winning(play.view) and play.side_wins >= LIKELY,
    "leave_to_partner": lambda play: not play.takes and play.side_wins >= LIKELY,
    "give_nothing": lambda play: not play.takes and not play.cards.points and play.side_wins < LIKELY,
    "lose_least": lambda play: (
        not play.takes and 0 < play.cards.points == play.fewest_points and play.side_wins < LIKELY
    ),
    "void": lambda play: bool(play.voided) and bool(play.kept.in_suit(None, play.view.trump)),
    "lead_pair": lambda play: play.leads and play.pairs > 0,
    "shed_points": lambda play: (
        play.cards.points > play.fewest_points and (play.leads or play.side_wins >= LIKELY)
    ),
}


def purpose_of(play: MeasuredPlay) -> str:
    return next((name for name, holds in PURPOSES.items() if holds(play)), CATCH_ALL)


# A contrast is the name of its kind, and the cards that it is about.
Contrast = tuple[str, Cards]


def contrast_of(better: MeasuredPlay, other: MeasuredPlay, gap: float, main_part: str) -> Contrast:
    """The most telling thing that the better play does and the other does not.

    The better play is `gap` ahead, mostly in the `main_part` of the score.
    """
    gains_now = main_part != "kitty" and better.net_points - other.net_points >= min(gap / 3, 2)
    now = _leads(better, other) if better.leads else _follows(better, other)
    later = _keeps(better, other)
    stages = [_takes(better, other), _last_trick(better, other) if main_part == "kitty" else ()]
    stages += [now, later] if gains_now or better.leads else [later, now]
    stages.append(_lesser(better, other))
    return next((found for stage in stages for found in stage), (CATCH_ALL, other.cards - better.cards))


def _only(better: MeasuredPlay, other: MeasuredPlay, *names: str) -> Iterator[Contrast]:
    """Contrasts for the named purposes that the better play has and the other lacks."""
    return ((name, better.cards) for name in names if PURPOSES[name](better) and not PURPOSES[name](other))


def _takes(better: MeasuredPlay, other: MeasuredPlay) -> Iterator[Contrast]:
    if better.takes and not other.takes:
        lead = better.view.on_table[0].stood
        lacks_shape = other.pairs < lead.twice.bit_count() or not _is_ruffed(better.view)
        if better.trumps_a_side_suit and other.trumps_a_side_suit and lacks_shape:
            yield "ruff_in_shape", lead
        yield from _only(better, other, "overruff", "ruff", "win", "force", "overtake")


def _last_trick(better: MeasuredPlay, other: MeasuredPlay) -> Iterator[Contrast]:
    trump = better.view.trump
    saved = (better.kept - other.kept).in_suit(None, trump)
    if saved and _top_of(better.kept, trump) > _top_of(other.kept, trump):
        yield "keep_for_last", Cards.of([max(saved, key=lambda card: height(card, trump))])


def _leads(better: MeasuredPlay, other: MeasuredPlay) -> Iterator[Contrast]:
    view, same_suit = better.view, _suits(better.cards, better.view) == _suits(other.cards, other.view)
    if other.stands < LIKELY and better.stands >= NEARLY_SURE:
        yield "no_throw", other.cards
    if other.ruffed - better.ruffed >= 2 * CLEARLY_OFTENER and better.ruffed < LIKELY:
        yield "avoid_ruff", other.cards
    if same_suit:
        is_longer_throw = len(better.cards) > len(other.cards) and better.cards.once.bit_count() > 1
        if is_longer_throw and better.stands >= LIKELY and better.wins > other.wins:
            yield "throw", better.cards
        if better.pairs and not other.pairs:
            yield "lead_pair", better.cards
    if not other.is_all_trumps:
        yield from _only(better, other, "draw_trumps")
    if better.wins - other.wins >= CLEARLY_OFTENER:
        yield from _only(better, other, "cash")
    yield from _only(better, other, "partner_ruff")
    if better.side_wins - other.side_wins >= CLEARLY_OFTENER:
        yield from _only(better, other, "reach_partner")
    yield from _risks_fewer_points(better, other)
    if better.ruffed - other.ruffed >= CLEARLY_OFTENER:
        yield from _only(better, other, "force_ruff")
    if PURPOSES["force_ruff"](better) and len(better.cards) > len(other.cards):
        yield "force_more", better.cards
    if better.cards.points > other.cards.points and better.side_wins - better.wins >= LIKELY:
        yield "feed_more", _point_cards(better.cards - other.cards)
    if not view.declares:
        yield from _only(better, other, "lead_trumps")
    if better.side_wins - other.side_wins >= CLEARLY_OFTENER:
        yield "win_oftener", better.cards


def _follows(better: MeasuredPlay, other: MeasuredPlay) -> Iterator[Contrast]:
    more_points = better.cards.points - other.cards.points
    is_higher = _top_of(better.cards, better.view.trump) > _top_of(other.cards, better.view.trump)
    if better.takes and other.takes and is_higher and better.side_wins - other.side_wins >= CLEARLY_OFTENER:
        yield "win_higher", better.cards
    if more_points > 0 and better.wins >= LIKELY:
        yield "win_with_points", _point_cards(better.cards - other.cards)
    if more_points > 0 and better.side_wins - better.wins >= LIKELY:
        yield "feed_more", _point_cards(better.cards - other.cards)
    yield from _risks_fewer_points(better, other)


def _risks_fewer_points(better: MeasuredPlay, other: MeasuredPlay) -> Iterator[Contrast]:
    if better.cards.points < other.cards.points and other.side_wins < NEARLY_SURE:
        kind = "give_less" if other.side_wins < LIKELY and not other.leads else "hold_points"
        yield kind, _point_cards(other.cards - better.cards)


def _keeps(better: MeasuredPlay, other: MeasuredPlay) -> Iterator[Contrast]:
    view, saved, spent = better.view, other.cards - better.cards, better.cards - other.cards
    if other.takes and not better.takes and partner_is_winning(view) and better.side_wins >= LIKELY:
        yield "leave_to_partner", saved
    masters = Cards.of(card for card in saved if is_master(card, view))
    if masters and masters == saved and not any(is_master(card, view) for card in better.cards):
        yield "keep_master", masters
    if pairs := better.kept.twice & ~other.kept.twice & other.kept.once:
        yield "keep_pair", Cards(pairs, pairs)
    if len(better.trumps) < len(other.trumps) and not better.is_all_trumps:
        yield "keep_trumps", other.trumps - better.trumps
    if PURPOSES["void"](better):
        for suit in sorted(better.voided - other.voided, key=str):
            yield "void", better.cards.in_suit(suit, view.trump)
    if (pairs := better.kept.twice & ~other.kept.twice) and better.pairs < other.pairs:
        yield "save_pair", Cards(pairs, pairs)
    for suit in sorted(_suits(saved, view), key=str):
        left = other.kept.in_suit(suit, view.trump)
        is_bare = left and left == _point_cards(left) and not any(is_master(card, view) for card in left)
        if is_bare and not saved.points and not spent.points:
            yield "keep_guard", left


def _lesser(better: MeasuredPlay, other: MeasuredPlay) -> Iterator[Contrast]:
    view, spent, saved = better.view, better.cards - other.cards, other.cards - better.cards
    if saved.points > spent.points:
        yield "save_points", _point_cards(saved)
    saves_higher = _top_of(saved, view.trump) > _top_of(spent, view.trump)
    if saves_higher and _suits(spent, view) <= _suits(saved, view):
        yield "keep_higher", saved
    if better.cards.points > other.cards.points:
        yield "shed_points", _point_cards(spent)
    if better.leads:
        if better.is_all_trumps and not other.trumps:
            return
        if better.pairs and not other.pairs:
            yield "lead_pair", better.cards
    for suit in sorted(_suits(saved, view) - _suits(spent, view) - {None}, key=str):
        yield "keep_suit", saved.in_suit(suit, view.trump)


def _suits(cards: Cards, view: View) -> set[str | None]:
    return {suit_of(card, view.trump) for card in cards}


def _point_cards(cards: Cards) -> Cards:
    return Cards.of(card for card in cards if card[1] in POINTS_OF_RANK)
