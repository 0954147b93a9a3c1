"""A recorded deal, trick by trick, with its scoring."""

from baopen.cards import SEATS, Cards
from baopen.game.auction import Auction, call_name
from baopen.game.deal import Deal
from baopen.game.play import PlayedTrick
from baopen.game.record import DealRecord
from baopen.game.record_files import Replay
from baopen.game.scoring import Settlement, settle
from baopen.rules import ScoreCase
from baopen_cli.language import say
from baopen_cli.screen import TableRow, out
from baopen_cli.views.cards import show_cards, suit_name
from baopen_reports.wording.phrases import option_settings

SPECIAL_SCORES = (ScoreCase.SLAM, ScoreCase.HALF_SLAM, ScoreCase.NO_POINTS)


def trick_rows(replay: Replay) -> list[dict[str, object]]:
    return [
        {"trick": number, "leader": trick.leader, "attempted": str(trick.attempted)}
        | {f"seat_{seat}": str(cards) for seat, cards in enumerate(_by_seat(trick))}
        | {"winner": trick.winner, "points": trick.points}
        for number, trick in enumerate(replay.deal.tricks if replay.deal else (), 1)
    ]


def outcome_fields(replay: Replay) -> dict[str, object]:
    if replay.deal is None:
        return dict.fromkeys(("outcome", "case", "points", "score"))
    settled = _settlement(replay.deal, replay.record)
    case = settled.case.name.lower()
    return {
        "outcome": replay.deal.outcome._asdict(),
        "case": case,
        "points": settled.points,
        "score": settled.score,
    }


def show_replay(replay: Replay, number: int, checked: int) -> None:
    screen, record = out(), replay.record
    if replay.deal is None:
        screen.paragraph(say("replay.passed_out", number=number), bold=True)
    else:
        facts = {"seat": record.declarer, "bid": record.bid, "score": record.score}
        screen.paragraph(
            say("replay.headline", number=number, suit=suit_name(str(record.trump)), **facts), bold=True
        )
    screen.line()
    screen.fields(_setting(record))
    if replay.deal:
        _show_tricks(replay.deal, record)
        screen.heading(say("replay.scoring"))
        screen.fields(_scoring(replay.deal, record), indent=2)
    screen.line()
    changes = ", ".join(option_settings(record.rules.changes()))
    rules = say("answers.run_rules", rules=changes) if changes else say("answers.run_usual_rules")
    screen.paragraph(say("replay.checked", count=checked, rules=rules), dim=True)


def _setting(record: DealRecord) -> list[tuple[str, str]]:
    auction = Auction(record.auction, record.first_bidder)
    calls = zip(auction.callers, auction.calls, strict=True)
    made = (say("replay.call", seat=seat, call=call_name(call)) for seat, call in calls)
    piles = [(_seat(seat), hand) for seat, hand in enumerate(record.hands)]
    piles += [(say("answers.kitty"), record.kitty), (say("answers.bury"), record.bury or Cards())]
    shown = [(label, show_cards(cards, record.trump)) for label, cards in piles if cards]
    return [*shown, (say("replay.auction"), say("answers.clause").join(made))]


def _show_tricks(deal: Deal, record: DealRecord) -> None:
    rows = []
    for number, trick in enumerate(deal.tricks, 1):
        plays = [show_cards(cards, record.trump, gap=" ") for cards in _by_seat(trick)]
        failed = len(trick.attempted) > len(trick.plays[0])
        note = say("replay.failed_throw", cards=show_cards(trick.attempted, gap=" ")) if failed else ""
        cells = [str(number), str(trick.leader), *plays, str(trick.winner), str(trick.points or "")]
        rows.append(TableRow(cells, best=trick.winner == record.declarer, note=note))
    screen = out()
    screen.heading(say("replay.tricks"))
    seats = [_seat(seat) for seat in range(SEATS)]
    screen.table(["#", say("replay.led"), *seats, say("replay.won"), say("replay.points")], rows)


def _scoring(deal: Deal, record: DealRecord) -> list[tuple[str, str]]:
    outcome, settled = deal.outcome, _settlement(deal, record)
    kitty = "replay.kitty_saved" if outcome.last_trick else "replay.kitty_lost"
    return [
        (
            say("replay.in_tricks"),
            say("replay.of_which", points=outcome.trick_points, trump=outcome.trick_trump_points),
        ),
        (say("replay.buried"), say(kitty, points=outcome.buried_points, trump=outcome.buried_trump_points)),
        (say("answers.score"), _sum(settled, record)),
        (
            say("replay.accounts"),
            say("replay.settled", declarer=(SEATS - 1) * settled.score, each=-settled.score),
        ),
    ]


def _sum(settled: Settlement, record: DealRecord) -> str:
    """The score as a sum, such as `120 points +50 (All trump points) -150 bid = +20`."""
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


def _settlement(deal: Deal, record: DealRecord) -> Settlement:
    return settle(deal.outcome, record.bid or 0, record.rules)


def _by_seat(trick: PlayedTrick) -> list[Cards]:
    return [trick.plays[(seat - trick.leader) % SEATS] for seat in range(SEATS)]


def _seat(seat: int) -> str:
    return say("replay.seat", seat=seat)
