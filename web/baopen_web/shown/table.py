"""A deal from the user's chair. Every card comes from that seat's `View`, so no hidden one can be sent."""

from collections.abc import Iterable

from baopen.advice.play.reasons import count_cards
from baopen.cards import HAND_SIZE, SEATS, SMALL_RANKS, SUITS, Cards
from baopen.coaching.against_bots import DealNumber, is_from_its_seed, only_play
from baopen.game.auction import USER, Auction, seat_in_prose
from baopen.game.card_play import CardPlay, played_by, trick_of
from baopen.game.game import Deal
from baopen.game.progress import DealInProgress
from baopen.game.refusals import side_suit
from baopen.game.view import View
from baopen.notation import Play
from baopen.store.deals import Ending, PlayedDeal
from baopen_reports.wording.phrases import (
    TextRow,
    TextTable,
    Voice,
    exact_score,
    option_settings,
    rules_in_brief,
)
from baopen_reports.wording.play import seat_label, suit_label
from baopen_reports.wording.replay import failed_throw, scoring_lines
from baopen_web.replies import Json
from baopen_web.shown.summary import (
    contract_in_words,
    seat_names,
    shown_auction,
    shown_cards,
    shown_pile,
    shown_table,
)


def shown_position(view: View, say: Voice) -> Json:
    """`places` is the hand with its play to this trick, so that no card moves until the trick is over."""
    burying = view.stage == "bury" and view.turn == USER
    return {
        "stage": view.stage,
        "turn": view.turn,
        "declarer": view.declarer,
        "seats": [seat_label(seat, seat == view.declarer, say) for seat in range(SEATS)],
        "names": seat_names((), say),
        "cardsLeft": [HAND_SIZE - len(played_by(seat, view.history)) for seat in range(SEATS)],
        "rules": rules_in_brief(view.rules, say, in_words=True),
        "trump": view.trump,
        "bid": view.bid,
        "points": _points_taken(view, say),
        "auction": shown_auction(view.auction or Auction(), say),
        "hand": shown_cards(view.hand, view.trump, say),
        "places": shown_cards(view.hand + played_by(USER, view.on_table), view.trump, say),
        "handByTrump": {suit: shown_cards(view.hand, suit, say) for suit in SUITS if burying},
        "kitty": shown_cards(view.kitty, None, say) if burying else None,
        "trick": _last_trick(view, say) if view.history else None,
        "log": [{"seat": seat, "cards": list(stood)} for seat, _, stood in view.history],
        "bury": shown_pile(say("answers.bury"), view.bury, view.trump, say) if view.bury else None,
        "counter": shown_table(_counter(view, say), view.trump, say) if view.trump else None,
    }


