"""How kernels are compiled, kept and called. A warm run imports no numba: it loads object code.

Kernels use `jit` for their decorators, and `bits`, `lanes`, `structs` and `rows` for what numba lacks.
`signatures` turns arguments into words, `loader` runs object code, `cache` keeps it and `building` shares
the making of it among processes. In a browser, `prebuilt` takes the place of those three. All LLVM IR and
every import of numba are in `backend`.
"""
