"""Lemma 1: the number of labelings is submultiplicative"""

from functools import partial

import boundcheck as bc

bound = bc.bound("margins.submultiplicative")
step = partial(bc.Lemma, supports=bound, source="Lemma 1")

# A classifier that labels the union labels both parts, and the labeling of the union can be read off from that pair.
step("lem1/pairs", f"sum(sum(1, j, 1, N2), i, 1, N1) == {bound.formula}", bound.where)
step("lem1/theorem", bound.statement())
