"""Lemma 2: the VC dimension on a ball of a Hilbert space

n shattered points are split at random into k and n - k. S is the sum of their squared norms, Q is the squared norm of their
sum, and gap is the mean squared distance between the two centroids.
"""

from functools import partial

import boundcheck as bc
from boundcheck.papers.margins.margin_theorems import SHATTERED

bound = bc.bound("margins.vc_hilbert")
step = partial(bc.Lemma, supports=bound, source="Lemma 2")
shared = partial(step, supports=[bound, "margins.vc_hilbert_exact"], source="Lemma 2, mended")
SPLIT = "n integer, k integer, 1 <= k <= n - 1"
POINTS = f"{bound.where}, k integer, k >= 1, 0 <= Q <= n*S, 0 <= S <= n*R^2"
EVEN, ODD = f"n := 2*k, {POINTS}", f"n := 2*k + 1, {POINTS}"
GAP = "(n*S - Q)/(k*(n - k)*(n - 1))"

# The centroids of the two classes are at least 2 Delta apart. Their difference gives each point the weight 1/k or -1/(n - k), so
# gap is S times the mean squared weight, plus Q - S times the mean product of two points' weights.
shared("lem2/squared_weight", "k/n*(1/k)^2 + (n - k)/n*(1/(n - k))^2 == 1/(k*(n - k))", SPLIT)
shared(
    "lem2/two_weights",
    "(k*(k - 1)/k^2 - 2*k*(n - k)/(k*(n - k)) + (n - k)*(n - k - 1)/(n - k)^2)/(n*(n - 1)) == -1/(k*(n - k)*(n - 1))",
    SPLIT,
)
shared("lem2/gap", f"S/(k*(n - k)) - (Q - S)/(k*(n - k)*(n - 1)) == {GAP}", SPLIT)

step(
    "lem2/even_gap",
    f"{GAP} == k^(-2)*((2*k + 1)/(2*k)*S - Q/(2*k))",
    EVEN,
    expect="refuted",
    repair=f"{GAP} == k^(-2)*(2*k/(2*k - 1)*S - Q/(2*k - 1))",
    note="Two points fall on one side with probability (k - 1)/(2k - 1). The lemma survives for even n.",
)
step("lem2/even", ["k^(-2)*((2*k + 1)/(2*k)*S - Q/(2*k)) <= 4*(n + 1)/n^2*R^2", "< 4*R^2/(n - 1)"], EVEN)
step(
    "lem2/even_size",
    "n < R^2/Delta^2 + 1",
    f"{EVEN}, 4*Delta^2 <= {GAP}",
    expect="refuted",
    repair="n <= R^2/Delta^2 + 1",
    note="Two opposite points attain equality. The weak inequality is enough for the lemma.",
)
step("lem2/largest_n", f"n == {bound.formula}", f"{bound.where}, n integer, n <= R^2/Delta^2 + 1 < n + 1")

step(
    "lem2/odd_gap",
    f"{GAP} == (S*(1 + 1/(2*n)) - Q/(2*n))/(k*(k + 1))",
    ODD,
    expect="refuted",
    repair=f"{GAP} == (S*(1 + 1/(n - 1)) - Q/(n - 1))/(k*(k + 1))",
    note="With n - 1 in place of 2n the lemma does not follow for odd n, and it can be too small by 1.",
)
step("lem2/odd_drop", "(S*(1 + 1/(2*n)) - Q/(2*n))/(k*(k + 1)) <= S*(1 + 1/(2*n))/(k*(k + 1))", ODD)
step(
    "lem2/odd_radius",
    "S*(1 + 1/(2*n))/(k*(k + 1)) == (4*k + 3)/(2*k*(2*k + 1)*(k + 1))*((2*k + 1)*R^2)",
    ODD,
    expect="refuted",
    repair="S*(1 + 1/(2*n))/(k*(k + 1)) <= (4*k + 3)/(2*k*(2*k + 1)*(k + 1))*((2*k + 1)*R^2)",
    note="A harmless misprint: this is an equality only if every point lies on the sphere.",
)
step("lem2/odd_last", "(4*k + 3)/(2*k*(2*k + 1)*(k + 1))*((2*k + 1)*R^2) < 4*R^2/(n - 1)", ODD)

# What the true gap gives for odd n.
shared("lem2/odd_size", "n - 1 - (n - 1)/n^2 <= R^2/Delta^2", f"{ODD}, 4*Delta^2 <= {GAP}")
step("lem2/two_ninths", "(n - 1)/n^2 <= 2/9", "n integer, n >= 3", source="Lemma 2, mended")
step(
    "lem2/statement",
    f"n <= {bound.formula}",
    f"{bound.where}, k integer, k >= 1, n := 2*k + 1, n - 1 - (n - 1)/n^2 <= R^2/Delta^2",
    expect="refuted",
    repair=f"n <= {bound.repaired.formula}",
    note="The regular simplex of n vertices is shattered under this condition. Theorem 6, which uses the lemma, stands.",
)
step(
    "lem2/largest_n_mended",
    f"n == {bound.repaired.formula}",
    f"{bound.where}, n integer, n - 1 - 2/9 <= R^2/Delta^2 < n - 2/9",
    source="Lemma 2, mended",
)

