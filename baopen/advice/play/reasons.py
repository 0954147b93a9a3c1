"""Turns measured plays into results: their figures, why the first beats another, and the card count."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from baopen.advice.answering import counted, suit_name
from baopen.advice.figures import EVENTS, prospects
from baopen.advice.play.evaluator import LENGTH, PAIR, VOID, PlayFigures, TrickEvent
from baopen.advice.play.purposes import LIKELY, MeasuredPlay, contrast_of, purpose_of, suit_led
from baopen.advice.results import CardCount, Holding, PlayChoice, UnseenSuit
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import SUIT_MASKS, TRUMP_SUIT, Ints
from baopen.game.auction import seat_in_prose
from baopen.game.refusals import suit_of
from baopen.game.view import View
from baopen.messages import Message, message
from baopen.players.guessing.certain import pile_of, possible_cards
from baopen.players.search.plays import Plays, as_cards, as_planes, false_cards_among, natural_plays
from baopen.rules import USUAL_BID, account_of
from baopen.simulation.summaries import Chances

TRUMPS = "trumps"
TOP_CARDS = 4

WORTH_A_MENTION = 0.05
LEAST_POINTS_MENTIONED = 0.5
# The kinds of reason that depend on who can ruff the better play, or the other, and on the trumps left.
ABOUT_RUFFING_IT = ("partner_ruff", "force_ruff", "force_more", "win_higher", "overtake")
ABOUT_RUFFING_THE_OTHER = ("avoid_ruff", "hold_points", "give_less")
ABOUT_TRUMPS = ("draw_trumps", "lead_trumps", "keep_trumps", "keep_for_last")


def _suits(trump: str | None) -> list[tuple[int, str | None]]:
    """Pairs of the engine's suit number and the suit: first trumps (as None), then the side suits."""
    return [(TRUMP_SUIT, None), *enumerate(suit for suit in SUITS if suit != trump)]


def count_cards(view: View) -> CardCount:
    state = view.states[0]
    unseen = view.unseen
    return CardCount(
        declarer_points=5 * int(state["declarer_fives"]),
        declarer_trump_points=5 * int(state["declarer_trump_fives"]),
        defender_points=5 * int(state["defender_fives"]),
        defender_trump_points=5 * int(state["defender_trump_fives"]),
        table_points=5 * int(state["trick_fives"]),
        held_points=view.hand.points,
        buried_points=view.bury.points if view.bury else None,
        buried_trump_points=view.bury.in_suit(None, view.trump).points if view.bury else None,
        unseen_points=unseen.points,
        suits=tuple(_unseen_suit(unseen, suit, view.trump) for _, suit in _suits(view.trump)),
    )


def _unseen_suit(unseen: Cards, suit: str | None, trump: str | None) -> UnseenSuit:
    cards = unseen.in_suit(suit, trump)
    from_the_top = sorted(cards, key=lambda card: card not in ("BJ", "LJ", f"{trump}2"))
    return UnseenSuit(suit or TRUMPS, len(cards), cards.points, Cards.of(islice(from_the_top, TOP_CARDS)))


