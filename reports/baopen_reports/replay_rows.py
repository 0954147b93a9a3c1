"""A recorded deal as data for JSON and CSV, the same in every language."""

from collections.abc import Iterator
from typing import NamedTuple

from baopen.cards import SEATS, Cards
from baopen.game.deal import Deal, Settlement, settle
from baopen.game.replay import Replay


class ShownTrick(NamedTuple):
    """A trick, with its `plays` by seat. One that is still under way has no `winner` or `points`."""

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
    settled = settlement_of(replay.deal)
    return {
        "outcome": replay.deal.outcome._asdict(),
        "case": settled.case.name.lower(),
        "points": settled.points,
        "score": settled.score,
    }


def settlement_of(deal: Deal) -> Settlement:
    return settle(deal.outcome, deal.bid, deal.rules)
