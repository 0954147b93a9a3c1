"""Which nets a player has, and where they lie. Kernels are compiled for each net of card play as it is."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.jit import Kernel
from baopen.compiler.rows import FactTable
from baopen.players.learned.batch import MOST_TABLES
from baopen.players.learned.candidate_facts import FollowFacts, LeadFacts
from baopen.players.learned.candidates import LATEST_REPERTOIRE, REPERTOIRES
from baopen.players.learned.decide import SITUATIONS, offerer
from baopen.players.learned.declare_tables import DECLARING_NETS
from baopen.players.learned.network import CODE_ROW, Net, Stack, table_name, table_of
from baopen.players.learned.play_facts import HandFacts, SuitFacts, TrickFacts
from baopen.players.learned.play_tables import PLAY_TABLES
from baopen.players.learned.weighing import follow_finder, follow_weigher, lead_finder, lead_weigher

# The facts of the situation, of each suit that might be led, and of each candidate.
LEAD_FACTS = (HandFacts._fields, SuitFacts._fields, LeadFacts._fields)
FOLLOW_FACTS = (HandFacts._fields + SuitFacts._fields + TrickFacts._fields, (), FollowFacts._fields)


class UnknownTable(LookupError):
    """It names a fact that its net is not given, or is one more than a net has room for."""


class PlayNet(Net):
    """A net that leads or follows. Its three groups of tables are those of LEAD_FACTS."""

    def __init__(self, leads: bool, names: tuple[str, ...], repertoire: int, is_coarse: bool) -> None:
        super().__init__()
        self.leads, self.names, self.repertoire, self.is_coarse = leads, names, repertoire, is_coarse
        facts = LEAD_FACTS if leads else FOLLOW_FACTS
        group_of = {fact: group for group, known in enumerate(facts) for fact in known}
        self.groups: tuple[list[FactTable], ...] = ([], [], [])
        for name in names:
            table = table_of(name)
            group = max(group_of.get(fact, len(facts)) for fact in table)
            if group == len(facts) or len(self.groups[group]) == MOST_TABLES[group]:
                raise UnknownTable(name)
            self.groups[group].append(table)
        if repertoire not in REPERTOIRES or list(map(bool, self.groups)) != list(map(bool, facts)):
            raise ValueError("not a whole net")
        finders = [self.add(*group) for group in self.groups if group]
        find_rows, weigh = (lead_finder, lead_weigher) if leads else (follow_finder, follow_weigher)
        self.kernels = (
            offerer(REPERTOIRES[repertoire]),
            find_rows(*finders),
            weigh(is_coarse, *self.group_sizes),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return play_net, (self.leads, self.names, self.repertoire, self.is_coarse)


@cache
def play_net(leads: bool, names: tuple[str, ...], repertoire: int, is_coarse: bool) -> PlayNet:
    """Equal nets are one object, whose kernels are loaded once."""
    return PlayNet(leads, names, repertoire, is_coarse)


class NetLayout(Stack):
    """The nets that declare come first, so that kernels know their places. Those of card play follow."""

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
        """Gives these nets today's tables and kinds of play. They keep their other tables unless `trim`."""

        def renew(name: str) -> PlayNet:
            today, kept = PLAYING.play_nets[name], () if trim else self.play_nets[self.net_for(name)].names
            return play_net(today.leads, tuple(dict.fromkeys(today.names + kept)), today.repertoire, False)

        return NetLayout(self.play_nets | {name: renew(name) for name in nets if name in PLAY_TABLES})

    def with_coarse(self, nets: Collection[str]) -> "NetLayout":
        return NetLayout(
            {
                name: play_net(net.leads, net.names, net.repertoire, net.is_coarse or name in nets)
                for name, net in self.play_nets.items()
            }
        )

    def link(self, stack: Stack, packed: NDArray[np.int16]) -> int:
        """Writes where each situation's net and its code are, and gives the address of the `packed` rows.

        Their `stack` is this one, or has more tables at the end of each net.
        """
        words = packed.view(np.int64)
        for number, situation in enumerate(SITUATIONS):
            name = self.net_for(situation)
            net, first = self.play_nets[name], stack.net_rows[name].start
            words[0, number] = words[first].ctypes.data
            words[first + CODE_ROW] = [
                *(code.address for code in net.kernels),
                *map(len, net.groups),
                net.size,
                0,
            ]
        return packed.ctypes.data


def layout_with(
    tables: Iterable[str], repertoires: Mapping[str, int], coarse: Collection[str] = ()
) -> NetLayout:
    """The layout with these tables, each named `net/table`, and these repertoires of its nets."""
    named: dict[str, list[str]] = {}
    for net, _, table in (name.partition("/") for name in tables):
        if net in SITUATIONS and table != "head":
            named.setdefault(net, []).append(table)
    layout = NetLayout(
        {
            net: play_net(net.endswith("lead"), tuple(names), repertoires[net], net in coarse)
            for net, names in named.items()
        }
    )
    if not all(layout.net_for(situation) in named for situation in SITUATIONS):
        raise ValueError("a net is missing")
    return layout


PLAYING = layout_with(
    (f"{net}/{table_name(table)}" for net, tables in PLAY_TABLES.items() for table in tables),
    dict.fromkeys(PLAY_TABLES, LATEST_REPERTOIRE),
)
