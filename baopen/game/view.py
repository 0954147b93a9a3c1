"""What one seat knows."""

from dataclasses import dataclass, field

from baopen.cards import Cards
from baopen.engine.table import Tables
from baopen.game.play import Turn
from baopen.rules import Rules


@dataclass(frozen=True)
class View:
    """All that a player may go by. `bury` is empty for a defender, and `history` shows failed throws."""

    seat: int
    hand: Cards
    bury: Cards
    declarer: int
    bid: int
    trump: str
    rules: Rules
    history: tuple[Turn, ...]
    tables: Tables = field(compare=False, repr=False)  # the engine's digest of `history`
