"""Lemma 3: Chernoff's bound

The paper quotes it. This is the usual proof, by exponential moments at t; v is the variance of one term.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.chernoff")
step = partial(bc.Lemma, supports=bound, source="Lemma 3")
TUNED = f"{bound.where}, sigma > 0, t := lambda/(2*sigma)"

step("lem3/quadratic", "exp(t*x) <= 1 + t*x + t^2*x^2", "0 <= t <= 1, -1 <= x <= 1")
step("lem3/one_term", "1 + t^2*v <= exp(t^2*v)", "v >= 0")
step("lem3/t_is_allowed", "0 <= t <= 1", TUNED)
step("lem3/both_tails", f"2*exp(t^2*sigma^2)/exp(t*lambda*sigma) == {bound.formula}", TUNED)
step("lem3/no_variance", f"1 <= {bound.formula}", f"{bound.where}, sigma == 0")

# The whole lemma.
step = partial(step, budget=60)
ONE_TERM = "X random, -1 <= X <= 1, -1 <= t <= 1"
parabola = step("lem3/parabola", "E[exp(t*X)] <= 1 + t*E[X] + t^2*E[X^2]", ONE_TERM)
one_moment = step("lem3/one_moment", "E[exp(t*X)] <= exp(t^2*E[X^2])", f"{ONE_TERM}, E[X] == 0", uses=[parabola])
INDEPENDENT, SUM = "n integer, n >= 1, X[i] random, independent(X)", "sum(X[i], i, 1, n)"
TERMS = f"{INDEPENDENT}, all(-1 <= X[i] <= 1, i, 1, n), all(E[X[i]] == 0, i, 1, n), sum(E[X[i]^2], i, 1, n) == sigma^2"
product = step(
    "lem3/product",
    f"E[exp(t*{SUM})] <= exp(t^2*sum(v[i], i, 1, n))",
    f"{INDEPENDENT}, all(E[exp(t*X[i])] <= exp(t^2*v[i]), i, 1, n)",
)
moment = step(
    "lem3/moment",
    f"E[exp(t*{SUM})] <= exp(t^2*sigma^2)",
    f"{TERMS}, -1 <= t <= 1",
    uses=[product.at({"v[i]": "E[X[i]^2]"}), one_moment],
)
markov = step("lem3/markov", "P[abs(Z) >= u] <= exp(-t*u)*(E[exp(t*Z)] + E[exp(-t*Z)])", "Z random, t >= 0")
THE_BOUND, RATE = f"P[abs({SUM}) >= lambda*sigma] <= {bound.formula}", "lambda/(2*sigma)"
varying = step(
    "lem3/varying",
    THE_BOUND,
    f"{bound.where}, sigma > 0, {TERMS}",
    uses=[markov.at(Z=SUM, u="lambda*sigma", t=RATE), moment.at(t=RATE), moment.at(t=f"-({RATE})")],
)
steady = step("lem3/steady", f"P[abs(Z) >= lambda*sigma] <= {bound.formula}", f"{bound.where}, sigma <= 0, Z random")
step("lem3/theorem", bound.statement(), uses=[varying, steady])
