"""How kernels are compiled. All LLVM IR and every import of numba are in this package.

`jit` has the decorators and `cache` keeps their machine code. The rest gives kernels what numba lacks:
`bits`, `lanes` of eight integers, mutable `structs`, and `rows` of weights.
"""