def shown_open(deal: Deal, say: Voice) -> Json:
    """A position of a puzzle or of a finished deal, whose cards are no secret."""
    position = shown_position(deal.view(USER), say)
    buried = {"label": say("answers.bury"), "value": str(deal.buried.points)}
    return position | {
        "open": [shown_cards(hand, deal.trump, say) for hand in deal.hands],
        "places": position["hand"],
        "points": [position["points"][0], buried],
        "bury": shown_pile(say("answers.bury"), deal.buried, deal.trump, say),
        "counter": None,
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


def _last_trick(view: View, say: Voice) -> Json:
    """It may be under way."""
    start = (len(view.history) - 1) // SEATS * SEATS
    turns, trump = view.history[start:], str(view.trump)
    leader, attempted, lead = turns[0]
    trick, marks = CardPlay(leader, trump, view.rules), [say("replay.led")]
    for seat, _, stood in turns:
        trick.add_seen(Play(stood, stood))
        if seat != leader:
            ruffs = side_suit(lead, trump) and trick.winner_so_far() == seat and stood.in_suit(None, trump)
            marks.append(say("web.overruff" if any(marks[1:]) else "web.ruff") if ruffs else "")
    winning, points = trick.winner_so_far(), sum(turn.stood.points for turn in turns)
    is_over = len(turns) == SEATS
    failure = failed_throw(seat_in_prose(leader), attempted, lead, say, trump)
    outcome = say("web.trick_won", seat=seat_label(winning, False, say), points=points) if is_over else ""
    return {
        "number": trick_of(start),
        "plays": [
            {"seat": seat, "cards": shown_cards(stood, trump, say), "mark": mark}
            for (seat, _, stood), mark in zip(turns, marks, strict=True)
        ],
        "winning": winning,
        "winner": winning if is_over else None,
        "failure": failure,
        "outcome": outcome,
        "note": say.sentences(failure, outcome),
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


def shown_ending(
    progress: DealInProgress, ending: Ending, names: list[str], say: Voice, *remarks: str
) -> Json:
    """A deal that was closed with only its result has no arithmetic, and no cards to show."""
    replay, trump = progress.replay if progress.wanted is None else None, ending.trump
    deal, assumed = (replay.deal, replay.assumed) if replay else (None, ())

    def shown(label: str, cards: Cards, guessed: Iterable[str] = ()) -> Json:
        pile = shown_pile(label, cards, trump, say)
        pile["cards"]["guessed"] = list(guessed)
        return pile

    piles = [shown(say("answers.kitty"), progress.kitty)] if progress.kitty and deal else []
    if deal:
        # A defender knows the bury only as what nobody played, so an x leaves its suit's small cards open.
        suits = {card[0] for one in assumed for card in one.cards if ending.declarer != USER}
        guessed = (card for card in deal.bury if card[0] in suits and card[1] in SMALL_RANKS)
        piles.append(shown(say("answers.bury"), deal.bury, guessed))
    is_over = progress.wanted is None
    hands = [shown(names[seat], hand) for seat, hand in enumerate(progress.hands) if hand and is_over]
    return {
        "headline": say("web.your_result", account=exact_score(ending.account)),
        "account": ending.account,
        "remarks": [contract_in_words(ending, say, names), *remarks],
        "lastTrick": deal and say("web.bury_saved" if deal.outcome.last_trick else "web.bury_taken"),
        "piles": piles,
        "hands": hands,
        "scoring": scoring_lines(deal, progress.record(), say) if deal else (),
    }


def shown_played(deal: PlayedDeal, say: Voice) -> Json:
    progress, accounts = deal.progress, deal.accounts
    forced = only_play(progress.view())
    return shown_position(progress.view(), say) | {
        "id": deal.id,
        "revision": deal.revision,
        "title": say("web.a_replay") if deal.is_aside else say("web.deal_number", number=deal.number),
        "bots": say("web.bots", level=say.player(deal.strength)),
        "accounts": [exact_score(account) if any(accounts) else "" for account in accounts],
        "counts": not deal.aids,
        "isReplay": deal.is_aside and not deal.touched,
        "forced": forced and str(forced),
        "canUndo": progress.auction and USER in progress.auction.callers,
        "ending": deal.ending and _ending(deal, deal.ending, say),
    }


def _ending(deal: PlayedDeal, ending: Ending, say: Voice) -> Json:
    bot = ending.bot_account
    versus = say("web.not_counted") if bot is None else say("web.bot_result", account=exact_score(bot))
    number = DealNumber(deal.seed, deal.first_bidder, deal.strength, deal.progress.rules)
    return shown_ending(deal.progress, ending, seat_names((), say), say, versus) | {
        "decisions": [
            {"value": str(moves), "label": say(f"review.at_{view.stage}", trick=view.trick)}
            for moves, view in deal.progress.turns_of(USER)
        ],
        "number": str(number) if is_from_its_seed(deal) else None,
        "share": {
            "seed": str(deal.seed),
            "first": str(deal.first_bidder),
            "strength": deal.strength,
            "rules": " ".join(option_settings(deal.rules)),
        },
    }
