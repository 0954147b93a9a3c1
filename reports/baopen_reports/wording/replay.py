"""A recorded deal as rows of data, in words, and in the form that players type."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from baopen.cards import SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, call_name, seat_name
from baopen.game.game import Deal, Settlement
from baopen.game.record import DealRecord
from baopen.game.refusals import why_throw_failed
from baopen.game.replay import Replay
from baopen.messages import Message
from baopen.notation import Play
from baopen.notation.deal_notes import key_name
from baopen.notation.marks import FIXED_NAMES
from baopen.quoting import printable
from baopen.rules import ScoreCase, account_of
from baopen_reports.wording.cards import NO_BREAK
from baopen_reports.wording.phrases import TextTable, Voice, option_settings

SPECIAL_SCORES = (ScoreCase.SLAM, ScoreCase.HALF_SLAM, ScoreCase.NO_POINTS)


class ShownTrick(NamedTuple):
    """A trick, with its `plays` by seat. An unfinished trick has no `winner` or `points`."""

    leader: int
    attempted: Cards
    plays: dict[int, Cards]
    winner: int | None = None
    points: int | None = None


def shown_tricks(replay: Replay) -> Iterator[ShownTrick]:
    history, finished = replay.history, replay.tricks
    for number, start in enumerate(range(0, len(history), SEATS)):
        lead, plays = history[start], {turn.seat: turn.stood for turn in history[start : start + SEATS]}
        result = (finished[number].winner, finished[number].points) if len(plays) == SEATS else ()
        yield ShownTrick(lead.seat, lead.attempted, plays, *result)


def trick_rows(replay: Replay) -> list[dict[str, object]]:
    return [
        {"trick": number, "leader": trick.leader, "attempted": str(trick.attempted)}
        | {f"seat_{seat}": str(trick.plays[seat]) if seat in trick.plays else None for seat in range(SEATS)}
        | {"winner": trick.winner, "points": trick.points}
        for number, trick in enumerate(shown_tricks(replay), 1)
    ]


def outcome_fields(replay: Replay) -> dict[str, object]:
    if replay.deal is None:
        return dict.fromkeys(("outcome", "case", "points")) | {"score": replay.record.score}
    settled = replay.deal.settlement
    return {
        "outcome": replay.deal.outcome._asdict(),
        "case": settled.case.name.lower(),
        "points": settled.points,
        "score": settled.score,
    }


def remarks(replay: Replay, say: Voice) -> Iterator[str]:
    record = replay.record
    yield from map(say, replay.remarks)
    yield from say.assumed(replay.assumed, record.trump, partial(_seat_in_prose, record, say))


def _score_as_sum(settled: Settlement, record: DealRecord, say: Voice) -> str:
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


def headline(replay: Replay, number: int, say: Voice) -> str:
    """Sums up a deal in one sentence. `number` is its place in its file."""
    record = replay.record
    if record.declarer is None:
        return say("replay.passed_out", number=number)
    declarer = say.seat(record.declarer, record.declarer)
    facts = {"seat": declarer, "bid": record.bid, "suit": say.suit(str(record.trump))}
    if record.score is not None or replay.turn is None:
        return say("replay.headline", number=number, score=record.score, **facts)
    key = "replay.my_turn" if replay.turn == USER else "replay.turn"
    turn = say(key, seat=say.seat(replay.turn, record.declarer))
    return say("replay.unfinished", number=number, trick=len(replay.tricks) + 1, turn=turn, **facts)


def _seats(record: DealRecord, say: Voice) -> dict[int, str]:
    """Names the seats in the order shown: by number in English, and from the declarer on in Chinese."""
    first = 0 if say.is_english else record.declarer or 0
    order = ((first + turn) % SEATS for turn in range(SEATS))
    return {seat: say.seat(seat, record.declarer) for seat in order}


def _seat_in_prose(record: DealRecord, say: Voice, seat: int) -> str:
    return say("replay.seat_in_prose", seat=say.seat(seat, record.declarer))


def piles(record: DealRecord, say: Voice) -> tuple[tuple[str, Cards], ...]:
    labelled = [
        (say("replay.seat" if seat else "replay.my_seat", seat=name), record.hands[seat])
        for seat, name in _seats(record, say).items()
    ]
    labelled += [(say("answers.kitty"), record.kitty), (say("answers.bury"), record.bury)]
    return tuple((label, cards) for label, cards in labelled if cards)


def all_calls(auction: Auction, say: Voice) -> str:
    calls = zip(auction.callers, auction.calls, strict=True)
    made = (
        say("replay.call", seat=say.seat(seat, auction.declarer), call=call_name(call))
        for seat, call in calls
    )
    return say.listed(made, "answers.clause")


def tricks_table(replay: Replay, say: Voice) -> TextTable:
    seats = _seats(replay.record, say)
    players = [say("replay.seat", seat=name) for name in seats.values()]
    columns = ("#", say("replay.led"), *players, *say.each("replay.won", "replay.points"))
    table = TextTable(say("replay.tricks"), columns)
    for number, trick in enumerate(shown_tricks(replay), 1):
        plays = [trick.plays.get(seat, Cards()) for seat in seats]
        winner = "" if trick.winner is None else seats[trick.winner]
        before, after = (str(number), seats[trick.leader]), (winner, str(trick.points or ""))
        leader = _seat_in_prose(replay.record, say, trick.leader)
        note = failed_throw(leader, trick.attempted, trick.plays[trick.leader], say)
        table.add(*before, *plays, *after, best=trick.winner == replay.record.declarer, note=note)
    return table


def failed_throw(
    who: Message | str, attempted: Cards, stood: Cards, say: Voice, trump: str | None = None
) -> str:
    """Explains why a throw failed. For any other lead it returns an empty string."""
    spell = partial(say.cards, trump=trump)
    return "" if attempted == stood else say(why_throw_failed(who, attempted, stood, spell))


def scoring_lines(deal: Deal, record: DealRecord, say: Voice) -> tuple[tuple[str, str], ...]:
    outcome, settled = deal.outcome, deal.settlement
    kitty = "replay.kitty_saved" if outcome.last_trick else "replay.kitty_lost"
    declarer, defender = (account_of(settled.score, declares) for declares in (True, False))
    taken = say("replay.of_which", points=outcome.trick_points, trump=outcome.trick_trump_points)
    return (
        (say("replay.in_tricks"), taken),
        (say("replay.buried"), say(kitty, points=outcome.buried_points, trump=outcome.buried_trump_points)),
        (say("answers.score"), _score_as_sum(settled, record, say)),
        (say("replay.accounts"), say("replay.settled", declarer=declarer, each=defender)),
    )


def typed_deal_lines(replay: Replay, say: Voice) -> list[str]:
    """Writes a deal as a player would type it.

    Of the four hands, only the user's is written. A note with x's is written as it was typed.
    """
    noted, spell = replay.record.noted, partial(say.cards, trump=replay.record.trump)
    record = noted or replay.record
    if record.declarer is None:
        raise InputError("typed_deal.passed_out")
    hand = noted.hands[USER] if noted else replay.view(USER, 0).hand
    facts = {
        "declarer": seat_name(record.declarer),
        "bid": record.bid,
        "trump": say.suit(str(record.trump)),
        "auction": replay.auction and say.calls(replay.auction),
        "hand": hand and spell(hand),
        "kitty": record.kitty and spell(record.kitty),
        "bury": record.bury and spell(record.bury),
        "score": noted and noted.score is not None and str(noted.score),
        # Even the standard rules are named, or the reader's own would apply.
        "rules": ", ".join(option_settings(record.rules.changes())) or say("typed_deal.standard_rules"),
    }

    def typed(play: Play) -> str:
        cards = " > ".join(map(spell, dict.fromkeys((play.attempted, play.stood))))
        name = say(f"history.name_{play.name}") if play.name in FIXED_NAMES else printable(play.name)
        return say("typed_deal.entry", name=name, value=cards) if name else cards

    lines = [say("typed_deal.entry", name=key_name(key), value=fact) for key, fact in facts.items() if fact]
    lines.append("")
    plays = noted.plays if noted else [Play(*turn[1:]) for turn in replay.history]
    for number, start in enumerate(range(0, len(plays), SEATS), 1):
        lines.append(f"{number}. {say.listed(map(typed, plays[start : start + SEATS]), 'answers.clause')}")
    return [line.replace(NO_BREAK, " ") for line in lines]
