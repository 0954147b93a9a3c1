"""The habits. To add one, write its fork in `burying` or `playing`, and its sentences in `habit.toml`.

A fork works on many positions at once. `sights` has what it may look at, and `habit` has the ways to choose.
"""

from baopen.advice.playbook.habits import burying, playing  # noqa: F401 (They declare habits.)
from baopen.advice.playbook.habits.habit import HABITS

__all__ = ["HABITS"]
