"""Mistakes, regrets and rates, measured by running the algorithms."""

from __future__ import annotations

import itertools
import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from ...entries.bound import Bound
from ...terms import apply
from .rows import Measured, dot, tables

perceptron = Bound(
    "classics.perceptron",
    "R^2/gamma^2",
    where="R > 0, gamma > 0",
    quantity="the perceptron's mistakes, on points of norm at most R that a unit vector separates with margin gamma",
    source="The perceptron's mistake bound",
)
# t counts the mistakes, since no other round changes the weights.
perceptron.theorem(
    "M",
    "M integer, M >= 0, w[t] vector, x[t] vector, u vector, norm(u) <= 1, norm(w[1]) == 0, all(abs(y[t]) == 1, t, 1, M), "
    "all(norm(x[t]) <= R, t, 1, M), all(y[t]*inner(u, x[t]) >= gamma, t, 1, M), all(y[t]*inner(w[t], x[t]) <= 0, t, 1, M), "
    "all(w[t + 1] == w[t] + y[t]*x[t], t, 1, M)",
)

online_gradient_descent = Bound(
    "classics.online_gradient_descent",
    "D^2/(2*eta) + eta*G^2*T/2",
    where="T integer, T >= 1, eta > 0, D >= 0, G >= 0",
    quantity="the regret of projected steps of size eta on convex losses with gradients at most G, against a point within D",
    source="Online gradient descent",
)
# The last condition holds for the plain step, and for its projection on any convex set that holds u.
online_gradient_descent.theorem(
    "sum(f[t](w[t]) - f[t](u), t, 1, T)",
    "w[t] vector, u vector, f[t] convex, norm(w[1] - u) <= D, all(norm(grad(f[t], w[t])) <= G, t, 1, T), "
    "all(norm(w[t + 1] - u) <= norm(w[t] - eta*grad(f[t], w[t]) - u), t, 1, T)",
)

hedge = Bound(
    "classics.hedge",
    "log(K)/eta + eta*T/8",
    where="T integer, T >= 1, K integer, K >= 1, eta > 0",
    quantity="the regret of exponential weights against the best of K experts, for losses in [0, 1]",
    source="Hedge",
    trivial="T",
)
hedge.theorem(
    "sum(sum(w[t, i]*l[t, i], i, 1, K)/sum(w[t, i], i, 1, K), t, 1, T) - minover(sum(l[t, i], t, 1, T), i, 1, K)",
    "all(all(0 <= l[t, i] <= 1, i, 1, K), t, 1, T), all(w[1, i] == 1, i, 1, K), "
    "all(all(w[t + 1, i] == w[t, i]*exp(-eta*l[t, i]), i, 1, K), t, 1, T)",
)

elliptical_potential = Bound(
    "classics.elliptical_potential",
    "2*d*log(1 + T*L^2/(d*lambda))",
    where="T integer, T >= 1, d integer, d >= 1, L >= 0, lambda > 0",
    quantity="the sum of min(1, x_t' V_t^-1 x_t), where V_t is lambda*I plus the earlier x_s x_s', for |x_t| <= L in R^d",
    source="The elliptical potential lemma",
    trivial="T",
)
elliptical_potential.theorem(
    "sum(min(1, inner(x[t], inv(V[t])*x[t])), t, 1, T)",
    "x[t] vector, V[t] pd, d == dim, V[1] == lambda*Id, all(V[t + 1] == V[t] + outer(x[t], x[t]), t, 1, T), "
    "all(norm(x[t]) <= L, t, 1, T)",
)

sgd = Bound(
    "classics.sgd",
    "4*G^2/(mu^2*T)",
    where="T integer, T >= 1, mu > 0, G > 0",
    quantity="E|w_T - w*|^2 after steps of size 1/(mu*t) on a mu-strongly convex function, with E|gradient|^2 <= G^2",
    source="Stochastic gradient descent",
    note="The theorem starts from the recurrence for the mean squared distance r[t].",
)
sgd.theorem(
    "r[T]",
    "all(r[t] >= 0, t, 1, T), r[1] <= 4*G^2/mu^2, all(r[t + 1] <= (1 - 2/t)*r[t] + G^2/(mu^2*t^2), t, 1, T - 1)",
)


def _basis(d: int) -> list[list[int]]:
    return [[2 * (i == k) for i in range(d)] for k in range(d)]