@dataclass(frozen=True)
class PlayReasons:
    """Describes plays from their figures. The advised play is `best`, in column `first`."""

    view: View
    listed: Plays
    figures: PlayFigures
    group: int  # The number of deals in each correlated group.
    best: Cards
    first: int = 0
    possible: Ints | None = None  # The cards that each pile may hold, where facts say more than the view.

    @cached_property
    def holdings(self) -> tuple[Holding, ...]:
        view, held = self.view, self.figures.holdings
        possible = possible_cards(view) if self.possible is None else self.possible
        piles = [pile_of(view, step) for step in range(1, SEATS)]
        return tuple(
            Holding(
                seat=step,
                suit=suit or TRUMPS,
                length=held.estimate((pile, number, LENGTH)),
                void=held.grouped_rate((pile, number, VOID), self.group),
                pair=held.grouped_rate((pile, number, PAIR), self.group),
                known_void=not possible[pile, 0] & SUIT_MASKS[number],
            )
            for step, pile in enumerate(piles, 1)
            for number, suit in _suits(view.trump)
        )

    def purpose(self) -> Message:
        """What the advice is for."""
        if len(self.listed.cards) == 1:
            return message("playing.to_obey" if self.listed.is_only else "playing.to_pick_any")
        if self.listed.is_claim and not self.first:
            return message("playing.to_claim")
        if lower := self._kept_by_false_card(self.best):
            return message("playing.to_false_card", cards=str(lower))
        return message(f"playing.to_{purpose_of(self._measured(self.best, self.first))}")

    def describe(self, cards: Cards, column: int) -> PlayChoice:
        figures, group, is_first = self.figures, self.group, column == self.first
        behind = figures.gain(self.first, column)
        choice = PlayChoice(
            cards=cards,
            score=figures.score.estimate(column),
            make=figures.make.grouped_rate(column, group),
            behind=behind,
            cost=behind.times(abs(account_of(1, self.view.declares))),
            tied=not is_first and not behind.clearly_positive,
            stands=figures.trick.grouped_rate((column, TrickEvent.STANDS), group),
            wins_trick=figures.trick.grouped_rate((column, TrickEvent.SIDE_WINS), group),
            points_won=figures.trick.estimate((column, TrickEvent.POINTS_WON)),
            points_lost=figures.trick.estimate((column, TrickEvent.POINTS_LOST)),
            chances=Chances(*(figures.events.grouped_rate((column, at), group) for at in range(len(EVENTS)))),
            reasons=(),
            ruffed=figures.trick.grouped_rate((column, TrickEvent.RUFFED), group),
            partner_ruffs=figures.trick.grouped_rate((column, TrickEvent.PARTNER_RUFFS), group),
        )
        reasons = [*_in_the_trick(choice, self.view.declares), *prospects(choice.chances, WORTH_A_MENTION)]
        if choice.chances.lost_kitty.mean >= WORTH_A_MENTION:
            reasons.append(message("playing.last_trick", chance=choice.chances.lost_kitty.mean))
        if not is_first and behind.clearly_negative and self._kept_by_false_card(cards):
            reasons.insert(0, message("playing.unproven_false_card"))
        if not behind.clearly_positive:
            return replace(choice, reasons=tuple(reasons))
        part = figures.main_part(self.first, column, self.view.declares)
        better, other = self._measured(self.best, self.first), self._measured(cards, column)
        kind, about = contrast_of(better, other, behind.mean, part)
        if lower := Cards.of(card for card in self._kept_by_false_card(self.best) if card in cards):
            kind, about = "false_card", lower
        bid = self.view.bid or USUAL_BID
        why_not = (
            _contrast(kind, about, better, other),
            figures.evidence([self.first, column], part, bid, [self.view.bury.points] * 2),
            *self._inference(kind, self.best if kind in ABOUT_RUFFING_IT else cards),
        )
        reasons.append(message(f"playing.behind_on_{part}"))
        return replace(choice, reasons=tuple(reasons), kind=kind, why_not=why_not)

    def _kept_by_false_card(self, cards: Cards) -> Cards:
        """The lower cards that the natural play would have given up, or none if this play is natural."""
        plays = as_planes(self.view, cards)
        if not false_cards_among(self.view, plays)[0]:
            return Cards()
        return as_cards(self.view, natural_plays(self.view, plays)[0]) - cards

    def _measured(self, cards: Cards, column: int) -> MeasuredPlay:
        means = self.figures.trick.means[column].tolist()
        stands, takes, wins, side_wins, ruffed, partner_ruffs, won, lost = means
        in_trick = takes > LIKELY, stands, wins, side_wins, ruffed, partner_ruffs, won - lost
        return MeasuredPlay(self.view, cards, *in_trick, self.listed.fewest_points)

    def _inference(self, kind: str, cards: Cards) -> Iterator[Message]:
        """What is known or guessed of the other hands, if the reason rests on that."""
        view = self.view
        suit = suit_led(view) if view.on_table else suit_of(next(iter(cards)), view.trump)
        declarer = -pile_of(view) % SEATS
        trumps = {at.seat: round(at.length.mean) for at in self.holdings if at.suit == TRUMPS}
        if kind in ABOUT_TRUMPS:
            if view.declares:
                unseen = len(view.unseen.in_suit(None, view.trump))
                key = "reasons.defenders_hold" if unseen else "reasons.defenders_hold_none"
                yield message(key, trumps=counted("trumps", unseen))
            elif trumps[declarer]:
                yield message("reasons.declarer_holds", trumps=counted("trumps", trumps[declarer]))
        elif kind in ABOUT_RUFFING_IT + ABOUT_RUFFING_THE_OTHER and suit:
            to_play = range(1, SEATS - len(view.on_table))
            ruffers = [
                at
                for at in self.holdings
                if at.suit == suit and at.seat in to_play and at.void.mean >= LIKELY and trumps[at.seat]
                if (view.declares or at.seat == declarer) != (kind == "partner_ruff")
            ]
            if ruffer := max(ruffers, key=lambda at: at.void.mean, default=None):
                key = "reasons.is_void" if ruffer.known_void else "reasons.seems_void"
                is_declarer = ruffer.seat == declarer
                seat = message("reasons.the_declarer") if is_declarer else seat_in_prose(ruffer.seat)
                held = counted("trumps", trumps[ruffer.seat])
                yield message(key, seat=seat, suit=suit_name(suit), trumps=held)


def _contrast(kind: str, about: Cards, better: MeasuredPlay, other: MeasuredPlay) -> Message:
    suit = suit_of(next(iter(about), "BJ"), better.view.trump)
    return message(
        f"reasons.{kind}",
        play=str(better.cards),
        other=str(other.cards),
        about=str(about),
        suit=suit_name(suit) if suit else message("playing.trumps"),
    )


def _in_the_trick(choice: PlayChoice, declares: bool) -> Iterator[Message]:
    stands, wins = choice.stands.mean, choice.wins_trick.mean
    if not stands:
        yield message("playing.throw_is_doomed")
    elif stands < 1:
        yield message("playing.throw_fails", chance=1 - stands)
    if wins in (0, 1):
        yield message("playing.surely_wins" if wins else "playing.loses_trick")
    else:
        yield message("playing.wins_trick" if declares else "playing.side_wins", chance=wins)
    for key, points in ("playing.points_won", choice.points_won), ("playing.points_lost", choice.points_lost):
        if points.mean >= LEAST_POINTS_MENTIONED:
            yield message(key, points=points.mean)
