"""What kernels can call, as it is declared. The backend reads these marks when it first has to compile."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


unregistered_helpers: list[Any] = []


def inlined(function: Function) -> Function:
    """Becomes part of each kernel that calls it."""
    vars(function)["is_inlined"] = True
    return outlined(function)


def outlined(function: Function) -> Function:
    """A rare or large helper, which its callers need not absorb."""
    unregistered_helpers.append(function)
    return function


@dataclass(frozen=True)
class BuiltIn:
    """A function that the backend writes in LLVM IR, under this name. `settings` make one of a family."""

    name: str
    settings: tuple[object, ...] = ()

    def __call__(self, *_arguments: Any) -> Any:
        raise TypeError(f"only a kernel can call {self.name}")


def built_in(declaration: Function) -> Function:
    return cast(Function, BuiltIn(declaration.__name__))
