"""Section 3.1: operators of finite rank, and kernels

Both are Theorem 3.1 at p = 2. s is a singular value of an operator f whose operator norm is at most c.
"""

from functools import partial

import boundcheck as bc

regret = bc.bound("operators.regret_upper")
finite_rank = bc.bound("operators.regret_finite_rank")
kernel = bc.bound("operators.regret_kernel")
step = partial(bc.Lemma, supports=finite_rank, source="Section 3.1")

step("sec3.1/rank", "If either space has dimension d, then f has at most d singular values that are not 0.", expect="assumed")
step(
    "sec3.1/singular_values",
    "s^2 <= c",
    "c > 0, 0 <= s <= c",
    expect="refuted",
    repair=step("sec3.1/of_f_itself", "s^p <= c^p", "c > 0, 0 <= s <= c, p >= 1"),
    note="The singular values of f*f are the squares s^2. With those of f itself, the example stands.",
)
step("sec3.1/norm", "sum(c^p, i, 1, d)^(1/p) == c*d^(1/p)", "c > 0, p >= 1, d integer, d >= 1")
step("sec3.1/finite_rank", f"{regret.formula_at(p=2, c='c*sqrt(d)')} == {finite_rank.formula}", finite_rank.where)

step(
    "sec3.1/hilbert_schmidt",
    "Between L2 spaces of the kernel's measure, the 2-norm of an integral operator is the L2 norm of its kernel.",
    expect="assumed",
    supports=kernel,
    source="Conway, and Weidmann, as cited in Section 3.1",
)
step("sec3.1/kernel", f"{regret.formula_at(p=2)} == {kernel.formula}", kernel.where, supports=kernel)
