"""What is the score if both sides see all the cards, and play their best?"""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import Any

from baopen.advice.likely import under_rules
from baopen.advice.results import Answer
from baopen.cards import SEATS, Cards
from baopen.compiler.building import compile_ahead
from baopen.compiler.jit import kernels_in
from baopen.endings.solver import SCORE_STEP, Bounds, OutOfBudget, Solver
from baopen.endings.typed import typed_ending
from baopen.errors import InputError, check_type
from baopen.game.card_play import Turn, trick_of
from baopen.game.game import Deal, Game, hand_unknown
from baopen.game.view import wrong_stage
from baopen.messages import message
from baopen.notation import parse_count
from baopen.notation.noted_plays import NotedPlays, read_plays
from baopen.simulation.settings import RunInfo, RunOptions, Settings, runner_for
from baopen.simulation.summaries import flat

SOLVE_NODES = 100_000_000
TURNING_POINT_NODES = 1_500_000


@dataclass(frozen=True)
class SolvedPlay:
    """A play, and the score after it. That is None if only the bounds `low` and `high` were proved."""

    cards: Cards
    score: int | None
    low: int
    high: int


@dataclass(frozen=True, kw_only=True)
class Solution(Answer):
    """The declarer's `score` with all hands open. If the search did not finish, there are only bounds."""

    score: int | None
    exact: bool
    low: int
    high: int
    declarer: int
    turn: int | None  # The seat to play; None once the deal is finished.
    choices: tuple[SolvedPlay, ...]  # The best first, with equivalent plays as one.
    line: tuple[Cards, ...]  # One best sequence of plays to the end.
    deal: Deal = field(repr=False, compare=False)  # The position that was solved.

    def to_rows(self) -> list[dict[str, Any]]:
        return list(map(flat, self.choices or [SolvedPlay(Cards(), self.score, self.low, self.high)]))


def solve(
    position: Game | Deal | Sequence[str | Cards],
    top: int | None = None,
    *,
    plays: NotedPlays = (),
    seconds: float | None = None,
    **keywords: Any,
) -> Solution:
    """Solves a game or deal as it stands, or four hands with the keywords of `typed_ending`.

    `plays` are made first. `top` limits the choices. Any other keywords are the usual `RunOptions`, of which
    `deals` is the most positions to search. The search also stops after `seconds`, or when it is cancelled.
    """
    options: Any = {name: keywords.pop(name) for name in RunOptions.__annotations__ if name in keywords}
    deal = _with_plays(_deal_of(position, options, keywords), plays)
    top = None if top is None else parse_count(top, lowest=1)
    settings = Settings.of(options | {"rules": deal.rules}, SOLVE_NODES * (1 if seconds is None else 10_000))
    with runner_for(settings, options) as runner:
        compile_ahead(kernels_in("baopen.endings"), runner.threads)
        deadline = time.monotonic() + (inf if seconds is None else seconds)

        def goes_on(nodes: int) -> bool:
            runner.expect(settings.deals, nodes)
            return not runner.cancelled and time.monotonic() < deadline

        solver = Solver(deal, settings.deals, goes_on)
        bounds = solver.bounds(deal)
        line: tuple[Turn, ...] = ()
        with suppress(OutOfBudget):
            line = () if bounds.score is None else solver.line(deal, bounds.score)
        choices = list(_choices(solver, deal, bounds._replace(play=line[0].stood) if line else bounds, top))
    side = 1 if deal.turn == deal.declarer else -1
    choices.sort(key=lambda choice: sorted((side * choice.low, side * choice.high)), reverse=True)
    warnings = []
    if "trump" in keywords and keywords.get("trump_points") is None and deal.points_taken[0]:
        warnings.append(message("endings.assumed_trump_points", points=deal.before(0).points_taken[1]))
    return Solution(
        score=bounds.score,
        exact=bounds.score is not None,
        low=bounds.low,
        high=bounds.high,
        declarer=deal.declarer,
        turn=None if deal.finished else deal.turn,
        choices=tuple(choices[:top]),
        line=tuple(turn.stood for turn in line),
        deal=deal,
        run=RunInfo.of(settings, runner, solver.nodes, warnings),
    )


def _deal_of(
    position: Game | Deal | Sequence[str | Cards], options: RunOptions, typed: dict[str, Any]
) -> Deal:
    check_type("position", position, Game, Deal, list, tuple)
    if not isinstance(position, Game | Deal):
        return typed_ending(position, rules=options.get("rules"), **typed)
    for unknown in typed:
        raise TypeError(f"unexpected keyword argument {unknown!r}")
    if isinstance(position, Game):
        if position.deal is None:
            raise wrong_stage(position.stage)
        position = position.deal
    for seat in sorted(set(range(SEATS)) - position.given):
        raise hand_unknown(seat)
    under_rules(position.rules, options)
    return position.copy()


def _with_plays(deal: Deal, plays: NotedPlays) -> Deal:
    """The deal after the first reading of the plays that is legal."""
    errors: list[InputError] = []
    for reading in read_plays(plays, deal.trump):
        try:
            deal.push(*reading)
            return deal
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _choices(solver: Solver, deal: Deal, best: Bounds, top: int | None) -> Iterator[SolvedPlay]:
    """Each play with its score, until `top` of them are known to be as good as the best."""
    within = Bounds(high=best.high) if deal.turn == deal.declarer else Bounds(low=best.low)
    as_good = 0
    for cards in sorted(solver.plays(deal), key=lambda cards: cards != best.play):
        is_best = cards == best.play
        bounds = solver.bounds(deal.after(cards), best if is_best else within)
        yield SolvedPlay(cards, bounds.score, bounds.low, bounds.high)
        as_good += bounds.score is not None and bounds.score == best.score
        if as_good == top:
            return


@dataclass(frozen=True, kw_only=True)
class LastChange:
    """The last play that changed the result with open cards. The `better` one would give the `score`."""

    trick: int
    move: int  # Its place among the deal's plays, from 0.
    seat: int
    played: Cards
    better: Cards
    score: int


@dataclass(frozen=True)
class OpenCards:
    """With all hands open, no play from the trick `fixed_from` on changed the result.

    There is no `last_change` if the search could not reach further back.
    """

    fixed_from: int
    last_change: LastChange | None


def with_open_cards(finished: Deal) -> OpenCards:
    """Goes back from the last play, until it meets one whose seat could have done better."""
    solver, deal, score = Solver(finished.before(0), TURNING_POINT_NODES), finished.copy(), finished.score
    while deal.history:
        seat, _, played = deal.pop()
        move, declares = len(deal.history), seat == deal.declarer
        try:
            if solver.reaches(deal, score + SCORE_STEP * declares) == declares:
                best = solver.bounds(deal)
                if best.score is None:
                    raise OutOfBudget
                better = solver.best_play(deal, best.score)
                change = LastChange(
                    trick=trick_of(move), move=move, seat=seat, played=played, better=better, score=best.score
                )
                return OpenCards(trick_of(move) + 1, change)
        except OutOfBudget:
            return OpenCards(trick_of(move) + 1, None)
    return OpenCards(1, None)
