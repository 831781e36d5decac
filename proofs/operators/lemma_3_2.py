"""Lemma 3.2: signed sums of rank-one operators

F is the signed sum, and S is the sum of its squared singular values.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("operators.rank_one_sum")
step = partial(bc.Lemma, supports=bound, source="Appendix A.1")
ROUNDS = "T integer, T >= 1"

# F has rank at most T. Hölder's inequality for q < 2, or monotonicity, compares its q-norm and its 2-norm.
step("lem3.2/holder_pair", "1/(2/q) + 1/(2/(2 - q)) == 1", "1 <= q < 2")
step("lem3.2/holder_term", "(s^q)^(2/q) == s^2", "s >= 0, 1 <= q < 2")
step(
    "lem3.2/holder",
    "(S^(q/2)*sum(1^(2/(2 - q)), t, 1, T)^((2 - q)/2))^(1/q) == sqrt(S)*T^(1/q - 1/2)",
    f"S >= 0, 1 <= q < 2, {ROUNDS}",
)
step("lem3.2/small_q", "max(T^(1/q - 1/2), 1) == T^(1/q - 1/2)", f"1 <= q < 2, {ROUNDS}")
step("lem3.2/large_q", "max(T^(1/q - 1/2), 1) == 1", f"q >= 2, {ROUNDS}")

# The cross terms have mean 0, so the mean of S is that of the sum of |v_t|^2 |w_t|^2.
step("lem3.2/one_term", "v^2*w^2 <= c1^2*c2^2", "0 <= v <= c1, 0 <= w <= c2")
step("lem3.2/trace", "sum(c1^2*c2^2, t, 1, T) == (c1*c2)^2*T", ROUNDS)
step(
    "lem3.2/total",
    [
        "max(T^(1/q - 1/2), 1)*sqrt(mean_S) <= max(T^(1/q - 1/2), 1)*sqrt((c1*c2)^2*T)",
        "== max(T^(1/q - 1/2), 1)*c1*c2*T^(1/2)",
        f"== {bound.formula}",
    ],
    f"{bound.where}, 0 <= mean_S <= (c1*c2)^2*T",
)

# The whole lemma, for fixed vectors and for predictable ones.
step = partial(step, budget=60)
F = "sum(s[t]*outer(v[t], w[t]), t, 1, T)"
LOSS = "T^(max(1/2, 1/q) - 1/2)"
LOW_RANK = f"{ROUNDS}, A matrix, rank(A) <= T"
COMPARED = f"schatten(A, q) <= {LOSS}*schatten(A, 2)"
up_to_two = step("lem3.2/up_to_two", COMPARED, f"{LOW_RANK}, 1 <= q <= 2")
from_two = step("lem3.2/from_two", COMPARED, f"{LOW_RANK}, q >= 2")
compared = step("lem3.2/any_q", COMPARED, f"{LOW_RANK}, q >= 1", uses=[up_to_two, from_two])
RANDOM = f"{bound.where}, Z random, Z matrix, rank(Z) <= T"
in_mean = step("lem3.2/in_mean", f"E[schatten(Z, q)] <= {LOSS}*E[schatten(Z, 2)]", RANDOM, uses=[compared])
jensen = step("lem3.2/jensen", "E[Y] <= c1*c2*sqrt(T)", "c1 > 0, c2 > 0, T >= 1, Y random, E[Y^2] <= (c1*c2)^2*T")
from_moment = step(
    "lem3.2/from_moment",
    f"E[schatten(Z, q)] <= {bound.formula}",
    f"{RANDOM}, E[schatten(Z, 2)^2] <= (c1*c2)^2*T",
    uses=[in_mean, jensen.at(Y="schatten(Z, 2)")],
)
one_sign = step(
    "lem3.2/one_sign",
    "(schatten(A + outer(v, w), 2)^2 + schatten(A - outer(v, w), 2)^2)/2 <= schatten(A, 2)^2 + (c1*c2)^2",
    "A matrix, v vector, w vector, norm(v) <= c1, norm(w) <= c2",
)
BOUNDED = f"{ROUNDS}, s[t] rademacher, all(norm(v[t]) <= c1, t, 1, T), all(norm(w[t]) <= c2, t, 1, T)"
for name, kind, part in (("fixed", "vector", "fixed"), ("predictable", "predictable vector", "")):
    where = f"v[t] {kind}, w[t] {kind}, {BOUNDED}"
    moment = step(f"lem3.2/{name}_moment", f"E[schatten({F}, 2)^2] <= (c1*c2)^2*T", where, uses=[one_sign])
    step(f"lem3.2/{name}_theorem", bound.statement(part), uses=[moment, from_moment.at(Z=F)])
