"""Theorem 4.4 and Appendix B.1: the excess risk from below

The inputs are uniform on m*n basis vectors, and the labels have norm c. Appendix B.2, the theorem's other half, has its own file.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("operators.batch_lower")
realizable = bc.bound("operators.batch_realizable_lower")
step = partial(bc.Lemma, supports=bound, source="Appendix B.1")
mended = partial(step, source="Appendix B.1, mended")
SIZES = "c > 0, p >= 1, m integer, m >= 1, n integer, n >= 1"

step(
    "B.1/unseen",
    "The label of an input that was not drawn has a fair sign, so any learner loses c^2 there on average, as in Theorem 4.1. "
    "An input escapes n independent draws with probability (1 - 1/(mn))^n.",
    expect="assumed",
)
step("B.1/learner", "c^2/(m*n)*sum((1 - 1/(m*n))^n, i, 1, m*n) == c^2*(1 - 1/(m*n))^n", SIZES)
step("B.1/in_the_ball", "sum((c/(m*n)^(1/p))^p, j, 1, m*n)^(1/p) <= c", SIZES)
step(
    "B.1/comparator",
    ["1/(m*n)*sum(c^2*(1 - 1/(m*n)^(1/p))^2, i, 1, m*n) == c^2*(1 - 1/(m*n)^(1/p))^2", "<= c^2*(1 - 1/(m*n)^(1/p))"],
    SIZES,
)

step("B.1/two_draws", "(1 - 1/(m*n))^n >= (1 - 1/(2*m))^2", "m integer, m >= 1, n integer, n >= 2")
step(
    "B.1/one_draw",
    "(1 - 1/(m*n))^n >= (1 - 1/(2*m))^2",
    "m integer, m >= 1, n integer, n >= 1",
    expect="refuted",
    repair="(1 - 1/(m*n))^n >= 1 - 1/m",
    note="The proof says that this needs n >= 2, and does not return to n = 1. Bernoulli's inequality serves for every n.",
)
step(
    "B.1/cancel",
    "c^2*(1 - 1/(2*m))^2 - c^2*(1 - 1/(m*n)^(1/p)) >= c^2*(1/(m*n)^(1/p) - 1/(2*m))",
    f"{SIZES}, n >= 2",
    expect="refuted",
    repair="c^2*(1 - 1/(2*m))^2 - c^2*(1 - 1/(m*n)^(1/p)) >= c^2*(1/(m*n)^(1/p) - 1/m)",
    note="The square contributes 1/m, not 1/(2m). The theorem stands with its 1/12, if the comparator's square is kept too.",
)

# The choice of m. Below, x = n^(1/(p - 1)) and u = (mn)^(-1/p).
SCALE = "c > 0, p > 1, n integer, n >= 1, x := n^(1/(p - 1))"
step("B.1/round_up", "2*x <= ceil(2*x) <= 3*x", SCALE)
step("B.1/ends", "1/(m*n)^(1/p) - 1/(2*m) >= 1/(3*x*n)^(1/p) - 1/(2*2*x)", f"{SCALE}, 2*x <= m <= 3*x")
step("B.1/twelfth", ["c^2*(1/(3*x*n)^(1/p) - 1/(2*2*x)) >= c^2*(1/(3*x) - 1/(4*x))", "== c^2/(12*x)"], SCALE)
step(
    "B.1/skip_the_slip",
    "(1 - 1/(2*m))^2 - (1 - 1/(m*n)^(1/p)) >= 1/(12*n^(1/(p - 1)))",
    "1 < p <= 2, n integer, n >= 2, m := ceil(2*n^(1/(p - 1)))",
    expect="refuted",
    repair=mended("B.1/keep_the_square", "unseen - (1 - u)^2 >= 2*u - u^2 - 1/m", "m >= 1, unseen >= 1 - 1/m"),
    note="So the line before the slip is itself too weak for the result, and the mended proof starts one line earlier.",
)

# The mended proof keeps the paper's m, and the square of the comparator's loss. Its three cases cover all p and n.
mended("B.1/least_u", "1 >= (m*n)^(-1/p) >= 3^(-1/p)/x", f"{SCALE}, 2*x <= m <= 3*x")
mended("B.1/large_p", "2*u - u^2 - 1/m >= 1/(12*x)", "p >= 2, x >= 1, m >= 2*x, 3^(-1/p)/x <= u <= 1")
mended("B.1/large_x", "2*u - u^2 - 1/m >= 1/(12*x)", "p > 1, x >= 2, m >= 2*x, 3^(-1/p)/x <= u <= 1")
mended("B.1/small_p", "n^(1/(p - 1)) >= 2", "1 < p <= 2, n integer, n >= 2")
mended("B.1/one_sample", "2*2^(-1/p) - 2^(-2/p) - 1/2 >= 1/12", "p >= 1")

theorem = partial(step, source="Theorem 4.4")
theorem(
    "thm4.4/both_halves",
    f"max(c^2/(12*n^(1/(p - 1))), 2/3*({realizable.formula})) == {bound.formula}",
    f"{bound.where}, p > 1",
)
theorem(
    "thm4.4/at_p_one",
    f"{bound.formula} > 0",
    bound.where,
    expect="undefined",
    repair=theorem("thm4.4/up_to_two", f"{bound.formula} == c^2/12*n^(-2/p)", f"{bound.where}, 1 < p <= 2"),
    note="The theorem allows p = 1, where its formula divides by 0. Up to p = 2 only the second term counts, and Appendix B.2 "
    "proves that one at p = 1 too.",
)
