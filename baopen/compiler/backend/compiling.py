"""From a kernel's Python to its object code.

numba types and lowers each helper once a process, and nothing more: left to itself, it would optimise and
assemble each again in every caller. A kernel's helpers are linked into one module, which is optimised once.
"""

from collections.abc import Callable
from functools import cache, cached_property, partial
from inspect import signature
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import cgutils, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from baopen.compiler.backend import bits, structs  # noqa: F401 (They define built-ins.)
from baopen.compiler.backend.lanes import WIDE, widest
from baopen.compiler.backend.rows import steps_module
from baopen.compiler.backend.vectors import WORD, WORDS, from_words, in_lane, is_any_set
from baopen.compiler.backend.words import entry_module, numba_type
from baopen.compiler.bits import LANES
from baopen.compiler.callees import unregistered_helpers
from baopen.compiler.signatures import signature_of
from baopen.errors import BaopenError

_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_rewrites": True}
_WIDENED = {types.int16: types.int64, types.int32: types.int64}  # so that a helper is lowered less often
# A warm run has none of numba's or Python's functions, and LLVM aborts if a symbol is missing.
RUN_TIME_PREFIXES = ("NRT_", "numba_", "npy_", "Py", "_ZN")
# Loops over cards are short, so unrolling one of unknown length only adds branches.
for _option in "-unroll-runtime=0", "-unroll-allow-partial=0":
    llvm.set_option("baopen", _option)


class _UnlinkedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """One function's IR as it was lowered, and the libraries of the functions that it calls."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.lowered: list[Any] = []
        self.callees: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.lowered.append(module)

    def add_linking_library(self, library: Any) -> None:
        self.callees.append(library)

    def finalize(self) -> None:
        self._finalized = True

    @cached_property
    def modules(self) -> list[Any]:
        return [llvm.parse_assembly(str(module)) for module in self.lowered]


def _lower(function: Callable[..., Any], arguments: tuple[Any, ...], result: Any, is_inlined: bool) -> Any:
    flags = Flags()
    cpu_target.options.parse_as_flags(flags, _OPTIONS | {"forceinline": is_inlined})
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _UnlinkedLibrary(function.__name__)
    return compile_extra(*contexts, function, arguments, result, flags, {}, library)


def _in_each_lane(builder: Any, values: Any, call: Callable[[list[Any]], Any]) -> Any:
    """Calls a helper of plain ints for each lane whose first value is not 0, and gathers the results."""
    is_plain = values[0].type == WORD
    results = cgutils.alloca_once_value(builder, WORD(0) if is_plain else WORDS(None))
    with cgutils.if_unlikely(builder, is_any_set(builder, values[0])):
        if is_plain:
            builder.store(call(values), results)
        else:
            with cgutils.for_range(builder, WORD(LANES)) as loop:
                arguments = [in_lane(builder, value, loop.index) for value in values]
                with builder.if_then(cgutils.is_not_null(builder, arguments[0])):
                    builder.store(
                        builder.insert_element(builder.load(results), call(arguments), loop.index), results
                    )
    return builder.load(results) if is_plain else from_words(builder, builder.load(results))


def _register(helper: Callable[..., Any]) -> None:
    marks = vars(helper)

    @cache
    def lowered(arguments: tuple[Any, ...]) -> Any:
        function = marks.get("for_lanes", helper) if arguments[:1] == (WIDE,) else helper
        return _lower(function, arguments, None, "is_inlined" in marks)

    def typer(*arguments: Any) -> Any:
        if "is_lane_by_lane" in marks:
            kind = types.int64 if widest(*arguments) == types.int64 else WIDE
            return kind(*[kind] * len(arguments))
        return lowered(tuple(_WIDENED.get(kind, kind) for kind in map(types.unliteral, arguments))).signature

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        callee = lowered((types.int64,) * len(values) if "is_lane_by_lane" in marks else call.args)
        context.add_linking_libs([callee.library])
        call_it = partial(context.call_internal, builder, callee.fndesc, callee.signature)
        return _in_each_lane(builder, values, call_it) if "is_lane_by_lane" in marks else call_it(values)

    typer.__signature__ = signature(helper)  # type: ignore[attr-defined]
    type_callable(helper)(lambda _context: typer)
    lower_builtin(helper, types.VarArg(types.Any))(emit)


def _linked(entry: Any, library: _UnlinkedLibrary) -> Any:
    module, libraries = llvm.parse_assembly(str(entry)), [library]
    for each in libraries:
        libraries += [
            callee for callee in dict.fromkeys(getattr(each, "callees", ())) if callee not in libraries
        ]
    # numba's own functions are linked only where they are already called, so they come last.
    for each in sorted(libraries, key=lambda each: not isinstance(each, _UnlinkedLibrary)):
        for part in each.modules if isinstance(each, _UnlinkedLibrary) else [each._get_module_for_linking()]:
            module.link_in(part, preserve=True)
    return module


@global_compiler_lock  # type: ignore[untyped-decorator]
def _module_of(function: Callable[..., Any], symbol: str) -> Any:
    while unregistered_helpers:
        _register(unregistered_helpers.pop())
    kinds = signature_of(function)
    arguments = tuple(map(numba_type, kinds.arguments.parts))
    compiled = _lower(function, arguments, numba_type(kinds.result), is_inlined=True)
    with cpu_target.target_context.push_code_library(compiled.library):
        entry = entry_module(cpu_target.target_context, compiled, kinds, symbol)
    return _linked(entry, compiled.library)


def webassembly_machine() -> Any:
    """A target machine whose object code can be linked into a library for Pyodide."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple("wasm32-unknown-emscripten")
    return target.create_target_machine("generic", "+simd128", 3, "pic", "default")


def compile_kernel(function: Callable[..., Any], symbol: str, machine: Any) -> bytes:
    """Object code for a target machine, whose only symbol is the entry."""
    if numba.config.DISABLE_JIT:
        raise BaopenError("compiler.jit_disabled")
    module, for_wasm = _module_of(function, symbol), machine.triple.startswith("wasm")
    module.link_in(llvm.parse_assembly(str(steps_module(for_wasm=for_wasm))))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.slp_vectorization = False
    # With longer loops, WebKit 2.50 gives `offer_candidates` wrong registers. .ci/webkit.py checks for that.
    tuning.loop_vectorization = tuning.loop_unrolling = not for_wasm
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    missing = [
        each.name
        for each in module.functions
        if each.is_declaration and each.name.startswith(RUN_TIME_PREFIXES)
    ]
    assert not missing, f"{function.__name__} calls {missing}"
    return bytes(machine.emit_object(module))
