"""How functions are compiled. This package alone leans on Numba's internals."""

from .cache import compiled
from .kernels import inline, kernel

__all__ = ["compiled", "inline", "kernel"]
