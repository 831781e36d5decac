"""The operations of the language on arrays. nan means "no value". Sums that cancel to rounding error are exactly 0.

A number has the axes (instance, outcome); a vector has one more, and a matrix two. Any axis but the last ones may have length 1.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from .tracked import TIE, Array, Tracked, floats, like, tracked

#: Beyond this, exp overflows.
LARGEST_EXPONENT = 690
_SPECTRAL_TIE = 1e-12


def add(a: Array, b: Array) -> Array:
    total = a + b
    return total if total.dtype == object else total * (abs(total) > TIE * abs(a))


def subtract(a: Array, b: Array) -> Array:
    total = a - b
    return total if total.dtype == object else total * (abs(total) > TIE * abs(a))


def added(terms: Array, axis: int) -> Array:
    total = terms.sum(axis)
    return total if total.dtype == object else total * (abs(total) > TIE * abs(terms).sum(axis))


def divide(a: Array, b: Array) -> Array:
    return a / np.where(floats(b) == 0, np.nan, b)


def _power(base: Array, exponent: Array) -> Array:
    return np.where((base == 0) & (exponent < 0), np.nan, base**exponent + 0 * (base + exponent))


def _logarithm(x: Array, base: Array = None) -> Array:
    value = np.log(np.where(x > 0, x, np.nan))
    value = value * (abs(value) > TIE / 10)
    return value if base is None else divide(value, _logarithm(base))


def _special(name: str, inside: Callable[[Array], Array] | None = None) -> Callable[..., Array]:
    def compute(*arguments: Array) -> Array:
        import scipy.special

        value = np.real(getattr(scipy.special, name)(*arguments))
        return value if inside is None else np.where(inside(arguments[0]), value, np.nan)

    return compute


def _off_poles(x: Array) -> Array:
    return (x > 0) | (x != np.round(x))


_gamma = _special("gamma", _off_poles)
_ON_FLOATS: dict[str, Callable[..., Array]] = {
    **{name: getattr(np, name) for name in ("sqrt", "sin", "cos", "tan", "asin", "acos", "atan")},
    **{name: getattr(np, name) for name in ("sinh", "cosh", "tanh", "asinh", "acosh")},
    "pow": _power,
    "exp": lambda x: np.exp(np.minimum(x, LARGEST_EXPONENT)),
    "log": _logarithm,
    "log2": lambda x: _logarithm(x) / np.log(2),
    "log10": lambda x: _logarithm(x) / np.log(10),
    "atanh": lambda x: np.atanh(np.where(abs(x) < 1, x, np.nan)),
    "floor": lambda x: np.floor(x + TIE * abs(x)),
    "ceil": lambda x: np.ceil(x - TIE * abs(x)),
    "sgn": np.sign,
    "erf": _special("erf"),
    "erfc": _special("erfc"),
    "gamma": _gamma,
    "factorial": lambda x: _gamma(x + 1),
    "loggamma": _special("gammaln", lambda x: x > 0),
    "digamma": _special("digamma", _off_poles),
    "zeta": _special("zeta", lambda x: x != 1),
    "lambertw": _special("lambertw", lambda x: x >= -np.exp(-1)),
    "binomial": _special("binom"),
}


def _on_either(op: str) -> Callable[..., Array]:
    on_floats = _ON_FLOATS[op]

    def compute(*arguments: Array) -> Array:
        if all(argument.dtype != object for argument in arguments):
            return on_floats(*arguments)
        near = on_floats(*map(floats, arguments))
        if op in ("floor", "ceil", "sgn"):
            return tracked(near)
        return np.frompyfunc(lambda *parts: Tracked.applied(op, *parts), len(arguments) + 1, 1)(near, *map(tracked, arguments))

    return compute


sqrt, power = _on_either("sqrt"), _on_either("pow")


def transpose(matrix: Array) -> Array:
    return matrix.swapaxes(-1, -2)


def times(matrix: Array, other: Array) -> Array:
    product = matrix @ other
    return product if product.dtype == object else product * (abs(product) > TIE * (abs(matrix) @ abs(other)))


def norm(x: Array, p: Array = None) -> Array:
    if p is None:
        return sqrt((x * x).sum(-1))
    largest = abs(x).max(-1)
    if np.isinf(floats(p)).all():
        return largest
    unit = np.where(floats(largest) > 0, largest, 1) if x.dtype != object else like(x, np.ones((1, 1)))
    return np.where(
        floats(p) >= 1, unit * power(power(abs(x) / unit[..., None], p[..., None]).sum(-1), divide(p * 0 + 1, p)), np.nan
    )


def _cleaned(matrix: Array) -> tuple[Array, Array]:
    """The matrix with 0 where LAPACK would choke, and an addend that is nan there."""
    near = floats(matrix)
    is_finite = np.isfinite(near).all((-1, -2))
    return np.where(is_finite[..., None, None], near, 0), np.where(is_finite, 0, np.nan)


def _without_noise(values: Array) -> Array:
    return values * (abs(values) > _SPECTRAL_TIE * abs(values).max(-1, keepdims=True))


def spectrum(matrix: Array) -> tuple[Array, Array]:
    """Rising eigenvalues, which are nan unless the matrix is symmetric, and eigenvectors. Both are floats."""
    near, fault = _cleaned(matrix)
    is_symmetric = abs(near - transpose(near)).max((-1, -2)) <= 1e-9 * abs(near).max((-1, -2))
    values, vectors = np.linalg.eigh(near)
    return _without_noise(values) + np.where(is_symmetric, fault, np.nan)[..., None], vectors


def _singular_values(matrix: Array) -> Array:
    near, fault = _cleaned(matrix)
    return _without_noise(np.linalg.svd(near, compute_uv=False)) + fault[..., None]


def _schatten(matrix: Array, p: Array) -> Array:
    if (floats(p) == 2).all():
        return sqrt((matrix * matrix).sum((-1, -2)))
    return norm(like(matrix, _singular_values(matrix)), p)


def _determinant(matrix: Array) -> Array:
    near, fault = _cleaned(matrix)
    value = np.linalg.det(near)
    return value * (abs(value) > _SPECTRAL_TIE * np.sqrt((near * near).sum(-1)).prod(-1)) + fault


def inverse(matrix: Array) -> Array:
    is_regular = (abs(_determinant(matrix)) > 0)[..., None, None]
    regular = np.where(is_regular, floats(matrix), np.eye(matrix.shape[-1]))
    return like(matrix, np.where(is_regular, np.linalg.inv(regular), np.nan))


def _spectral(op: str) -> Callable[[Array], Array]:
    def compute(matrix: Array) -> Array:
        values, vectors = spectrum(matrix)
        return like(matrix, (vectors * _ON_FLOATS[op](values)[..., None, :]) @ transpose(vectors))

    return compute


def _rank(matrix: Array) -> Array:
    return like(matrix, np.sign(_singular_values(matrix)).sum(-1))


OPERATIONS: dict[str, Callable[..., Any]] = {
    **{op: _on_either(op) for op in _ON_FLOATS},
    **dict.fromkeys(("add", "plus"), add),
    **dict.fromkeys(("sub", "minus"), subtract),
    **dict.fromkeys(("neg", "opposite"), np.negative),
    "mul": np.multiply,
    "div": divide,
    "abs": abs,
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
    "inner": lambda x, y: added(x * y, -1),
    "outer": lambda x, y: x[..., :, None] * y[..., None, :],
    "norm": norm,
    "schatten": _schatten,
    "transpose": transpose,
    "trace": lambda matrix: added(matrix.diagonal(0, -2, -1), -1),
    "det": lambda matrix: like(matrix, _determinant(matrix)),
    "rank": _rank,
    "inv": inverse,
    "eigmin": lambda matrix: like(matrix, spectrum(matrix)[0][..., 0]),
    "eigmax": lambda matrix: like(matrix, spectrum(matrix)[0][..., -1]),
    "expm": _spectral("exp"),
    "logm": _spectral("log"),
    "sqrtm": _spectral("sqrt"),
}
