"""Theorem 7: the annealed entropy in a Banach space

The proof begins as that of Theorem 6, and theorem_6.py has the steps that they share. The points outside the ball of radius R
then cost `outside`, and those in it cost L*(inside + 64), where L = log(ell + 1).
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.entropy_banach")
lemma_4 = bc.bound("margins.vc_banach_upper")
theorem_6 = bc.bound("margins.entropy_hilbert")
step = partial(bc.Lemma, supports=bound, source="Theorem 7")
RADIUS = f"{bound.where}, r > 0, R > 0"
ETA = "eta := p/(gamma*(p - 1) + p)"
OUTSIDE, INSIDE, L = "ell*(r/R)^gamma", "(3*T*R/Delta)^(p/(p - 1))", "log(ell + 1)"

step(
    "thm7/together",
    f"exp(rho*ell)*(ell + 1)^({lemma_4.formula}) <= exp({OUTSIDE} + {L}*({INSIDE} + 64))",
    f"{RADIUS}, 0 <= rho <= (r/R)^gamma",
    source="Theorem 7, (11)",
)
step(
    "thm7/exponent",
    f"(64 + 3*T*R/Delta)^(p/(p - 1)) == {lemma_4.formula}",
    lemma_4.where,
    expect="refuted",
    repair=f"64 + {INSIDE} == {lemma_4.formula}",
    source="Theorem 7, (11)",
    note="The 64 has slipped under the power, which would be too weak. The next lines use Lemma 4's form, so the theorem stands.",
)

# R is chosen so that outside/eta = L*inside/(1 - eta).
step("thm7/weight", [ETA, "0 < eta", "< 1"], "1 < p <= 2, gamma > 0")
step("thm7/powers_of_R_cancel", [ETA, "gamma*eta == p/(p - 1)*(1 - eta)"], "1 < p <= 2, gamma > 0")
MEAN = "(outside/eta)^eta*(L*inside/(1 - eta))^(1 - eta)"
step(
    "thm7/balance",
    f"outside + inside == {MEAN}",
    "0 < eta < 1, L >= log(2), inside > 0, outside := eta/(1 - eta)*L*inside",
    expect="refuted",
    repair=f"outside + L*inside == {MEAN}",
    note="The left side has lost its factor log(ell + 1). With it restored the theorem stands.",
)
PRODUCT = f"({OUTSIDE}/eta)^eta*({L}*{INSIDE}/(1 - eta))^(1 - eta)"
BALANCED = "eta^(-eta)*(1 - eta)^(-1 + eta)*(ell*(3*T*r/Delta)^gamma)^eta"
step(
    "thm7/multiply_out",
    [ETA, f"{PRODUCT} == {BALANCED}"],
    RADIUS,
    expect="refuted",
    repair=[ETA, f"{PRODUCT} == {BALANCED}*{L}^(1 - eta)"],
    note="The right side has lost a power of log(ell + 1). The theorem's own formula has it, and stands.",
)
step("thm7/total", [ETA, f"{BALANCED}*{L}^(1 - eta) + 64*{L} == {bound.formula}"], f"{bound.where}, r > 0")
step("thm7/all_at_zero", f"log(2) <= {bound.formula}", f"{bound.where}, r == 0")

IN_HILBERT_SPACE = bound.formula_at(T=1, p=2, gamma=2)
step(
    "sec4.3/weaker",
    f"{IN_HILBERT_SPACE} >= {theorem_6.formula}",
    theorem_6.where,
    expect="refuted",
    repair=step("sec4.3/in_practice", f"{IN_HILBERT_SPACE} >= {theorem_6.formula}", f"{theorem_6.where}, ell <= 5e14"),
    source="Section 4.3",
    note="Nothing rests on this remark. Theorem 7 is the weaker at any practical size, but has the smaller power of log(ell).",
)
