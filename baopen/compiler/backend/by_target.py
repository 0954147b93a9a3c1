"""Steps of a net whose fastest code differs in WebAssembly. They are linked in once the target is known."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from baopen.compiler.backend.lanes import HALF_WORD, call_llvm
from baopen.compiler.rows import WIDTH

SHORT = ir.IntType(16)
ROW, HALF_ROW = ir.VectorType(SHORT, WIDTH), ir.VectorType(SHORT, WIDTH // 2)
_WASM_VECTOR = ir.VectorType(SHORT, 8)


@dataclass(frozen=True)
class Step:
    name: str
    signature: Any
    native: Callable[..., Any]
    wasm: Callable[..., Any]

    def __call__(self, builder: Any, *values: Any) -> Any:
        return builder.call(cgutils.get_or_insert_function(builder.module, self.signature, self.name), values)


def _places(first: int, count: int) -> Any:
    return ir.VectorType(HALF_WORD, count)(list(range(first, first + count)))


def joined(builder: Any, low: Any, high: Any) -> Any:
    return builder.shuffle_vector(low, high, _places(0, 2 * low.type.count))


def _wasm_vectors(builder: Any, shorts: Any) -> list[Any]:
    starts = range(0, shorts.type.count, _WASM_VECTOR.count)
    return [builder.shuffle_vector(shorts, shorts, _places(first, _WASM_VECTOR.count)) for first in starts]


def _dot(builder: Any, *rows: Any) -> Any:
    products = builder.mul(*(builder.sext(row, ir.VectorType(HALF_WORD, WIDTH)) for row in rows))
    return call_llvm(builder, "vector.reduce.add", products, returns=HALF_WORD)


def _wasm_dot(builder: Any, *rows: Any) -> Any:
    """LLVM does not find this instruction by itself."""
    sums = ir.VectorType(HALF_WORD, _WASM_VECTOR.count // 2)
    dot = ir.Function(builder.module, ir.FunctionType(sums, [_WASM_VECTOR] * 2), "llvm.wasm.dot")
    pairs = zip(*(_wasm_vectors(builder, row) for row in rows), strict=True)
    terms = reduce(builder.add, (builder.call(dot, pair) for pair in pairs))
    return call_llvm(builder, "vector.reduce.add", terms, returns=HALF_WORD)


def _fence(builder: Any, total: Any) -> Any:
    """Stops LLVM from regrouping a long sum, which spills every row. The only such fence is for floats."""
    floats = builder.bitcast(total, ir.VectorType(ir.FloatType(), HALF_ROW.count // 2))
    return builder.bitcast(call_llvm(builder, "arithmetic.fence", floats), HALF_ROW)


def _wasm_fence(builder: Any, total: Any) -> Any:
    """LLVM would sum one vector of all the rows at a time, and spill. It cannot see past empty assembly."""
    keep = ir.InlineAsm(ir.FunctionType(_WASM_VECTOR, [_WASM_VECTOR]), "", "=r,0", side_effect=True)
    first, second, third, fourth = (builder.call(keep, [part]) for part in _wasm_vectors(builder, total))
    return joined(builder, joined(builder, first, second), joined(builder, third, fourth))


dot_product = Step("baopen_dot_product", ir.FunctionType(HALF_WORD, [ROW, ROW]), _dot, _wasm_dot)
in_order = Step("baopen_in_order", ir.FunctionType(HALF_ROW, [HALF_ROW]), _fence, _wasm_fence)


def steps_module(*, for_wasm: bool) -> Any:
    module = ir.Module()
    for step in dot_product, in_order:
        function = ir.Function(module, step.signature, step.name)
        function.attributes.add("alwaysinline")
        builder = ir.IRBuilder(function.append_basic_block())
        builder.ret((step.wasm if for_wasm else step.native)(builder, *function.args))
    return module
