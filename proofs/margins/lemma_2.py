"""Lemma 2: the VC dimension on a ball of a Hilbert space

n shattered points are split at random into k and n - k. S is the sum of their squared norms, Q is the squared norm of their
sum, and gap is the mean squared distance between the two centroids.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.vc_hilbert")
step = partial(bc.Lemma, supports=bound, source="Lemma 2")
shared = partial(step, supports=[bound, "margins.vc_hilbert_exact"], source="Lemma 2, mended")
SPLIT = "n integer, k integer, 1 <= k <= n - 1"
POINTS = f"{bound.where}, k integer, k >= 1, 0 <= Q <= n*S, 0 <= S <= n*R^2"
EVEN, ODD = f"n := 2*k, {POINTS}", f"n := 2*k + 1, {POINTS}"
GAP = "(n*S - Q)/(k*(n - k)*(n - 1))"

shared(
    "lem2/centroids",
    "The centroids of the two classes are at least 2 Delta apart. Their difference gives each point the weight 1/k or "
    "-1/(n - k), so gap is S times the mean squared weight, plus Q - S times the mean product of two points' weights.",
    expect="assumed",
    source="Lemma 2",
)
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
