"""The texts of `baopen coach`: its prompts, positions, news and verdicts."""

from collections.abc import Iterator, Sequence

from baopen.advice.playbook.standard import standard_playbook
from baopen.advice.review.result import Decision
from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.coaching.marks import Mark
from baopen.coaching.quiz import Question
from baopen.game.auction import USER, Auction, call_name, seat_in_prose, seat_name
from baopen.game.card_play import Turn, trick_of
from baopen.game.game import Declaration
from baopen.game.progress import DealInProgress
from baopen.game.replay import Replay
from baopen.game.view import View
from baopen.notation import Call
from baopen_reports.wording.cards import NO_BREAK, WIDE_GAP
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.replay import failed_throw
from baopen_reports.wording.review import choice_in_words

Field = tuple[str, str]  # a label and its text


def question(deal: DealInProgress, say: Voice, advised: Call | Cards | None = None) -> str:
    """Asks for the next entry. On the user's turn, it offers the `advised` call or cards."""
    match deal.wanted, advised:
        case "hand", _:
            return f"{say('answers.hand')} {len(deal.hands[USER])}/{HAND_SIZE}"
        case "first_bidder", _:
            return say("coach.who_first")
        case "call", None:
            return say("coach.their_call", seat=seat_name(deal.turn or USER))
        case "call", int() | "pass":
            return say("coach.your_call", call=call_name(advised))
        case "kitty", _:
            return f"{say('answers.kitty')} {len(deal.kitty)}/{KITTY_SIZE}"
        case "declaration", _:
            return say("coach.your_declaration" if deal.declarer == USER else "coach.their_trump")
        case "bury", _:
            return say("coach.your_bury")
    view = deal.view()
    if isinstance(advised, Cards):
        offer = say.cards(advised, view.trump).replace(NO_BREAK, " ")
        return say("coach.your_play", trick=view.trick, play=offer)
    name = say(seat_name(view.turn or USER))
    seat = say("playing.declaring_seat", seat=name) if view.turn == view.declarer else name
    return say("coach.their_play", trick=view.trick, seat=seat)


def auction_ending(auction: Auction, say: Voice) -> str:
    if auction.declarer is None:
        return say("coach.passed_out")
    if auction.declarer == USER:
        return say("coach.you_declare", bid=auction.high)
    return say("coach.you_defend", seat=seat_name(auction.declarer), bid=auction.high)


def contract(view: View, say: Voice) -> str:
    facts = {"bid": view.bid, "suit": say.suit(str(view.trump))}
    if view.declarer == USER:
        return say("coach.your_contract", **facts)
    return say("coach.their_contract", seat=seat_in_prose(view.declarer or USER), **facts)


def table_and_hand(view: View, say: Voice) -> list[Field]:
    """Lists the plays of the current trick, and the user's hand."""
    table = view.on_table
    played = [(say("coach.table"), _plays(table, view, say))] if table else []
    return [*played, (say("answers.hand"), say.cards(view.hand, view.trump, gap=WIDE_GAP))]


def position(view: View, say: Voice) -> list[Field]:
    """The finished tricks, the points taken, the bury, the table and the hand."""
    starts = range(0, len(view.history) - SEATS + 1, SEATS)
    fields = [
        (say("coach.trick", trick=trick_of(start)), _plays(view.history[start : start + SEATS], view, say))
        for start in starts
    ]
    if fields:
        own = sum(trick.points for trick in view.tricks if trick.winner == view.declarer)
        others = sum(trick.points for trick in view.tricks) - own
        fields.append((say("coach.points"), say("coach.taken", own=own, others=others)))
    if view.bury:
        fields.append((say("answers.bury"), say.cards(view.bury, view.trump, gap=WIDE_GAP)))
    return [*fields, *table_and_hand(view, say)]


def news_of_plays(replay: Replay, before: Replay, say: Voice) -> Iterator[str]:
    """Reports on the plays since `before`: failed throws, cards assumed for x's, and tricks won."""
    trump, winners = replay.record.trump, [trick.winner for trick in before.tricks]
    for at, (seat, attempted, stood) in enumerate(replay.history):
        was_told = any(turn.attempted != turn.stood for turn in before.history[at : at + 1])
        if attempted != stood and not was_told:
            yield failed_throw(seat_in_prose(seat), attempted, stood, say, trump)
    newly_assumed = (one for one in replay.assumed if (one.move or 0) >= len(before.history))
    yield from say.assumed(newly_assumed, trump)
    for number, trick in enumerate(replay.tricks, 1):
        # If the x's are now assumed to be other cards, an earlier trick may have a new winner.
        if winners[number - 1 : number] != [trick.winner]:
            key = "coach.trick_won" if trick.points else "coach.empty_trick_won"
            yield say(key, trick=number, seat=seat_in_prose(trick.winner), points=trick.points)


def verdict(mark: Mark, say: Voice) -> str:
    key = "coach.right" if mark.best else "coach.as_good" if mark.tied else f"coach.{mark.kind}_costs"
    return say(key, cost=say.amount(mark.cost))


def question_title(question: Question, say: Voice) -> str:
    kind = say(f"practice.asks_{question.puzzle.goal if question.puzzle else question.view.stage}")
    if question.mistake:
        return say("practice.own_mistake", kind=kind)
    difficulty = [] if question.difficulty is None else [say(f"practice.difficulty_{question.difficulty}")]
    about = say.listed([*difficulty, say("answers.run_seed", seed=question.seed)])
    return say("practice.title", kind=kind, about=about)


def setting_of(view: View, say: Voice) -> Iterator[str]:
    """The contract or the kitty, and the calls."""
    if view.stage == "bury":
        yield say("coach.quiz_declare", bid=view.bid, kitty=say.cards(view.kitty, gap=WIDE_GAP))
    if view.stage == "play":
        yield contract(view, say)
    if view.auction and view.auction.calls:
        yield say.auction(view.auction)


def habit_verdict(question: Question, answer: Call | Declaration | Cards, say: Voice) -> Iterator[str]:
    """Says whether an answer follows the question's habit, if any, and what the habit gains here."""
    trump, cards = answer if isinstance(answer, Declaration) else (str(question.view.trump), answer)
    if not ((occasion := question.occasion) and isinstance(cards, Cards)):
        return
    kept, broken = occasion.is_kept_by(cards, trump), occasion.is_broken_by(cards, trump)
    said = say("playbook.kept" if kept else "playbook.went_against" if broken else "playbook.third_way")
    prices = (price for price in standard_playbook().habits if price.habit == occasion.habit.name)
    gains = (
        say("playbook.usual_gain", gain=say.signed(price.gain_at(occasion.measured))) for price in prices
    )
    yield say.sentences(said, *gains)


def at_the_table(error: Decision, say: Voice) -> str:
    """Reminds the user of the choice made in the real deal."""
    return say("playbook.at_the_table", choice=choice_in_words(error.chosen, error.chosen_trump, None, say))


def _plays(turns: Sequence[Turn], view: View, say: Voice) -> str:
    def play(turn: Turn) -> str:
        sides = dict.fromkeys((turn.attempted, turn.stood))
        cards = " > ".join(say.cards(side, view.trump) for side in sides)
        # A line must not break between a seat and its cards.
        return f"{say(seat_name(turn.seat))} {cards}".replace(" ", NO_BREAK)

    return say.listed(map(play, turns), "answers.clause")
