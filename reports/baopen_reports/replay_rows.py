"""A recorded deal as data for JSON and CSV, the same in every language."""

from baopen.cards import SEATS, Cards
from baopen.game.deal import Deal
from baopen.game.play import PlayedTrick
from baopen.game.record import DealRecord
from baopen.game.replay import Replay
from baopen.game.scoring import Settlement, settle


def trick_rows(replay: Replay) -> list[dict[str, object]]:
    return [
        {"trick": number, "leader": trick.leader, "attempted": str(trick.attempted)}
        | {f"seat_{seat}": str(play_of(seat, trick)) for seat in range(SEATS)}
        | {"winner": trick.winner, "points": trick.points}
        for number, trick in enumerate(replay.deal.tricks if replay.deal else (), 1)
    ]


def outcome_fields(replay: Replay) -> dict[str, object]:
    if replay.deal is None:
        return dict.fromkeys(("outcome", "case", "points", "score"))
    settled = settlement_of(replay.deal, replay.record)
    return {
        "outcome": replay.deal.outcome._asdict(),
        "case": settled.case.name.lower(),
        "points": settled.points,
        "score": settled.score,
    }


def settlement_of(deal: Deal, record: DealRecord) -> Settlement:
    return settle(deal.outcome, record.bid or 0, record.rules)


def play_of(seat: int, trick: PlayedTrick) -> Cards:
    return trick.plays[(seat - trick.leader) % SEATS]
