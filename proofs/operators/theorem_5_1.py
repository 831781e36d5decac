"""Theorem 5.1: a class that is learnable without uniform convergence

f_k sends x to a*e_k, where a sums the coordinates of x at the set bits of k. y is the target's coordinate on e_k.
"""

from functools import partial

import boundcheck as bc

rademacher = bc.bound("operators.separation_rademacher")
regret = bc.bound("operators.separation_regret")
both = partial(bc.Lemma, supports=[rademacher, regret], source="Theorem 5.1")
first = partial(both, supports=rademacher, source="Theorem 5.1 (i)")
step = partial(both, supports=regret, source="Theorem 5.1 (ii)")
assume = partial(step, expect="assumed")

# f_k has rank one, and its singular value is the length of k's vector of bits.
BITS = "bits integer, bits >= 1, k integer, k >= 2^bits - 1"
both(
    "thm5.1/trace_norm",
    "sqrt(bits) == bits",
    BITS,
    expect="refuted",
    repair="sqrt(bits) <= bits <= log2(k) + 1",
    note="The trace norm of f_k is the square root of its number of set bits. The bound drawn from it stands.",
)

# On the inputs e_t with targets 0, some k has its set bits just at the plus signs.
first("thm5.1/best_bit", "s*b <= (1 + s)/2", "s integer, s^2 == 1, b integer, 0 <= b <= 1")
first("thm5.1/plus_signs", f"sum(1/2, t, 1, T) == {rademacher.formula}", rademacher.where)

# The experts: one for each round and each large coordinate of its target.
step("thm5.1/large_coordinate", "y^2 >= 1/(4*T)", f"{regret.where}, abs(y) >= 1/(2*sqrt(T))")
step("thm5.1/how_many", "size <= 4*T", f"{regret.where}, size/(4*T) <= 1")
step("thm5.1/loss_range", "(prediction + target)^2 <= 4", "0 <= prediction <= 1, 0 <= target <= 1")
step(
    "thm5.1/enough_rounds",
    "T > 2*log(4*T^2)",
    regret.where,
    expect="refuted",
    repair=step("thm5.1/from_fourteen", "T > 2*log(4*T^2)", "T integer, T >= 14"),
    note="The usual tuning of multiplicative weights needs this. Up to T = 13 even the worst regret, 4T, is within the bound.",
)
step("thm5.1/few_rounds", f"4*T <= {regret.formula}", "T integer, 1 <= T <= 13")

# Some expert is within 2 of each f_k. This holds for every k, so a best one need not exist.
step("thm5.1/expand", "y^2 - (a - y)^2 == 2*a*y - a^2")
step("thm5.1/large_a", "2*a*y - abs(a)^2 < 0", "abs(a) > 2*abs(y)")
step(
    "thm5.1/small_a",
    ["2*a*y - abs(a)^2 <= 4*abs(y)^2", "< 4*(1/(2*sqrt(T)))^2", "== 1/T"],
    f"{regret.where}, abs(a) <= 2*abs(y), abs(y) < 1/(2*sqrt(T))",
)
step("thm5.1/early_rounds", "sum(1/T, t, 1, first - 1) + 1 <= 2", f"{regret.where}, first integer, 1 <= first <= T + 1")
step(
    "thm5.1/total",
    ["2 + 4*sqrt(2*T*log(N)) <= 2 + 4*sqrt(2*T*log(T*(4*T)))", f"== {regret.formula}"],
    f"{regret.where}, 1 <= N <= T*(4*T)",
)

# The batch version.
# The fixed sample e_1, ..., e_n of Section 5.1 is not an i.i.d. one. Draw from e_1, ..., e_M instead, with targets 0: the k whose
# bits are the unseen inputs has no empirical loss, and its risk is their share.
bc.Lemma("sec5.1/deviation", "(M - seen)/M >= 1/2", "n >= 1, M >= 2*n, seen <= n", source="Section 5.1, mended")

# The whole theorem. experts(N, T) is the minimax regret against N experts, with losses in [0, 1].
first("thm5.1/rademacher_theorem", rademacher.statement(), budget=60)

step = partial(step, budget=60)
weights = assume(
    "thm5.1/weights",
    "experts(N, T) <= sqrt(2*T*log(N))",
    "N integer, N >= 1, T integer, T > 2*log(N)",
    model={"experts(N, T)": 0},
    source="Multiplicative weights: Shalev-Shwartz and Ben-David, as cited in Theorem 5.1 (ii)",
)
# Each round has `size` experts. One of them predicts 0 while the targets are small on e_k, which they are for `last` rounds, and
# in one round more, which costs it at most 1. Then it follows f_k.
SMALL = "last integer, 0 <= last <= T, all(abs(y[t]) <= 1/(2*sqrt(T)), t, 1, last)"
WAITING = "sum(y[t]^2 - (a[t] - y[t])^2, t, 1, last)"
meaning = assume(
    "thm5.1/minimax_regret",
    f"bit_regret(T) <= min(4*T, 4*experts(T*size, T) + {WAITING} + 1)",
    f"{regret.where}, size integer, size >= 1, size*(1/(2*sqrt(T)))^2 <= 1, {SMALL}",
    exists="size, last, a, y",
    model={"bit_regret(T)": 0, "experts(N, T)": 0, "size": 1, "last": 0, "y[t]": 0},
    source="What the minimax regret means: at most that of the paper's learner on its worst stream, and at most the whole loss",
)
waiting = step("thm5.1/waiting", f"{WAITING} <= 1/4", f"{regret.where}, {SMALL}")
FEW = "size integer, 1 <= size <= 4*T"
weighted = step(
    "thm5.1/weighted",
    "experts(T*size, T) <= 2*sqrt(T*log(2*T))",
    f"T integer, T >= 14, {FEW}",
    uses=["thm5.1/from_fourteen", weights],
)
long_run = step("thm5.1/long_run", f"bit_regret(T) <= {regret.formula}", "T integer, T >= 14", uses=[meaning, waiting, weighted])
short_run = step(
    "thm5.1/short_run", f"bit_regret(T) <= {regret.formula}", "T integer, 1 <= T <= 13", uses=[meaning, "thm5.1/few_rounds"]
)
step("thm5.1/regret_theorem", regret.statement(), uses=[long_run, short_run])
