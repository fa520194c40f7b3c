"""The surrogate's matrices are small, so one thread works on them. SciPy loads on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

from fireteam.search._trials import Values

# The limit is the whole process's, so two searches must not restore each other's.
_LIMITING = threading.Lock()


@contextmanager
def on_one_thread() -> Iterator[None]:
    """BLAS's other threads would gain nothing, and then spin on the cores that games need."""
    with _LIMITING, _libraries().limit(limits=1, user_api="blas"):
        yield


def factor_of(covariance: Values) -> Values:
    """The lower triangle of Cholesky's factorisation, which overwrites the covariance."""
    from scipy.linalg import cholesky

    triangle: Values = cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
    return triangle


def divided(values: Values, triangle: Values) -> Values:
    from scipy.linalg import solve_triangular

    quotient: Values = solve_triangular(triangle, values, lower=True, check_finite=False)
    return quotient


@cache
def _libraries() -> ThreadpoolController:
    # SciPy brings a BLAS of its own, which is found only once it is loaded.
    import scipy.linalg  # noqa: F401

    return ThreadpoolController()
