"""Deals as three tables of small whole numbers: a row for each deal, for each seat and for each trick.

Simulations and files both become `DealArrays`, from which one function fills the tables. `baopen.frames`
turns those into data frames and files.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from baopen.cards import HAND_SIZE, SEATS, SUITS, Cards
from baopen.compiler.bits import popcount
from baopen.compiler.jit import inlined, kernel
from baopen.engine.dealing import KITTY
from baopen.engine.planes import TRUMP_SUIT, Ints, Ints2D, Ints3D, add, load, remove, store, with_trump
from baopen.engine.referee import price
from baopen.engine.scoring import Outcome
from baopen.engine.state import DECLARER, STATE_LAYOUT, PublicState, States, new_hands, options_of, start_deal
from baopen.engine.tricks import LOWEST_RUFF, lead_that_stands, make_follow, make_lead
from baopen.game.auction import Auction
from baopen.game.replay import Replay
from baopen.players.counts import MOST_OF_FEATURE
from baopen.rules import Rules, ScoreCase, account_of, is_made
from baopen.simulation.count import Count

MISSING = -9999  # No score or account is as low.
Columns: TypeAlias = dict[str, NDArray[np.integer]]

SHAPES = ("single", "pair", "tractor", "throw")
SOURCES = ("simulated", "file", "played", "followed", "pasted")
# The columns that hold a word, as its place among these.
WORDS = {
    "source": SOURCES,
    "trump": SUITS,
    "long_suit": SUITS,
    "suit": (*SUITS, "trumps"),
    "case": tuple(case.name.lower() for case in ScoreCase),
    "shape": SHAPES,
}
FLAGS = ("made", "kitty_lost", "declares", "ruffed", "failed_throw")
WIDE = ("bid", "highest_bid", "score", "account", "count")  # These, and all points, need more than a byte.
OUTCOME_COLUMNS = (*Outcome._fields, "case", "points")
TRICK_COLUMNS = (
    "deal",
    "trick",
    "leader",
    "winner",
    "suit",
    "size",
    "shape",
    "points",
    "ruffed",
    "failed_throw",
)


class Tables(NamedTuple):
    deals: Columns
    seats: Columns
    tricks: Columns | None


@dataclass(frozen=True, kw_only=True)
class DealArrays:
    """Deals under one set of rules, after `first` others. Unknown numbers are MISSING, and piles empty."""

    first: int
    rules: Rules
    source: Ints
    cards: Ints  # [deal, pile, 2] as dealt
    first_bidder: Ints
    highest_bids: Ints  # [deal, seat]
    is_passed_out: NDArray[np.bool_]
    declarer: Ints
    bid: Ints
    trump: Ints
    bury: Ints
    score: Ints
    outcomes: dict[str, Ints]  # by OUTCOME_COLUMNS
    attempted: Ints  # [row, play, 2], with any gaps
    stood: Ints  # likewise; it has no rows if the cards are all known, and so can tell
    rows: Ints  # each deal's row in those two, or -1

    @classmethod
    def of_replays(cls, first: int, replays: Sequence[Replay], sources: Sequence[str]) -> Self:
        records = [replay.record for replay in replays]
        plays = np.zeros((2, len(replays), SEATS * HAND_SIZE, 2), np.int64)
        for row, replay in enumerate(replays):
            for at, (_, attempted, stood) in enumerate(replay.history):
                plays[:, row, at] = attempted.planes, stood.planes
        outcomes = [
            (*deal.outcome, *price(deal.outcome, options_of(deal.rules))[:2])
            if deal
            else (MISSING,) * len(OUTCOME_COLUMNS)
            for deal in (replay.deal for replay in replays)
        ]
        return cls(
            first=first,
            rules=records[0].rules,
            source=np.array([SOURCES.index(source) for source in sources]),
            cards=np.array([[pile.planes for pile in _known_piles(replay)] for replay in replays], np.int64),
            first_bidder=_numbers([replay.auction and replay.auction.first_bidder for replay in replays]),
            highest_bids=np.array([highest_bids(replay.auction) for replay in replays], np.int64),
            is_passed_out=np.array([record.declarer is None for record in records]),
            declarer=_numbers([record.declarer for record in records]),
            bid=_numbers([record.bid for record in records]),
            trump=_numbers([SUITS.index(record.trump) if record.trump else None for record in records]),
            bury=np.zeros((len(replays), 2), np.int64),
            score=_numbers([None if record.declarer is None else record.score for record in records]),
            outcomes=dict(zip(OUTCOME_COLUMNS, np.array(outcomes, np.int64).T, strict=True)),
            attempted=plays[0],
            stood=plays[1],
            rows=np.array([row if replay.history else -1 for row, replay in enumerate(replays)], np.int64),
        )


def _numbers(values: Sequence[object]) -> Ints:
    return np.array([MISSING if value is None else value for value in values], np.int64)


def _known_piles(replay: Replay) -> list[Cards]:
    """A declarer's hand as dealt is unknown without the kitty, and so is any hand that rests on an x."""
    record = replay.record
    unknown = {one.seat for one in replay.assumed if one.move is None or one.seat}
    if not record.kitty and record.declarer is not None:
        unknown.add(record.declarer)
    hands = (hand if seat not in unknown else None for seat, hand in enumerate(record.hands))
    return [pile or Cards() for pile in (*hands, record.kitty)]


