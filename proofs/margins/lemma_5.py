"""Lemma 5: the VC dimension on a ball of l_p, from below

n basis vectors are split by a hyperplane through 0 whose coefficients are signs. x is a point of that hyperplane.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.vc_banach_lower")
step = partial(bc.Lemma, supports=bound, source="Lemma 5")
assume = partial(step, expect="assumed")
BASIS = "1 < p <= 2, n integer, n >= 1"

# By symmetry only the distance from e_1 matters. The power-mean inequality bounds it by the l_1 distance.
step("lem5/exponent", "n^(1/p)*(length/n) == n^((1 - p)/p)*length", BASIS)
# same and other sum the remaining coordinates of x on the two sides.
step(
    "lem5/distance",
    ["abs(1 - x1) + abs(same) + abs(other) >= 1 - (x1 + same) + other", "== 1"],
    "x1 + same - other == 0",
)
step("lem5/count", f"{bound.formula} == n", f"R > 0, {BASIS}, Delta := R*n^((1 - p)/p)")
step("lem5/exponent_falls", "p/(p - 1) > larger/(larger - 1)", "2 <= p < larger")
step(
    "lem5/whole_number",
    f"{bound.repaired.formula} == {bound.formula}",
    bound.where,
    expect="refuted",
    repair=step("lem5/round_down", "R*n^((1 - p)/p) >= Delta", f"{bound.where}, 1 <= n <= {bound.formula}"),
    note="The proof covers the Delta at which the bound is a whole number. For the others it gives the bound rounded down.",
)
step(
    "lem5/largest_n",
    f"n == {bound.repaired.formula}",
    f"{bound.where}, n integer, n <= {bound.formula} < n + 1",
    source="Lemma 5, mended",
)

# The rounding matters: at p = 3/2, R = 1 and Delta = 25/32 no three points are shattered.
refutation = partial(step, source="Lemma 5, refuted")
# Each of three shattered points is 2 Delta from the midpoint of the others, and so two thirds of that from their centroid. In
# each coordinate their entries are a multiple of (1, u, v) in some order, with |u| and |v| at most 1. Summed over the
# coordinates, the centring inequality leaves one of three points of the unit ball nearer than that.
refutation(
    "lem5/centring",
    [
        "mean := (1 + u + v)/3",
        "abs(1 - mean)^(3/2) + abs(u - mean)^(3/2) + abs(v - mean)^(3/2) < (2/3*2*25/32)^(3/2)*(1 + abs(u)^(3/2) + abs(v)^(3/2))",
    ],
    "-1 <= u <= 1, -1 <= v <= 1",
    budget=60,
)
refutation(
    "lem5/statement",
    f"2 >= {bound.formula_at(R=1, Delta='25/32', p='3/2')}",
    expect="refuted",
    repair=f"2 >= {bound.repaired.formula_at(R=1, Delta='25/32', p='3/2')}",
    note="The dimension there is 2. Only the claim about l_p fails, and only by rounding; no other result uses it.",
)

# The whole lemma, mended. d leads from one of the points R*e_i to the hyperplane of a labeling s.
step = partial(step, source="Lemma 5, mended", budget=60)
OFFSET = "all(abs(s[i]) == 1, i, 1, n), sum(s[i]*d[i], i, 1, n) == R"
POWERS = "sum(abs(d[i])^p, i, 1, n)"
N = f"({bound.repaired.formula} + 1)"
meaning = assume(
    "lem5/dimension",
    "lp_vc(R, Delta, p) + 1 == n",
    f"{bound.where}, n integer, n >= 1, {OFFSET}, {POWERS} < Delta^p",
    exists="n, s, d",
    model={"lp_vc(R, Delta, p)": bound.repaired.formula, "n": N, "s[i]": 1, "d[i]": f"R/{N}"},
    source="What the dimension means: one more basis vector is not shattered, so some labeling's hyperplane passes within Delta",
)
length = step("lem5/length", "R <= sum(abs(d[i]), i, 1, n)", f"n integer, n >= 1, {OFFSET}")
power_mean = step("lem5/power_mean", f"sum(abs(d[i]), i, 1, n)^p <= n^(p - 1)*{POWERS}", BASIS)
far = step("lem5/far", f"R^p <= n^(p - 1)*{POWERS}", f"R > 0, {BASIS}, {OFFSET}", uses=[length, power_mean])
many = step("lem5/many", f"n > {bound.formula}", f"{bound.where}, n >= 1, R^p < n^(p - 1)*Delta^p")
step("lem5/theorem", bound.repaired.statement(), uses=[meaning, far, many.at(n="n")])
