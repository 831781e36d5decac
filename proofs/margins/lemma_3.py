"""Lemma 3: Chernoff's bound

The paper quotes it. This is the usual proof, by exponential moments at t; v is the variance of one term.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.chernoff")
step = partial(bc.Lemma, supports=bound, source="Lemma 3")
TUNED = f"{bound.where}, sigma > 0, t := lambda/(2*sigma)"

step(
    "lem3/markov",
    "Markov's inequality bounds each tail by an exponential moment, and that of an independent sum is the product of its terms'.",
    expect="assumed",
)
step("lem3/quadratic", "exp(t*x) <= 1 + t*x + t^2*x^2", "0 <= t <= 1, -1 <= x <= 1")
step("lem3/one_term", "1 + t^2*v <= exp(t^2*v)", "v >= 0")
step("lem3/t_is_allowed", "0 <= t <= 1", TUNED)
step("lem3/both_tails", f"2*exp(t^2*sigma^2)/exp(t*lambda*sigma) == {bound.formula}", TUNED)
step("lem3/no_variance", f"1 <= {bound.formula}", f"{bound.where}, sigma == 0")
