"""Sections 3, 4 and 6: where the upper and lower bounds match"""

from functools import partial

import boundcheck as bc

upper = bc.bound("operators.regret_upper")
lower = bc.bound("operators.regret_lower")
minimax = bc.bound("operators.regret_minimax")
rademacher = bc.bound("operators.rademacher_upper")
batch = bc.bound("operators.batch_lower")
step = partial(bc.Lemma, supports=[upper, lower], source="Section 4")

step("sec4/lower_is_lower", f"{lower.formula} <= {upper.formula}", upper.where)
step("sec4/factor_six", f"{upper.formula} == 6*({lower.formula})", f"{upper.where}, p >= 2")
step("sec4/match_from_two", f"{upper.formula} <~ {lower.formula}", f"{upper.where}, p >= 2")
step("sec4/gap_below_two", f"{upper.formula} == 6*T^(1/p - 1/2)*({lower.formula})", f"{upper.where}, p < 2")
step(
    "sec4/no_match_below_two",
    f"{upper.formula} <~ {lower.formula}",
    f"{upper.where}, p < 2",
    constant_depends_on="p",
    expect="refuted",
    repair=f"{upper.formula} <~ {minimax.formula}",
    note="Not a slip: the paper says that its bounds part below p = 2. It is the upper one that has the true rate.",
)
step("sec4/operator_norm", f"{lower.at(p='oo')} == c^2*T", "c > 0, T >= 1", supports=lower)

step(
    "sec3/bounded_subsets",
    f"T <~ {upper.at(c=1, p=2)}",
    "T integer, T >= 1",
    expect="refuted",
    repair=step("sec3/linear_regret", f"T/2 <= {lower.at(c=1)}", "T integer, T >= 1, p := 1 + log2(T)", supports=upper),
    supports=upper,
    source="Section 3",
    note="Section 3 says that no bounded set of compact operators is learnable, but the ball of p = 2 is one. "
    "What Section 4 proves is that the whole ball of the operator norm is not: "
    "it contains the ball of each p, and with p large the regret is linear.",
)

# The excess risk is at most 2*Rad_n/n. Section 4.1 leaves the normalisation unsaid.
PER_SAMPLE = f"2*({rademacher.formula_at(T='n')})/n"
step = partial(bc.Lemma, supports=batch, source="Sections 3 and 4.1")
step("sec4.1/per_sample", f"{PER_SAMPLE} == 6*c^2*n^(-min(1/2, 1/p))", batch.where)
step(
    "sec3/batch_rates",
    f"{PER_SAMPLE} <~ {batch.formula}",
    f"{batch.where}, p >= 2",
    constant_depends_on="p",
    expect="refuted",
    repair=f"{batch.formula} <~ {PER_SAMPLE}",
    note="Section 3 says that the online rates match the batch lower bounds. They only dominate them, as Section 4.1 says.",
)
