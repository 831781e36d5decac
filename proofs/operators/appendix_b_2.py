"""Appendix B.2: the excess risk from below, on realizable distributions

The labels now come from an operator in the ball, and have norm c/(mn)^(1/p). z is a prediction's coordinate along its label.
"""

from functools import partial

import boundcheck as bc

bound = bc.bound("operators.batch_realizable_lower")
step = partial(bc.Lemma, supports=[bound, "operators.batch_lower"], source="Appendix B.2")
SIZES = f"{bound.where}, m integer, m >= 1"
LABEL = "label := c/(m*n)^(1/p)"

# The least risk is 0. An input escapes the n draws with probability (1 - 1/(mn))^n, and its label then has a fair sign.
step(
    "B.2/unscaled",
    [LABEL, "(abs(z - c) + abs(z + c))/2 == (abs(z - label) + abs(z + label))/2"],
    SIZES,
    expect="refuted",
    repair=[LABEL, "(abs(z - label) + abs(z + label))/2 >= label"],
    note="One display begins with the unscaled label of Appendix B.1. The other lines have the scaled one, so the bound stands.",
)
step(
    "B.2/learner",
    "1/(m*n)*sum(c^2/(m*n)^(2/p)*(1 - 1/(m*n))^n, i, 1, m*n) == c^2/(m*n)^(2/p)*(1 - 1/(m*n))^n",
    SIZES,
)
step(
    "B.2/total",
    [
        "c^2/(2*n)^(2/p)*(1 - 1/(2*n))^n >= c^2/(2*n)^(2/p)*(1 - 1/2)",
        ">= c^2/(4*n^(2/p))*(1/2)",
        f"== {bound.formula}",
    ],
    bound.where,
)
