"""How every kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, keep the result on disk, and let other threads run meanwhile."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def brief(function: F) -> F:
    """Compile a kernel that is over sooner than another thread could take its turn."""
    return cast(F, numba.njit(cache=True, error_model="numpy")(function))


def inlined(function: F) -> F:
    """Compile a small helper into the kernels that call it, which saves passing it arrays."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
