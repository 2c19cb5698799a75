"""All that knows Numba or LLVM: the decorators, their cache, and helpers for kernels."""
