"""The compiler proper, which only a cold run imports. It uses private parts of numba.

`compiling` turns a kernel into object code, and `words` writes its entry and the built-ins for structs.
`lanes` teaches numba the vector types. `bits` and `rows` hold the LLVM IR of the functions that the modules
of those names declare.
"""
