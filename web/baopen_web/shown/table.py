"""A deal from the user's chair. Every card comes from that seat's `View`, so no hidden one can be sent."""

from collections.abc import Iterator

from baopen.advice.play.counter import count_cards
from baopen.cards import SEATS, SUITS
from baopen.game.auction import USER, Auction
from baopen.game.seen_plays import seat_in_prose
from baopen.game.view import View
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.play import seat_label, suit_label
from baopen_reports.wording.replay import failed_throw
from baopen_reports.wording.summary import TextRow, TextTable
from baopen_web.deals.moving import forced_cards
from baopen_web.replies import Json
from baopen_web.shown.summary import shown_auction, shown_cards, shown_pile, shown_table


def shown_position(view: View, say: Voice) -> Json:
    burying = view.stage == "bury" and view.turn == USER
    forced = forced_cards(view)
    tricks = list(_last_tricks(view, say))
    return {
        "stage": view.stage,
        "turn": view.turn,
        "seats": [seat_label(seat, seat == view.declarer, say) for seat in range(SEATS)],
        "trump": view.trump,
        "bid": view.bid,
        "points": _points_taken(view, say),
        "auction": shown_auction(view.auction or Auction(), say),
        "hand": shown_cards(view.hand, view.trump, say),
        "handByTrump": {suit: shown_cards(view.hand, suit, say) for suit in SUITS if burying},
        "kitty": shown_cards(view.kitty, None, say) if burying else None,
        "forced": forced and str(forced),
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


def _last_tricks(view: View, say: Voice) -> Iterator[Json]:
    """The last two, of which the second may be under way."""
    finished = view.tricks
    for start in range(0, len(view.history), SEATS)[-2:]:
        turns = view.history[start : start + SEATS]
        trick = finished[start // SEATS] if len(turns) == SEATS else None
        leader, attempted, stood = turns[0]
        notes = [failed_throw(seat_in_prose(leader).render(say.lang), attempted, stood, say, view.trump)]
        if trick:
            winner = seat_label(trick.winner, False, say)
            notes.append(say("web.trick_won", seat=winner, points=trick.points))
        yield {
            "plays": [
                {"seat": seat, "cards": shown_cards(stood, view.trump, say)} for seat, _, stood in turns
            ],
            "winner": trick.winner if trick else None,
            "note": say.sentences(*notes),
        }


def _counter(view: View, say: Voice) -> TextTable:
    """Counts only what is certain, as guesses belong to a hint."""
    rows = [
        TextRow((suit_label(suit.suit, say), str(suit.cards), str(suit.points), suit.top))
        for suit in count_cards(view).suits
    ]
    title = say("playing.unseen" if view.declarer == USER else "playing.unseen_or_buried")
    columns = say.each("playing.suit", "web.cards", "playing.all_points", "web.highest")
    return TextTable(title, columns, tuple(rows))