@perceptron.test(points=tables(st.integers(-4, 4), 5, 12), extremal=[{"points": _basis(4)}], cases=40, climb=40)
def until_separated(points: list[list[int]]) -> Measured | None:
    """The mistakes in as many passes as it takes, with the labels that the vector of ones gives. A basis attains the bound."""
    labelled = [(x, 1 if sum(x) > 0 else -1) for x in points if sum(x)]
    if not labelled:
        return None
    weights, mistakes = [0] * len(points[0]), 0
    while wrong := [(x, y) for x, y in labelled if y * dot(weights, x) <= 0]:
        x, y = wrong[0]
        weights, mistakes = [old + y * entry for old, entry in zip(weights, x, strict=True)], mistakes + 1
    margin = min(abs(sum(x)) for x, _ in labelled) / apply("sqrt", len(weights))
    return mistakes, {"R": apply("sqrt", max(dot(x, x) for x, _ in labelled)), "gamma": margin}


@online_gradient_descent.test(
    slopes=tables(st.integers(-3, 3), 3, 30),
    steps=st.integers(1, 24),
    extremal=[{"slopes": [[2]] * 4, "steps": 8}, {"slopes": [[2], [-2]] * 10, "steps": 2}],
    cases=40,
    climb=40,
)
def linear_losses(slopes: list[list[int]], steps: int) -> Measured:
    """The exact regret on linear losses in the cube [-1, 1]^d, from its centre, against its best corner."""
    eta, at, loss = Fraction(1, steps), [Fraction(0)] * len(slopes[0]), Fraction(0)
    for slope in slopes:
        loss += dot(slope, at)
        at = [max(Fraction(-1), min(Fraction(1), old - eta * entry)) for old, entry in zip(at, slope, strict=True)]
    regret = loss + sum(abs(sum(column)) for column in zip(*slopes, strict=True))
    steepest = max(dot(slope, slope) for slope in slopes)
    return regret, {"T": len(slopes), "eta": eta, "D": apply("sqrt", len(at)), "G": apply("sqrt", steepest)}


@hedge.test(
    losses=tables(st.integers(0, 4), 6, 30),
    tenths=st.integers(1, 30),
    extremal=[{"losses": [[0, 4, 4, 4]] * 60, "tenths": 1}, {"losses": [[4, 0], [0, 4]] * 200, "tenths": 5}],
    cases=40,
    climb=40,
)
def exponential_weights(losses: list[list[int]], tenths: int) -> Measured:
    """The regret on losses in quarters. One perfect expert presses on the first term, and two that alternate on the second."""
    table = np.array(losses) / 4
    weights = np.exp(-tenths / 10 * (table.cumsum(0) - table))
    regret = ((weights * table).sum(1) / weights.sum(1)).sum() - table.sum(0).min()
    return float(regret), {"T": len(losses), "K": len(losses[0]), "eta": Fraction(tenths, 10)}


@elliptical_potential.test(
    points=tables(st.integers(-3, 3), 3, 10),
    passes=st.integers(1, 20),
    ridge=st.integers(1, 12),
    extremal=[{"points": _basis(3), "passes": 6, "ridge": 4}, {"points": [[2**k] for k in range(3)], "passes": 9, "ridge": 9}],
    cases=40,
    climb=40,
)
def ridge_leverages(points: list[list[int]], passes: int, ridge: int) -> Measured:
    """The sum on some passes through a few points, by solving each linear system."""
    stream, d = np.array(points * passes, float), len(points[0])
    outers = stream[:, :, None] * stream[:, None, :]
    solved = np.linalg.solve(ridge * np.eye(d) + outers.cumsum(0) - outers, stream[:, :, None])[:, :, 0]
    longest = apply("sqrt", max(dot(x, x) for x in points))
    return math.fsum(np.minimum(1, (solved * stream).sum(1))), {"T": len(stream), "d": d, "L": longest, "lambda": ridge}


@sgd.test(
    T=st.integers(1, 9),
    mu=st.integers(1, 3),
    noise=st.integers(1, 4),
    start=st.integers(0, 6),
    extremal=[{"T": 2, "mu": 2, "noise": 3, "start": 0}],
    cases=25,
    climb=15,
)
def noisy_parabola(T: int, mu: int, noise: int, start: int) -> Measured:
    """The exact mean over all paths on mu*w^2/2, where each gradient is off by the noise, up or down."""
    places, largest = [Fraction(start)], Fraction(mu**2 * start**2 + noise**2)
    for t in range(1, T):
        moves = [(w, mu * w + sign * noise) for w, sign in itertools.product(places, (-1, 1))]
        largest = max(largest, Fraction(sum(slope**2 for _, slope in moves), len(moves)))
        places = [w - slope / (mu * t) for w, slope in moves]
    return Fraction(dot(places, places), len(places)), {"T": T, "mu": mu, "G": apply("sqrt", largest)}
