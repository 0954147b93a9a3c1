"""The private parts of numba that `baopen.compiler` relies on. Nothing here imports that package."""

import ast
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

COMPILER = Path(__file__).parents[2] / "baopen" / "compiler" / "backend"
IMPORTED = {
    f"{node.module}:{alias.name}"
    for path in COMPILER.glob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    if isinstance(node, ast.ImportFrom) and node.module.startswith("numba")
    for alias in node.names
}
# What is called, set or overridden on those. An override of a name that has gone would fail silently.
MEMBERS = {
    "numba.core.cgutils:": "alloca_once alloca_once_value for_range if_unlikely is_not_null pack_array "
    "printf unpack_tuple",
    "numba.core.typing.templates:AttributeTemplate": "generic_resolve",
    "numba.core.codegen:JITCodeLibrary": "add_ir_module add_linking_library finalize _finalized",
    "numba.core.codegen:CPUCodeLibrary": "_get_module_for_linking",
    "numba.core.compiler:Flags": "no_compile no_cpython_wrapper no_cfunc_wrapper",
    "numba.core.config:": "DISABLE_JIT",
    "numba.core.cpu:CPUContext": "add_linking_libs call_internal push_code_library",
    "numba.core.base:BaseContext": "call_internal_no_propagate",
    "numba.core.cpu:CPUTargetOptions": "parse_as_flags _nrt no_rewrites forceinline",
    "numba.core.registry:cpu_target": "options target_context typing_context",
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
