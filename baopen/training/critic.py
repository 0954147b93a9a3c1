"""A critic values plays as a player's nets do, but sees all four hands. Only training uses it.

Most of what a play gains on one deal comes from how the hidden cards lie. A critic learns that from few
playouts, and can then judge a player's candidates on many deals without playing any of them out.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

from baopen.cards import SEATS
from baopen.compiler.jit import inlined, outlined
from baopen.compiler.lanes import LANES
from baopen.compiler.rows import keep_rows
from baopen.compiler.structs import on_stack
from baopen.engine.planes import load
from baopen.players.learned.batch import (
    DecisionBatch,
    Offsets,
    cards_lanes,
    put_in_lane,
    sight_lanes,
    table_lanes,
)
from baopen.players.learned.candidates import MAX_CANDIDATES
from baopen.players.learned.decide import code_of
from baopen.players.learned.layout import NetLayout, PlayNet
from baopen.players.learned.network import FIRST_TABLE_ROW, Net, RowLists, Stack, extend_list
from baopen.players.learned.play_facts import hand_facts
from baopen.players.learned.weighing import most_offered, rank_lanes
from baopen.players.learned.weights import PackedNets, WeightRows
from baopen.players.side_by_side import GameArrays, Turns
from baopen.training.hidden_facts import TrueCards, deal_facts, outcome_facts
from baopen.training.learner import GradientBatch, Learner, Tuning, carried_over

DEAL_TABLES = (
    {"its_trumps": 10, "its_side_cards": 8, "race": 4},
    {"its_losers": 5, "buried_tens": 6, "trump_lead": 7},
    {"its_trump_points": 4, "their_trump_points": 5, "race": 4, "buried_trump_point": 2},
    {"its_top_trumps": 4, "their_top_trumps": 4, "their_second_trumps": 5, "race": 4},
    {"fewest_trumps": 4, "its_trump_pairs": 4, "their_trump_pairs": 3, "its_side_points": 3},
)
OUTCOME_TABLES = (
    {"trick_in_trumps": 2, "next_answer": 5, "second_answer": 5, "third_answer": 5, "seat": 4},
    {"trick_in_trumps": 2, "outcome": 5, "trick_points": 6, "can_feed": 3, "must_give": 3},
    {"outcome": 5, "race": 4, "trick_trump_points": 3, "trick_points": 3, "must_give": 2, "in_trumps": 2},
    {"in_trumps": 2, "outcome": 5, "trick_shape": 3, "fails": 2, "is_top": 2, "its_length": 4},
    {"in_trumps": 2, "outcome": 5, "its_losers": 4, "trump_lead": 6, "its_length": 3},
    {"in_trumps": 2, "outcome": 5, "its_side_cards": 5, "its_trumps": 6, "buried_tens": 3},
    {"in_trumps": 2, "next_length": 4, "second_length": 4, "third_length": 4, "seat": 4, "trick_shape": 2},
    {"in_trumps": 2, "its_length": 6, "its_top": 3, "their_top": 3, "its_pairs": 2, "its_points": 3},
    {"in_trumps": 2, "its_length": 5, "own_left": 4, "truly_over_left": 3, "is_top": 2, "own_pairs_left": 2},
)
HIDDEN = Net()
deal_rows, outcome_rows = HIDDEN.add(*DEAL_TABLES), HIDDEN.add(*OUTCOME_TABLES)
# A critic's values are far wider than a player's, so each of its units stands for this many of those.
CRITIC_SCALE = 4
# Hidden cards have large effects, learnt from nothing. The rest are slight, and noise would wipe them out.
SEEN_TUNING, HIDDEN_TUNING = Tuning(0.45, 0.03), Tuning(1.5, 0.03)


class HiddenRows:
    deal: Annotated[Offsets, (len(DEAL_TABLES), LANES)]
    outcomes: Annotated[Offsets, (MAX_CANDIDATES, len(OUTCOME_TABLES), LANES)]


new_hidden_rows, _new_true_cards = on_stack(HiddenRows), on_stack(TrueCards)


def _with_hidden_tables(seen: PlayNet) -> Net:
    net = Net()
    for group in (*seen.groups, DEAL_TABLES, OUTCOME_TABLES):
        net.add(*group)
    return net


def critic_stack(seen: NetLayout) -> Stack:
    return Stack({name: _with_hidden_tables(net) for name, net in seen.play_nets.items()})


@dataclass(frozen=True)
class Critic:
    """Each of its nets has the tables of the one in `seen`, and then the hidden ones."""

    seen: NetLayout
    learner: Learner

    @classmethod
    def starting_from(cls, rows: WeightRows, layout: NetLayout, seen: NetLayout, seed: int) -> Self:
        """At first it values plays as the player with these rows does."""
        stack = critic_stack(seen)
        start = carried_over(rows, layout, stack)
        start[[net.start for net in stack.net_rows.values()]] //= CRITIC_SCALE
        learner = Learner.starting_from(start, seed, stack)
        learner.wake_units(stack.nets, seed)
        return cls(seen, learner)

    def learn(self, batches: Iterable[GradientBatch], nets: Iterable[str], rate: float) -> None:
        tunings: dict[range, Tuning] = {}
        for net in nets:
            if rows := self.learner.stack.net_rows.get(net):
                seen = self.seen.nets[net].size
                tunings |= {rows[:seen]: SEEN_TUNING, rows[seen:]: HIDDEN_TUNING}
        self.learner.learn(batches, tunings, rate)

    def as_it_stands(self) -> "PackedCritic":
        return PackedCritic(self.seen, PackedNets.of_rows(self.learner.stack, self.learner.rounded))


@dataclass(frozen=True)
class PackedCritic:
    seen: NetLayout
    nets: PackedNets

    @cached_property
    def address(self) -> int:
        """Good for as long as this object lives."""
        return self.seen.link(self.nets.stack, self.nets.packed)


@outlined
def find_hidden_rows(games: GameArrays, turns: Turns, decisions: DecisionBatch, hidden: HiddenRows) -> None:
    cards = _new_true_cards()
    for lane in range(decisions.size):
        game = turns.games[decisions.game[lane]]
        hands, turn = games.hands[game].cards, games.tables[game].turn
        put_in_lane(cards.buried, lane, load(games.buries, game))
        for seat in range(SEATS):
            put_in_lane(cards.by_seat[seat], lane, load(hands, seat))
            put_in_lane(cards.in_turn[seat], lane, load(hands, (turn + seat) & 3))
    table = table_lanes(decisions.table.ctypes.data)
    seen, deal = (
        hand_facts(table, sight_lanes(decisions, table), cards_lanes(decisions.buried)),
        deal_facts(cards),
    )
    keep_rows(hidden.deal.ctypes.data, deal_rows((seen, deal)))
    for place in range(most_offered(decisions)):
        play, rank = cards_lanes(decisions.candidates[place]), rank_lanes(decisions, table, place)
        keep_rows(
            hidden.outcomes[place].ctypes.data,
            outcome_rows((seen, deal, outcome_facts(table, cards, play, rank))),
        )


@inlined
def list_hidden_rows(
    listed: RowLists, size: int, net: int, hidden: HiddenRows, lane: int, place: int
) -> None:
    """Adds a candidate's hidden rows to the `size` that are listed. They lie after the net's others."""
    end = extend_list(
        listed, extend_list(listed, size, hidden.deal[:, lane]), hidden.outcomes[place, :, lane]
    )
    for row in range(size, end):
        listed[row] += code_of(net).rows - FIRST_TABLE_ROW
