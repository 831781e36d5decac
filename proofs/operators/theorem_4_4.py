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

# The whole theorem, with Appendix B.2. The inputs are uniform on M basis vectors, and the labels are b*s*psi for fair signs s.
# hit[j] says whether draw j is the input of the test. If none is, z is the prediction's coordinate along psi. The comparator
# predicts a*s*psi.
both = partial(theorem, supports=[bound, realizable], budget=60)
DRAWS = "hit[j] random, independent(hit), all(0 <= hit[j] <= 1, j, 1, n), all(E[hit[j]] == 1/M, j, 1, n)"
UNSEEN, GUESS = "E[prod(1 - hit[j], j, 1, n)]", "E[(z - b*s)^2]"
LABELS = "0 <= a <= b, b <= c, (b - a)^2 <= least"
meaning = both(
    "thm4.4/minimax_risk",
    f"excess(c, n, p, least) >= {UNSEEN}*{GUESS} - (b - a)^2",
    f"{bound.where}, M integer, M >= 1, {LABELS}, M*a^p <= c^p, {DRAWS}, s rademacher, z random",
    expect="assumed",
    exists="hit, s, z",
    model={"excess(c, n, p, least)": "c^2", "hit[j]": "1/M", "z": 0},
    source="What the minimax excess risk means: at least the best learner's loss on unseen inputs here, less an operator's risk",
)
unseen = both("thm4.4/unseen", f"{UNSEEN} >= 1 - n/M", f"n integer, n >= 1, M >= 1, {DRAWS}")
guess = both("thm4.4/guess", f"{GUESS} >= b^2", "s rademacher, z random")
any_labels = both(
    "thm4.4/any_labels",
    "excess(c, n, p, least) >= b^2*(1 - 1/m) - (b - a)^2",
    f"{SIZES}, {LABELS}, m*n*a^p <= c^p",
    uses=[meaning.at(M="m*n"), unseen.at(M="m*n"), guess],
)

LABEL = "c/(2*n)^(1/p)"
half_unseen = both("thm4.4/half_unseen", f"({LABEL})^2/2 >= {realizable.formula}", bound.where)
small_labels = both(
    "thm4.4/small_labels",
    f"excess(c, n, p, least) >= {realizable.formula}",
    f"{bound.where}, least >= 0",
    uses=[any_labels.at(m=2, a=LABEL, b=LABEL), half_unseen],
)
both("B.2/theorem", realizable.statement(), uses=[small_labels], supports=realizable, source="Appendix B.2")

theorem = partial(theorem, budget=60)
ROUNDED = "p >= 2, n integer, n >= 1, x == n^(1/(p - 1)), m integer, 2*x <= m <= 3*x"
U = "(m*n)^(-1/p)"
enough = theorem(
    "thm4.4/enough",
    f"1 - 1/m - (1 - {U})^2 >= 1/(12*x)",
    ROUNDED,
    uses=[bc.use("B.1/least_u", c=1), bc.use("B.1/large_p", u=U)],
)
large_labels = theorem(
    "thm4.4/large_labels",
    "excess(c, n, p, c^2) >= c^2/(12*x)",
    f"c > 0, {ROUNDED}",
    uses=[any_labels.at(m="m", a=f"c*{U}", b="c"), enough.at(m="m")],
)
FROM_TWO, X = f"{bound.where}, p >= 2", "n^(1/(p - 1))"
first_term = theorem("thm4.4/first_term", f"{bound.formula} == c^2/(12*{X})", FROM_TWO)
from_two = theorem(
    "thm4.4/from_two",
    f"excess(c, n, p, c^2) >= {bound.formula}",
    FROM_TWO,
    uses=[large_labels.at(x=X, m=f"ceil(2*{X})"), first_term],
)
below_two = theorem(
    "thm4.4/below_two",
    f"excess(c, n, p, c^2) >= {bound.formula}",
    f"{bound.where}, p > 1, p <= 2",
    uses=[small_labels, "thm4.4/up_to_two"],
)
theorem("thm4.4/theorem", bound.statement(), uses=[from_two, below_two])
