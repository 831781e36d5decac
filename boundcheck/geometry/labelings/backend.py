"""The choice between NumPy and numba, which is loaded only for work that repays it."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache

import numpy as np

from .numpy_steps import settle_euclidean

#: Fewer labelings than this take less time in NumPy than numba takes to load.
_WORTH_LOADING = 512


def euclidean_steps(labelings: int) -> Callable[..., np.ndarray]:
    """The fastest way to settle so many labelings. Set BOUNDCHECK_NUMBA=0 for NumPy alone."""
    wanted = labelings >= _WORTH_LOADING or compiled.cache_info().currsize
    return (compiled() if wanted and os.environ.get("BOUNDCHECK_NUMBA") != "0" else None) or settle_euclidean


@cache
def compiled() -> Callable[..., np.ndarray] | None:
    try:
        from . import numba_steps
    except ImportError:
        return None
    # With NUMBA_DISABLE_JIT it would be a slow loop in Python.
    return numba_steps.settle_in_threads if hasattr(numba_steps.settle_euclidean, "py_func") else None
