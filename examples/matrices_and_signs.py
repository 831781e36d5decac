"""Conjectures that are no formula: boundcheck tests any function that returns the two sides of `left <= right`."""

import numpy as np

import boundcheck as bc

s, g = bc.schatten, bc.geometry
pair = {"A": bc.strategies.matrices(shape=(2, 2)), "B": bc.strategies.matrices(shape=(2, 2))}


def ideal(A, B):
    """True: an operator norm may be taken out of any Schatten norm. A test can only ever say `tested`."""
    return s.norm(A @ B, 3), s.norm(A, np.inf) * s.norm(B, 3)


def commuting(A, B):
    """False: AB and BA have the same eigenvalues, but not the same singular values."""
    return s.norm(A @ B, 1), s.norm(B @ A, 1)


def fourth_moment(a):
    """False: for random signs the constant is 3, though 2.5 serves for up to four entries."""
    return g.rademacher_moment(a[:, None], power=4).value, 2.5 * np.sum(a**2) ** 2


print(bc.test(ideal, given=pair, cases=200))
print(bc.test(commuting, given=pair))
print(bc.test(fourth_moment, given={"a": bc.strategies.vectors(max_size=8)}))
