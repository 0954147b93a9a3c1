"""A deal from the user's chair. Every card comes from that seat's `View`, so no hidden one can be sent."""

from collections.abc import Iterator

from baopen.advice.play.counter import count_cards
from baopen.cards import HAND_SIZE, SEATS, SUITS
from baopen.game.auction import USER, Auction
from baopen.game.refusals import side_suit
from baopen.game.seen_plays import SeenPlays, seat_in_prose, trick_of
from baopen.game.shown_cards import played_by
from baopen.game.view import View
from baopen.notation import Play
from baopen_reports.wording.phrases import Voice, rules_in_brief
from baopen_reports.wording.play import seat_label, suit_label
from baopen_reports.wording.replay import failed_throw
from baopen_reports.wording.summary import TextRow, TextTable
from baopen_web.replies import Json
from baopen_web.shown.summary import shown_auction, shown_cards, shown_pile, shown_table


def shown_position(view: View, say: Voice) -> Json:
    """`places` is the hand with the cards that it has played, so that the others can keep their places."""
    burying = view.stage == "bury" and view.turn == USER
    tricks = [_trick(view, start, say) for start in range(0, len(view.history), SEATS)[-2:]]
    return {
        "stage": view.stage,
        "turn": view.turn,
        "declarer": view.declarer,
        "seats": [seat_label(seat, seat == view.declarer, say) for seat in range(SEATS)],
        "cardsLeft": [HAND_SIZE - len(played_by(seat, view.history)) for seat in range(SEATS)],
        "rules": rules_in_brief(view.rules, say, in_words=True),
        "trump": view.trump,
        "bid": view.bid,
        "points": _points_taken(view, say),
        "auction": shown_auction(view.auction or Auction(), say),
        "hand": shown_cards(view.hand, view.trump, say),
        "places": shown_cards(view.hand + played_by(USER, view.history), view.trump, say),
        "handByTrump": {suit: shown_cards(view.hand, suit, say) for suit in SUITS if burying},
        "kitty": shown_cards(view.kitty, None, say) if burying else None,
        "trick": tricks[-1] if tricks else None,
        "lastTrick": next((trick for trick in reversed(tricks) if trick["winner"] is not None), None),
        "bury": shown_pile(say("answers.bury"), view.bury, view.trump, say) if view.bury else None,
        "counter": shown_table(_counter(view, say), view.trump, say) if view.trump else None,
    }


def _points_taken(view: View, say: Voice) -> list[Json]:
    if not view.trump:
        return []
    count = count_cards(view)
    sides = (
        (say("web.fact_declarer"), count.declarer_points, count.declarer_trump_points),
        (say("web.fact_defenders"), count.defender_points, count.defender_trump_points),
    )
    return [
        {"label": label, "value": str(points), "note": say("web.fact_trump_points", points=trump_points)}
        for label, points, trump_points in sides
    ]


def _trick(view: View, start: int, say: Voice) -> Json:
    """The trick that begins with the play at `start`. It may be under way."""
    turns, trump = view.history[start : start + SEATS], str(view.trump)
    leader, attempted, lead = turns[0]
    seen = SeenPlays((Play(stood, stood) for _, _, stood in turns), leader, trump, view.rules)
    winning, points = seen.winner_after(len(turns) - 1), sum(turn.stood.points for turn in turns)
    is_over = len(turns) == SEATS
    failure = failed_throw(seat_in_prose(leader).render(say.lang), attempted, lead, say, trump)
    outcome = say("web.trick_won", seat=seat_label(winning, False, say), points=points) if is_over else ""
    return {
        "number": trick_of(start),
        "plays": [
            {"seat": seat, "cards": shown_cards(stood, trump, say), "mark": mark}
            for (seat, _, stood), mark in zip(turns, _marks(seen, say), strict=True)
        ],
        "winning": winning,
        "winner": winning if is_over else None,
        "failure": failure,
        "outcome": outcome,
        "note": say.sentences(failure, outcome),
    }


def _marks(trick: SeenPlays, say: Voice) -> Iterator[str]:
    """A word for the lead, and for each play that took the trick from a side suit with trumps."""
    yield say("replay.led")
    side_suit_led, ruffed = side_suit(trick.lead_before(0), trick.trump), False
    for index, (seat, _, stood) in enumerate(trick.history[1:], 1):
        ruffs = bool(side_suit_led and trick.winner_after(index) == seat and stood.in_suit(None, trick.trump))
        yield say("web.overruff" if ruffed else "web.ruff") if ruffs else ""
        ruffed |= ruffs


def _counter(view: View, say: Voice) -> TextTable:
    """Counts only what is certain, as guesses belong to a hint."""
    rows = [
        TextRow((suit_label(suit.suit, say), str(suit.cards), str(suit.points), suit.top))
        for suit in count_cards(view).suits
    ]
    title = say("playing.unseen" if view.declarer == USER else "playing.unseen_or_buried")
    columns = say.each("playing.suit", "web.cards", "playing.all_points", "web.highest")
    return TextTable(title, columns, tuple(rows))
