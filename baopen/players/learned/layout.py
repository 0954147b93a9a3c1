"""Which nets a player has, their tables, and where they lie. Each net of card play has its own kernels.

A table has a row for each combination of a few features, and says how many values of each it tells apart. A
weights file names its own tables, so a change here leaves stored players as they are. A table on a candidate
costs several times as much as a table on the situation, since it is looked up for every candidate.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.jit import Kernel
from baopen.compiler.rows import FeatureTable
from baopen.players.learned.candidate_features import FollowFeatures, LeadFeatures
from baopen.players.learned.candidates import CANDIDATE_SETS, LATEST_CANDIDATE_SET
from baopen.players.learned.decide import (
    MOST_TABLES,
    SITUATIONS,
    follow_evaluator,
    follow_finder,
    lead_evaluator,
    lead_finder,
    offerer,
)
from baopen.players.learned.declare_features import DECLARING_NETS
from baopen.players.learned.network import CODE_ROW, Net, Stack, table_name, table_of
from baopen.players.learned.play_features import HandFeatures, SuitFeatures, TrickFeatures

HAND = (
    {"cards_left": 26, "point_race": 4},
    {"trumps": 15, "trump_pairs": 4, "top_trumps": 3},
    {"unseen_trumps": 28, "unseen_trump_pairs": 4},
    {"jokers": 9, "unseen_jokers": 9},
    {"high_trumps": 6, "unseen_high_trumps": 8, "trumps_over": 4},
    {"side_suits": 4, "side_pairs": 3, "side_points": 7},
    {"trump_point_race": 4, "trump_points": 6, "unseen_trump_points": 7},
)
SIDE_CARDS = {"side_cards": 14, "side_losers": 7}
BURY = {"buried_points": 13, "buried_trump_points": 2, "point_race": 4}
DECLARERS_SUITS = {
    "declarer_suits_shown": 4,
    "declarer_suits_led": 4,
    "declarer_signs_in_trumps": 4,
    "race": 4,
}

LEAD = (
    *HAND,
    SIDE_CARDS,
    {"seat": 4, "trump_voids": 16},
    {"unseen_side_points": 26},
    # The suit
    {"is_trump": 2, "length": 10, "pairs": 3, "suit_masters": 3},
    {"is_trump": 2, "unseen_length": 20, "unseen_pairs": 4},
    {"seat": 4, "ruffers": 16, "is_trump": 2},
    {"seat": 4, "pairless": 16, "is_trump": 2},
    {"is_trump": 2, "unseen_points": 11, "suit_points": 5},
    {"is_trump": 2, "own_top": 27, "suit_over": 5},
    {"is_trump": 2, "opponent_room": 8, "declarer_signs": 4, "declarer_played": 5},
    # The candidate
    {"is_trump": 2, "shape": 6, "beaters": 8, "ruff_threat": 4},
    {"card": 30, "shape": 6},
    {"is_trump": 2, "points": 5, "point_beaters": 5, "ruff_threat": 4},
    {"is_trump": 2, "left": 6, "masters_left": 3, "breaks_pair": 2, "size": 3},
    {"size": 8, "lead_pairs": 4, "cards_after": 4},
    {"is_trump": 2, "shape": 6, "opponents_with_pairs": 4, "pairs_left": 3, "points_left": 3},
    {"is_trump": 2, "shape": 3, "cards_left": 9, "unseen_trumps": 9, "trumps": 4},
    {"is_trump": 2, "opponent_room": 5, "points": 3, "opponent_beaters": 3, "shape": 3, "seat": 4},
    {"is_trump": 2, "shape": 3, "side_cards": 5, "trumps_over": 3, "second_trumps_over": 4, "beaters": 2},
)
DECLARER_LEAD = (
    *LEAD,
    BURY,
    {"cards_left": 12, "unseen_trumps": 12, "trumps": 4},
    {"trump_guards": 7, "trump_points": 5, "trump_point_pairs": 2, "trump_point_race": 4},
    {"is_trump": 2, "point_race": 4, "shape": 3, "beaters": 3, "side_losers": 5},
    {"is_trump": 2, "trump_control": 6, "buried_tens": 5, "side_losers_left": 4, "unseen_side_pairs": 3},
)
DEFENDER_LEAD = (
    *LEAD,
    DECLARERS_SUITS,
    {"declarer_trumps_played": 14, "declarer_voids": 4, "last_trick": 3},
    {"declarer_high_trumps_played": 8, "declarer_trump_pairs_played": 4, "declarer_trump_points_played": 5},
    {"seat": 4, "trump_pairless": 16},
    {"declarer_sides_played": 14, "declarer_side_room": 10},
    {"declarer_played": 7, "voids": 16},
    {"is_trump": 2, "declarer_lowest": 13, "declarer_played": 4, "declarer_aces": 3, "declarer_lacks": 2},
    {"declarer_played": 4, "declarer_elsewhere": 10, "declarer_signs_in_trumps": 4, "unseen_aces": 3},
    {"is_trump": 2, "led_last": 2, "defenders_led": 2, "short_signs": 16, "declarer_points": 3},
    {"is_trump": 2, "declarer_pairs": 3, "declarer_played": 6, "declarer_signs": 4, "declarer_lacks": 2},
    {"single_beaters": 4, "beaters": 4, "shape": 6, "voids": 16},
    {"is_trump": 2, "shape": 3, "declarer_side_room": 6, "cards_left": 9, "beaters": 2},
    {"is_trump": 2, "race": 4, "shape": 3, "beaters": 3, "points": 3, "declarer_lacks": 2, "seat": 4},
)

FOLLOW = (
    *HAND,
    {"seat": 4, "position": 3, "winner": 4, "ruffed": 2, "is_trump": 2},
    {"is_trump": 2, "led_shape": 4, "holding": 3, "opponents_to_come": 3},
    {"standing": 3, "table_points": 8, "table_trump_points": 3},
    {"standing": 3, "winner_beaters": 7, "ruff_threat": 4, "is_trump": 2},
    # The candidate
    {"takes": 2, "trumping": 2, "beaters": 8, "standing": 3, "opponents_to_come": 3},
    {"takes": 2, "points": 5, "standing": 3, "winner_beaters": 3, "ruff_threat": 2},
    {"card": 30, "takes": 2, "holding": 3},
    {"takes": 2, "stake": 8, "spent_trump_points": 3, "trump_point_race": 4},
    {"trumping": 2, "spent_masters": 3, "spent_pairs": 3, "suits_left": 4},
    {"trumping": 2, "masters_left": 3, "pairs_left": 3, "points_left": 5, "others_void": 3},
    {"bad_manners": 5, "trumping": 2, "takes": 2, "over_left": 5, "left": 4, "race": 4},
)
UNSEEN_POINTS = {"is_trump": 2, "unseen_points": 9, "suit_masters": 3, "suit_over": 3}
POINT_BEATERS = {"takes": 2, "trumping": 2, "point_beaters": 6, "position": 3, "led_shape": 4}
SUIT_LEFT = {"trumping": 2, "left": 6, "unseen_left": 8, "declarer_void": 2}
DECLARER_FOLLOW = (
    *FOLLOW,
    SIDE_CARDS,
    BURY,
    UNSEEN_POINTS,
    {"seat": 4, "trump_voids": 16},
    POINT_BEATERS,
    SUIT_LEFT,
    {"spent_trumps": 4, "spent_side_masters": 2, "side_losers_left": 6, "takes": 2, "holding": 3},
    {"takes": 2, "seat": 4, "winner": 4, "position": 3, "trumping": 2, "stake": 3},
    {"takes": 2, "trumping": 2, "trump_control": 6, "buried_tens": 4, "cards_after": 6},
)
DEFENDING = (
    *FOLLOW,
    DECLARERS_SUITS,
    {"winning_card": 30, "standing": 3},
    {"seat": 4, "voids": 16, "is_trump": 2},
    {"is_trump": 2, "opponent_room": 6, "declarer_signs": 4, "standing": 3, "ruff_signs": 4},
    {"trumping": 2, "guards_left": 4, "points_left": 4, "opponent_room_there": 5, "points": 3},
    {"takes": 2, "points": 3, "opponent_room": 5, "standing": 3, "opponent_beaters": 3, "partner_beaters": 3},
)
DEFENDER_FOLLOW = (
    *DEFENDING,
    UNSEEN_POINTS,
    {"is_trump": 2, "unseen_length": 18, "declarer_played": 5},
    {"is_trump": 2, "declarer_lowest": 13, "declarer_played": 4, "standing": 3},
    POINT_BEATERS,
)
DEFENDER_DISCARD = (
    *DEFENDING,
    SIDE_CARDS,
    {"declarer_sides_played": 14, "declarer_side_room": 10},
    SUIT_LEFT,
    {"trumping": 2, "over_left": 7, "cards_after": 7, "takes": 2, "left": 3},
    {"takes": 2, "trumping": 2, "spent_pairs": 3, "pairs_left": 3, "cards_after": 8, "unseen_trump_pairs": 3},
    {
        "declarer_there": 4,
        "declarer_played_there": 5,
        "spent_masters": 2,
        "spent_pairs": 2,
        "masters_left": 2,
    },
    {"guarded_suits": 4, "point_race": 4, "cards_after": 9, "points": 4},
)

PLAY_TABLES: dict[str, tuple[FeatureTable, ...]] = {
    "declarer_lead": DECLARER_LEAD,
    "declarer_follow": DECLARER_FOLLOW,
    "defender_lead": DEFENDER_LEAD,
    "defender_follow": DEFENDER_FOLLOW,
    "defender_discard": DEFENDER_DISCARD,
}


# The features of the situation, of each suit that might be led, and of each candidate.
LEAD_FEATURES = (HandFeatures._fields, SuitFeatures._fields, LeadFeatures._fields)
FOLLOW_FEATURES = (
    HandFeatures._fields + SuitFeatures._fields + TrickFeatures._fields,
    (),
    FollowFeatures._fields,
)


class UnknownTable(LookupError):
    """A table names a feature that its net is not given, or the net has no room for another table."""


class PlayNet(Net):
    """A net that leads or follows. Its tables fall in three groups, as LEAD_FEATURES do."""

    def __init__(self, leads: bool, names: tuple[str, ...], candidate_set: int, is_quantized: bool) -> None:
        super().__init__()
        self.leads = leads
        self.names = names
        self.candidate_set = candidate_set
        self.is_quantized = is_quantized
        features = LEAD_FEATURES if leads else FOLLOW_FEATURES
        group_of = {feature: group for group, known in enumerate(features) for feature in known}
        self.groups: tuple[list[FeatureTable], ...] = ([], [], [])
        for name in names:
            table = table_of(name)
            group = max(group_of.get(feature, len(features)) for feature in table)
            if group == len(features) or len(self.groups[group]) == MOST_TABLES[group]:
                raise UnknownTable(name)
            self.groups[group].append(table)
        if candidate_set not in CANDIDATE_SETS or list(map(bool, self.groups)) != list(map(bool, features)):
            raise ValueError("not a whole net")
        finders = [self.add(*group) for group in self.groups if group]
        find_rows, evaluate = (lead_finder, lead_evaluator) if leads else (follow_finder, follow_evaluator)
        self.kernels = (
            offerer(CANDIDATE_SETS[candidate_set]),
            find_rows(*finders),
            evaluate(is_quantized, *self.group_sizes),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return play_net, (self.leads, self.names, self.candidate_set, self.is_quantized)


@cache
def play_net(leads: bool, names: tuple[str, ...], candidate_set: int, is_quantized: bool) -> PlayNet:
    """Equal nets are one object, whose kernels are loaded once."""
    return PlayNet(leads, names, candidate_set, is_quantized)


class NetLayout(Stack):
    """A player's nets. The declaring nets come first, so that kernels know their places."""

    def __init__(self, play_nets: Mapping[str, PlayNet]) -> None:
        super().__init__({**DECLARING_NETS, **play_nets})
        self.play_nets = dict(play_nets)

    def __reduce__(self) -> tuple[Any, ...]:
        return NetLayout, (self.play_nets,)

    @property
    def kernels(self) -> list[Kernel]:
        return [code for net in self.play_nets.values() for code in net.kernels]

    def net_for(self, situation: str) -> str:
        """A role without a net of its own for discards uses the one that follows."""
        return situation if situation in self.nets else situation.replace("discard", "follow")

    def renewed(self, nets: Iterable[str], trim: bool) -> "NetLayout":
        """Gives these nets the current tables and candidate set. They keep other tables unless `trim`."""

        def renew(name: str) -> PlayNet:
            today, kept = PLAYING.play_nets[name], () if trim else self.play_nets[self.net_for(name)].names
            return play_net(today.leads, tuple(dict.fromkeys(today.names + kept)), today.candidate_set, False)

        return NetLayout(self.play_nets | {name: renew(name) for name in nets if name in PLAY_TABLES})

    def with_quantized(self, nets: Collection[str]) -> "NetLayout":
        return NetLayout(
            {
                name: play_net(net.leads, net.names, net.candidate_set, net.is_quantized or name in nets)
                for name, net in self.play_nets.items()
            }
        )

    def link(self, stack: Stack, packed: NDArray[np.int16]) -> int:
        """Writes where each situation's net and its code are, and gives the address of the `packed` rows.

        The rows' `stack` is this layout, or a critic's, which has more tables at the end of each net.
        """
        words = packed.view(np.int64)
        for number, situation in enumerate(SITUATIONS):
            name = self.net_for(situation)
            net, first = self.play_nets[name], stack.net_rows[name].start
            words[0, number] = words[first].ctypes.data
            addresses = [code.address for code in net.kernels]
            words[first + CODE_ROW] = [*addresses, *map(len, net.groups), net.size, 0]
        return packed.ctypes.data


def layout_with(
    tables: Iterable[str], candidate_sets: Mapping[str, int], quantized: Collection[str] = ()
) -> NetLayout:
    """The layout with these tables, each named `net/table`, and these candidate sets of its nets."""
    named: dict[str, list[str]] = {}
    for net, _, table in (name.partition("/") for name in tables):
        if net in SITUATIONS and table != "head":
            named.setdefault(net, []).append(table)
    layout = NetLayout(
        {
            net: play_net(net.endswith("lead"), tuple(names), candidate_sets[net], net in quantized)
            for net, names in named.items()
        }
    )
    if not all(layout.net_for(situation) in named for situation in SITUATIONS):
        raise ValueError("a net is missing")
    return layout


PLAYING = layout_with(
    (f"{net}/{table_name(table)}" for net, tables in PLAY_TABLES.items() for table in tables),
    dict.fromkeys(PLAY_TABLES, LATEST_CANDIDATE_SET),
)
