"""Marks for the functions that kernels can call. The backend reads them when it first has to compile."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


unregistered_helpers: list[Any] = []


def inlined(function: Function) -> Function:
    """Marks a helper that is copied into each kernel that calls it."""
    vars(function)["is_inlined"] = True
    return outlined(function)


def outlined(function: Function) -> Function:
    """Marks a rare or large helper, which need not be copied into its callers."""
    unregistered_helpers.append(function)
    return function


def lane_by_lane(function: Function) -> Function:
    """Marks a rare helper of plain ints, which lanes take one at a time.

    Where its first argument is 0, it is not called and gives 0.
    """
    vars(function)["is_lane_by_lane"] = True
    return outlined(function)


def instead_of(helper: Callable[..., Any]) -> Callable[[Function], Function]:
    """Marks what kernels call in place of a helper, when its first argument is lanes."""

    def mark(function: Function) -> Function:
        vars(helper)["for_lanes"] = function
        return function

    return mark


@dataclass(frozen=True)
class BuiltIn:
    """A function that the backend writes in LLVM IR, under this name. `settings` pick one of a family."""

    name: str
    settings: tuple[object, ...] = ()

    def __call__(self, *_arguments: Any) -> Any:
        raise TypeError(f"only a kernel can call {self.name}")


def built_in(declaration: Function) -> Function:
    return cast(Function, BuiltIn(declaration.__name__))
