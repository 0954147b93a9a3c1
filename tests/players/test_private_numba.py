"""The private parts of numba that `baopen.compiler` relies on. Nothing here imports that package."""

import ast
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

COMPILER = Path(__file__).parents[2] / "baopen" / "compiler"
IMPORTED = {
    f"{node.module}:{alias.name}"
    for path in COMPILER.glob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    if isinstance(node, ast.ImportFrom) and node.module.startswith("numba")
    for alias in node.names
}
# What is called, set or overridden on those. An override of a name that has gone would fail silently.
MEMBERS = {
    "numba.core.caching:NullCache": "load_overload save_overload",
    "numba.core.cgutils:": "get_null_value pack_array unpack_tuple voidptr_t",
    "numba.core.codegen:JITCodeLibrary": "_optimize_final_module _finalize_final_module _finalized",
    "numba.core.codegen:JITCPUCodegen": "magic_tuple",
    "numba.core.compiler:CompileResult": "_rebuild _reduce",
    "numba.core.compiler:Flags": "no_compile no_cpython_wrapper",
    "numba.core.config:": "DISABLE_JIT BOUNDSCHECK OPT LOOP_VECTORIZE SLP_VECTORIZE ENABLE_AVX",
    "numba.core.cpu:CPUContext": "add_linking_libs call_internal",
    "numba.core.cpu:CPUTargetOptions": "parse_as_flags _nrt no_cfunc_wrapper no_rewrites forceinline",
    "numba.core.registry:cpu_target": "options target_context typing_context",
    "numba.core.serialize:": "dumps",
}
ADVICE = "has gone from this numba, and baopen/compiler relies on it: mend that before raising numba's pin"


@pytest.mark.parametrize(
    "name", sorted(IMPORTED | {f"{owner}.{member}" for owner in MEMBERS for member in MEMBERS[owner].split()})
)
def test_a_name_is_still_there(name):
    module, _, path = name.partition(":")
    try:
        reduce(getattr, path.strip(".").split("."), import_module(module))
    except (ImportError, AttributeError):
        pytest.fail(f"{name} {ADVICE}", pytrace=False)


def test_a_dispatcher_still_keeps_its_cache_where_we_replace_it():
    assert "_cache" in vars(import_module("numba").njit(lambda: 0)), f"Dispatcher._cache {ADVICE}"