# The counting argument, over all labelings at once. Centred at their mean, the points have a signed sum that is long for each
# labeling that is not too uneven, and short on average.
step = partial(step, source="Lemma 2, by averaging", budget=60)
SIZE, SIGNS = "n integer, n >= 1", "sum(s[i], i, 1, n)"
CENTRED, VALUE = "(x[i] - sum(x[k], k, 1, n)/n)", "(inner(u, x[i]) + b)"
SIGNED, LABELS = f"sum(s[i]*{CENTRED}, i, 1, n)", f"{SIZE}, all(s[i]^2 == 1, i, 1, n)"
weighted = step(
    "lem2/weighted",
    f"sum(s[i]*z[i], i, 1, n) - m*sum(z[i], i, 1, n) >= Delta*(n - m*{SIGNS})",
    f"{LABELS}, -1 <= m <= 1, all(s[i]*z[i] >= Delta, i, 1, n)",
)
balance = step("lem2/balance", f"-1 <= {SIGNS}/n <= 1", LABELS)
GAIN, VECTORS = f"sum(s[i]*{VALUE}, i, 1, n) - {SIGNS}/n*sum({VALUE}, i, 1, n)", "x[i] vector, u vector"
long = step(
    "lem2/long",
    f"{GAIN} >= Delta*(n - {SIGNS}^2/n)",
    f"{LABELS}, {VECTORS}, all(s[i]*{VALUE} >= Delta, i, 1, n)",
    uses=[balance, weighted.at({"z[i]": VALUE, "m": f"{SIGNS}/n"})],
)
shifted = step("lem2/shifted", f"{GAIN} == inner(u, {SIGNED})", f"{SIZE}, {VECTORS}")
along = step("lem2/along", "inner(u, v) <= norm(v)", "u vector, v vector, norm(u) <= 1")
short = step(
    "lem2/short", f"{GAIN} <= norm({SIGNED})", f"{SIZE}, {VECTORS}, norm(u) <= 1", uses=[shifted, along.at(u="u", v=SIGNED)]
)
variance = step("lem2/variance", f"E[{SIGNS}^2] == n", f"{SIZE}, s[i] rademacher")
in_mean = step(
    "lem2/in_mean",
    "E[Z] >= Delta*(n - 1)",
    f"Delta > 0, {SIZE}, s[i] rademacher, Z sign_dependent, Z >= Delta*(n - {SIGNS}^2/n)",
    uses=[variance],
)
orthogonal = step(
    "lem2/orthogonal",
    "E[norm(sum(s[i]*y[i], i, 1, n))]^2 <= sum(norm(y[i])^2, i, 1, n)",
    f"{SIZE}, s[i] rademacher, y[i] vector",
)
centring = step("lem2/centring", f"sum(norm({CENTRED})^2, i, 1, n) <= sum(norm(x[i])^2, i, 1, n)", f"{SIZE}, x[i] vector")
in_the_ball = step(
    "lem2/in_the_ball", "sum(norm(x[i])^2, i, 1, n) <= n*R^2", f"{SIZE}, x[i] vector, all(norm(x[i]) <= R, i, 1, n)"
)
monotone = step("lem2/monotone", "E[Y] <= E[Z]", "Y random, Z random, Y <= Z")
on_average = step(
    "lem2/on_average",
    f"E[norm({SIGNED})] >= Delta*(n - 1)",
    f"{bound.where}, {SHATTERED}",
    uses=[in_mean.at(Z=GAIN), monotone.at(Y=GAIN, Z=f"norm({SIGNED})"), long, short],
)
COUNT = "(Delta*(n - 1))^2 <= n*R^2"
spread = step(
    "lem2/spread",
    f"E[norm({SIGNED})]^2 <= n*R^2",
    f"{SIZE}, s[i] rademacher, x[i] vector, all(norm(x[i]) <= R, i, 1, n)",
    uses=[orthogonal.at({"y[i]": CENTRED}), centring, in_the_ball],
)
both_ways = step("lem2/both_ways", COUNT, "Delta > 0, n >= 1, mean >= Delta*(n - 1), mean^2 <= n*R^2")
counting = step(
    "lem2/counting",
    COUNT,
    f"{bound.where}, {SHATTERED}",
    uses=[on_average, spread, both_ways.at(mean=f"E[norm({SIGNED})]")],
)
below = step("lem2/below", "n < R^2/Delta^2 + 2", f"Delta > 0, n >= 1, {COUNT}")
next_whole = step("lem2/next_whole", "n <= m + 1", "n integer, m integer, n < m + 2")
solved = step("lem2/solved", "n <= m + 1", f"Delta > 0, {SIZE}, m integer, {COUNT}, R^2 == m*Delta^2", uses=[below, next_whole])
is_whole = step("lem2/is_whole", f"{bound.formula} == m + 1", f"{bound.where}, m integer, R^2 == m*Delta^2")
step("lem2/theorem", bound.statement("whole_ratio"), uses=[counting, solved.at(n="n"), is_whole])

# The same, of the dimension. The Hilbert spaces are those of type 2 with the constant 1.
meaning = step(
    "lem2/dimension",
    "vc(R, Delta, 1, 2) == n",
    f"{bound.where}, {SHATTERED}",
    expect="assumed",
    exists="n, x, s, u, b",
    model={"vc(R, Delta, T, p)": 1, "n": 1, "x[i]": 0, "u": 0, "b": "s[1]*Delta"},
    source="What the dimension means: so many points of the ball are shattered",
)
whole_ratio = step(
    "lem2/whole_ratio",
    "vc(R, Delta, 1, 2) <= m + 1",
    f"{bound.where}, m integer, R^2 == m*Delta^2",
    uses=[meaning, counting, solved.at(n="n", m="m")],
)
alone = step("lem2/alone", "n <= 1", f"Delta > 0, {SIZE}, {COUNT}, 3*R^2 <= Delta^2")
small_ball = step(
    "lem2/small_ball", "vc(R, Delta, 1, 2) <= 1", f"{bound.where}, 3*R^2 <= Delta^2", uses=[meaning, counting, alone.at(n="n")]
)
