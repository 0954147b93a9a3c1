"""A recorded deal in words: who held what, the auction, each trick, and how the score adds up."""

from dataclasses import dataclass
from functools import partial

from baopen.cards import SEATS, Cards
from baopen.game.auction import USER, Auction, call_name
from baopen.game.deal import Deal, Settlement
from baopen.game.record import Record
from baopen.game.refusals import why_throw_failed
from baopen.game.replay import Replay
from baopen.rules import ScoreCase
from baopen.settlement import account_of
from baopen_reports.replay_rows import settlement_of, shown_tricks
from baopen_reports.wording.cards import assumed_lines, spell_cards
from baopen_reports.wording.phrases import Voice, rules_in_brief
from baopen_reports.wording.summary import TextRow, TextTable

SPECIAL_SCORES = (ScoreCase.SLAM, ScoreCase.HALF_SLAM, ScoreCase.NO_POINTS)


@dataclass(frozen=True, kw_only=True)
class ReplaySummary:
    """A deal in words, in the order shown. What the deal lacks is None or empty."""

    headline: str
    remarks: tuple[str, ...]
    piles: tuple[tuple[str, Cards], ...]
    auction: tuple[str, str] | None
    tricks: TextTable | None
    scoring_title: str
    scoring: tuple[tuple[str, str], ...]


def summarize_replay(replay: Replay, number: int, say: Voice) -> ReplaySummary:
    """Puts a deal into words; `number` is its place in its file."""
    record, deal, auction = replay.record, replay.deal, replay.auction
    return ReplaySummary(
        headline=_headline(replay, number, say),
        remarks=(
            *(remark.render(say.lang) for remark in replay.remarks),
            *assumed_lines(replay.assumed, record.trump, say, partial(_seat_in_prose, record, say)),
        ),
        piles=_piles(record, say),
        auction=(say("replay.auction"), _calls(auction, say)) if auction else None,
        tricks=_tricks(replay, say) if replay.history else None,
        scoring_title=say("replay.scoring"),
        scoring=scoring_lines(deal, record, say) if deal else (),
    )


def checked_line(checked: int, faulty: int, record: Record, say: Voice) -> str:
    """Says how many deals of the file were checked, and the rules of the one shown."""
    key = "replay.checked_with_faults" if faulty else "replay.checked"
    return say(key, count=checked, faulty=faulty, rules=rules_in_brief(record.rules, say))


def score_as_sum(settled: Settlement, record: Record, say: Voice) -> str:
    """Writes the score as in `120 (points) +50 (All trump points) -150 (bid) = +20`."""
    special = settled.case in SPECIAL_SCORES
    points = 0 if special else settled.points
    bid = (record.bid or 0) * (not special or record.rules.special_scores_subtract_bid)
    terms = [] if special else [say("replay.term_points", points=points)]
    if settled.case != ScoreCase.ORDINARY:
        name = say(f"answers.{settled.case.name.lower()}")
        terms.append(say("replay.term_case", amount=settled.score - points + bid, name=name))
    if bid:
        terms.append(say("replay.term_bid", bid=bid))
    return f"{' '.join(terms)} = {settled.score:+}"


def _headline(replay: Replay, number: int, say: Voice) -> str:
    record = replay.record
    if record.declarer is None:
        return say("replay.passed_out", number=number)
    facts = {
        "seat": say.seat(record.declarer, record.declarer),
        "bid": record.bid,
        "suit": say.suit(str(record.trump)),
    }
    if record.score is not None or replay.turn is None:
        return say("replay.headline", number=number, score=record.score, **facts)
    turn = say(
        "replay.my_turn" if replay.turn == USER else "replay.turn",
        seat=say.seat(replay.turn, record.declarer),
    )
    return say("replay.unfinished", number=number, trick=len(replay.tricks) + 1, turn=turn, **facts)


def _seats(record: Record, say: Voice) -> dict[int, str]:
    """Names the seats in the order shown: by number in English, and from the declarer on in Chinese."""
    first = 0 if say.is_english else record.declarer or 0
    order = ((first + turn) % SEATS for turn in range(SEATS))
    return {seat: say.seat(seat, record.declarer) for seat in order}


def _seat_in_prose(record: Record, say: Voice, seat: int) -> str:
    return say("replay.seat_in_prose", seat=say.seat(seat, record.declarer))


def _piles(record: Record, say: Voice) -> tuple[tuple[str, Cards], ...]:
    piles = [
        (say("replay.seat" if seat else "replay.my_seat", seat=name), record.hands[seat])
        for seat, name in _seats(record, say).items()
    ]
    piles += [(say("answers.kitty"), record.kitty), (say("answers.bury"), record.bury)]
    return tuple((label, cards) for label, cards in piles if cards)


def _calls(auction: Auction, say: Voice) -> str:
    calls = zip(auction.callers, auction.calls, strict=True)
    made = (
        say("replay.call", seat=say.seat(seat, auction.declarer), call=call_name(call))
        for seat, call in calls
    )
    return say.listed(made, "answers.clause")


def _tricks(replay: Replay, say: Voice) -> TextTable:
    seats, rows = _seats(replay.record, say), []
    for number, trick in enumerate(shown_tricks(replay), 1):
        plays = [trick.plays.get(seat, Cards()) for seat in seats]
        winner = "" if trick.winner is None else seats[trick.winner]
        before, after = (str(number), seats[trick.leader]), (winner, str(trick.points or ""))
        leader = _seat_in_prose(replay.record, say, trick.leader)
        note = failed_throw(leader, trick.attempted, trick.plays[trick.leader], say)
        rows.append(TextRow((*before, *plays, *after), trick.winner == replay.record.declarer, note))
    players = [say("replay.seat", seat=name) for name in seats.values()]
    columns = ("#", say("replay.led"), *players, *say.each("replay.won", "replay.points"))
    return TextTable(say("replay.tricks"), columns, tuple(rows))


def failed_throw(who: str, attempted: Cards, stood: Cards, say: Voice, trump: str | None = None) -> str:
    """Explains a lead that did not stand whole, and says nothing of any other."""
    spell = partial(spell_cards, say=say, trump=trump, gap=" ")
    return "" if attempted == stood else why_throw_failed(who, attempted, stood, spell).render(say.lang)


def scoring_lines(deal: Deal, record: Record, say: Voice) -> tuple[tuple[str, str], ...]:
    outcome, settled = deal.outcome, settlement_of(deal)
    kitty = "replay.kitty_saved" if outcome.last_trick else "replay.kitty_lost"
    declarer, defender = (account_of(settled.score, declares) for declares in (True, False))
    return (
        (
            say("replay.in_tricks"),
            say("replay.of_which", points=outcome.trick_points, trump=outcome.trick_trump_points),
        ),
        (say("replay.buried"), say(kitty, points=outcome.buried_points, trump=outcome.buried_trump_points)),
        (say("answers.score"), score_as_sum(settled, record, say)),
        (say("replay.accounts"), say("replay.settled", declarer=declarer, each=defender)),
    )
