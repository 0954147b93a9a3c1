"""The habits. To add one, write its sentences and its fork in `burying` or `playing`.

A fork works on many positions at once: `sights` has what it may look at, and `habit` how it picks its cards.
"""

from baopen.advice.playbook.habits import burying, playing  # noqa: F401 (They declare habits.)
from baopen.advice.playbook.habits.habit import declared as HABITS  # noqa: N812

__all__ = ["HABITS"]
