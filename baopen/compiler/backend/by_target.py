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
_WASM_SHORTS = 8  # in a vector


@dataclass(frozen=True)
class Step:
    name: str
    signature: Any
    native: Callable[..., Any]
    wasm: Callable[..., Any]

    def __call__(self, builder: Any, *values: Any) -> Any:
        return builder.call(cgutils.get_or_insert_function(builder.module, self.signature, self.name), values)


def _dot(builder: Any, *rows: Any) -> Any:
    products = builder.mul(*(builder.sext(row, ir.VectorType(HALF_WORD, WIDTH)) for row in rows))
    return call_llvm(builder, "vector.reduce.add", products, returns=HALF_WORD)


def _wasm_dot(builder: Any, *rows: Any) -> Any:
    """LLVM does not find this instruction by itself."""
    shorts, sums = ir.VectorType(SHORT, _WASM_SHORTS), ir.VectorType(HALF_WORD, _WASM_SHORTS // 2)
    dot = ir.Function(builder.module, ir.FunctionType(sums, [shorts, shorts]), "llvm.wasm.dot")

    def terms_from(first: int) -> Any:
        places = ir.VectorType(HALF_WORD, _WASM_SHORTS)(list(range(first, first + _WASM_SHORTS)))
        return builder.call(dot, [builder.shuffle_vector(row, row, places) for row in rows])

    terms = reduce(builder.add, map(terms_from, range(0, WIDTH, _WASM_SHORTS)))
    return call_llvm(builder, "vector.reduce.add", terms, returns=HALF_WORD)


def _fence(builder: Any, total: Any) -> Any:
    """Stops LLVM from regrouping a long sum, which spills every row. The only such fence is for floats."""
    floats = builder.bitcast(total, ir.VectorType(ir.FloatType(), HALF_ROW.count // 2))
    return builder.bitcast(call_llvm(builder, "arithmetic.fence", floats), HALF_ROW)


dot_product = Step("baopen_dot_product", ir.FunctionType(HALF_WORD, [ROW, ROW]), _dot, _wasm_dot)
in_order = Step("baopen_in_order", ir.FunctionType(HALF_ROW, [HALF_ROW]), _fence, lambda _, total: total)


def steps_module(*, for_wasm: bool) -> Any:
    module = ir.Module()
    for step in dot_product, in_order:
        function = ir.Function(module, step.signature, step.name)
        function.attributes.add("alwaysinline")
        builder = ir.IRBuilder(function.append_basic_block())
        builder.ret((step.wasm if for_wasm else step.native)(builder, *function.args))
    return module
