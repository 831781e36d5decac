"""The exact VC dimension on a ball of a Hilbert space (not in the paper; see docs/papers/margins.md)

lemma_2.py shows that n shattered points need x = R^2/Delta^2 to reach a threshold: n - 1 for even n, and n - 1 - (n - 1)/n^2
for odd n. Here the simplex is shattered at that threshold, and the formula is the last n whose threshold is reached.
"""

from functools import partial

import boundcheck as bc

exact = bc.bound("margins.vc_hilbert_exact")
step = partial(bc.Lemma, supports=exact, source="docs/papers/margins.md", budget=60)
HALF = "k integer, k >= 1"

# Each split of the regular simplex has its centroids as the nearest points of the two hulls. By symmetry their squared distance
# is the mean gap of Lemma 2, with S = n R^2 and Q = 0.
SQUARED_MARGIN = "n^2*R^2/(4*j*(n - j)*(n - 1))"
step("exact/even_simplex", f"{SQUARED_MARGIN} >= R^2/(n - 1)", f"R > 0, {HALF}, n := 2*k, j integer, 1 <= j <= n - 1")
step("exact/odd_split", "j*(n - j) <= k*(k + 1)", f"{HALF}, n := 2*k + 1, j integer")
step("exact/odd_simplex", f"{SQUARED_MARGIN} == R^2/(n - 1 - (n - 1)/n^2)", f"R > 0, {HALF}, n := 2*k + 1, j := k")

# Between two thresholds the formula is the n of the lower one. Together these ranges cover every x > 0.
step("exact/thresholds_rise", "2*k - 1 < 2*k - 2*k/(2*k + 1)^2 < 2*k + 1", HALF)
IN_X = exact.formula.replace("R^2/Delta^2", "x")
step("exact/one_point", f"{IN_X} == 1", "0 < x < 1")
step("exact/which_k", "floor((x + 1)/2) == k", f"{HALF}, 2*k - 1 <= x < 2*k + 1")
IN_K = IN_X.replace("floor((x + 1)/2)", "k")
step("exact/even", f"{IN_K} == 2*k", f"{HALF}, 2*k - 1 <= x < 2*k - 2*k/(2*k + 1)^2")
step("exact/odd", f"{IN_K} == 2*k + 1", f"{HALF}, 2*k - 2*k/(2*k + 1)^2 <= x < 2*k + 1")