def highest_bids(auction: Auction | None) -> list[int]:
    calls = zip(auction.callers, auction.calls, strict=True) if auction else ()
    bids = {seat: call for seat, call in calls if isinstance(call, int)}
    return [bids.get(seat, MISSING) for seat in range(SEATS)]


def tables_of(deals: DealArrays, count: Count, with_tricks: bool) -> Tables:
    """`count` is the one for the feature of that name."""
    numbers = np.arange(deals.first + 1, deals.first + 1 + len(deals.score))
    outcome, is_scored = deals.outcomes, deals.score != MISSING
    is_played, saved = outcome["case"] != MISSING, outcome["last_trick"] == 1
    saved_trumps = outcome["buried_trump_points"] * (saved & deals.rules.buried_trump_points_count)
    copied = "source", "first_bidder", "declarer", "bid", "trump", "score"
    of_deals = {
        "deal": numbers,
        **{name: getattr(deals, name) for name in copied},
        "made": np.where(is_scored, is_made(deals.score), MISSING),
        "points": outcome["points"],
        "trump_points": outcome["trick_trump_points"] + saved_trumps,
        **{name: outcome[name] for name in Outcome._fields if name != "last_trick"},
        "kitty_lost": np.where(is_played, ~saved, MISSING),
        "case": outcome["case"],
    }
    hands, declares = deals.cards[:, :SEATS], deals.declarer[:, None] == np.arange(SEATS)
    features = count.with_features(hands, deals.rules)
    unscored = np.where(deals.is_passed_out, 0, MISSING)[:, None]
    of_seats = {
        "deal": numbers[:, None],
        "seat": np.arange(SEATS),
        "declares": declares,
        "highest_bid": deals.highest_bids,
        "account": np.where(is_scored[:, None], account_of(deals.score[:, None], declares), unscored),
        "long_suit": np.where(hands[..., 0], features["suit"], MISSING),
        **{name: np.where(hands[..., 0], features[name], MISSING) for name in MOST_OF_FEATURE},
    }
    of_seats = {name: np.broadcast_to(column, declares.shape).ravel() for name, column in of_seats.items()}
    of_tricks = _narrow(_tricks(deals, numbers)) if with_tricks else None
    return Tables(_narrow(of_deals), _narrow(of_seats), of_tricks)


def _narrow(columns: Columns) -> Columns:
    return {name: column.astype(np.int64 if name == "deal" else np.int16) for name, column in columns.items()}


def _tricks(deals: DealArrays, numbers: Ints) -> Columns:
    played = np.flatnonzero(deals.rows >= 0)
    contracts = np.column_stack([part[played] for part in (numbers, deals.rows, deals.declarer, deals.trump)])
    table = np.empty((len(played) * HAND_SIZE, len(TRICK_COLUMNS)), np.int64)
    states = np.zeros(1, STATE_LAYOUT)
    piles = deals.cards[played], deals.bury[played], deals.attempted, deals.stood
    size = _list_tricks(contracts, *piles, options_of(deals.rules), states, table)
    return dict(zip(TRICK_COLUMNS, table[:size].T, strict=True))


@inlined
def _shape_of_lead(state: PublicState, ranks: int) -> int:
    """Its place in SHAPES."""
    is_tractor = 2 * (state.lead_tractors & 15) == state.lead_size
    return state.lead_size - 1 if ranks == 1 else 2 if is_tractor else 3


@kernel
def _list_tricks(
    contracts: Ints2D,
    cards: Ints3D,
    buries: Ints2D,
    attempted: Ints3D,
    stood: Ints3D,
    options: int,
    states: States,
    table: Ints2D,
) -> int:
    """Plays each deal again, writes a row of TRICK_COLUMNS for each finished trick, and counts the rows."""
    state, hands, size = states[0], new_hands(), 0
    for deal in range(len(contracts)):
        number, row, declarer, trump = contracts[deal]
        start_deal(state, options, HAND_SIZE)
        for seat in range(SEATS):
            hand = load(cards[deal], (declarer + seat) & 3)
            if seat == DECLARER:
                hand = remove(add(hand, load(cards[deal], KITTY)), load(buries, deal))
            store(hands.cards, seat, with_trump(hand, trump))
        trick = leader = shape = has_failed = taken = 0
        for at in range(attempted.shape[1]):
            play = with_trump(load(attempted[row], at), trump)
            if play.once and not state.position:
                if len(stood):
                    lead = with_trump(load(stood[row], at), trump)
                else:
                    lead = lead_that_stands(state, hands, play)
                trick, leader, has_failed = trick + 1, state.turn, int(lead.once != play.once)
                taken = state.declarer_fives + state.defender_fives
                make_lead(state, hands, play, lead)
                shape = _shape_of_lead(state, popcount(lead.once))
            elif play.once:
                make_follow(state, hands, play)
                if not state.position:
                    is_side = state.lead_suit != TRUMP_SUIT
                    cells = table[size]
                    cells[0], cells[1] = number, trick
                    cells[2], cells[3] = (declarer + leader) & 3, (declarer + state.winner) & 3
                    cells[4] = state.lead_suit + (state.lead_suit >= trump) if is_side else len(SUITS)
                    cells[5], cells[6] = state.lead_size, shape
                    cells[7] = 5 * (state.declarer_fives + state.defender_fives - taken)
                    cells[8], cells[9] = is_side and state.winning_rank >= LOWEST_RUFF, has_failed
                    size += 1
    return size
