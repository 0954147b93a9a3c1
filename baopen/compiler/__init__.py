"""How kernels are compiled, cached and called. A warm run imports no numba: it loads object code.

Kernels use `jit` for their decorators, and `bits`, `structs` and `rows` for what numba lacks. `signatures`
turns arguments into words, `loader` runs object code, `cache` keeps it on disk, and `building` shares the
compiling among processes. In a browser, `loader` finds every kernel in one prebuilt library. All LLVM IR and
every import of numba are in `backend`.
"""
