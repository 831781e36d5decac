"""Shapes, from small to large, and batches of instances of each that meet a domain's conditions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

import numpy as np

from ...terms import Declined, Domain, Term
from .cell_changes import shortfall
from .instance_batch import Batch
from .layouts import Demand, Layout, Shape
from .mending import Handle, Recipe, handles
from .survey import Survey
from .tracked import Array

_SHORT, _LONG = (1, 2, 3, 0, 4, 5, 6, -1), (8, 12, 20, 32, 64, 128, 400)
_ENOUGH, _MOST_TRIALS, _MOST_SHAPES = 0.6, 24, 3000


class Generator:
    def __init__(self, domain: Domain, terms: Sequence[Term] = (), seed: int = 0) -> None:
        """The instances have all that `terms` and the domain read."""
        self.survey, self.rng = Survey(domain, terms), np.random.default_rng(abs(seed))
        #: Work so far, in operations on arrays.
        self.steps = 0
        self._chosen: dict[Term, Handle] = {}
        self._layouts: dict[Shape, Layout | None] = {}
        self._recipes: dict[Shape, Recipe] = {}

    def shapes(self, long: bool = False) -> Iterator[Shape]:
        """Those that meet the conditions on sizes, smallest first. With `long`, those in which some size is large."""
        survey = self.survey
        bounds = {part.value for c in survey.on_sizes for part in c.subterms() if part.op == "num" and abs(part.value) <= 2000}
        near = sorted({math.floor(bound) + step for bound in bounds for step in (0, 1, 2)} - set(_SHORT))
        lengths = [*_SHORT, *near, *(_LONG if long else ())]
        dims = [n for n in lengths if 0 < n <= 128] if survey.has_space else [1]
        has_outcomes = bool(survey.random - survey.signs - survey.dependent) or (survey.is_spelt_out and not survey.signs)
        supports = [1, 2, 3, 4] if has_outcomes else [1]
        axes = [*[lengths] * len(survey.sizes), dims, supports]
        if math.prod(map(len, axes)) <= _MOST_SHAPES:
            choices = set(product(*axes))
        else:
            picks = [np.take(axis, self.rng.geometric(0.3, _MOST_SHAPES) - 1, mode="wrap").tolist() for axis in axes]
            choices = {*zip(*picks, strict=True), *((*[n] * len(survey.sizes), d, 2) for n in lengths for d in dims[:3])}
        ranked = sorted(choices, key=lambda choice: (_bulk(choice), choice))
        kept = [choice for choice in ranked if (max(choice) in _LONG and max(choice) not in near) == long]
        for *sizes, dim, support in self._allowed(kept):
            yield Shape(tuple(sizes), dim, support)
            if support == 2 and len(survey.families) > 1:
                yield Shape(tuple(sizes), dim, support, True)

    def _allowed(self, choices: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        conditions = [c for c in self.survey.on_sizes if c.op != "all" and c.variables <= {*self.survey.sizes, "dim"}]
        if not choices or not conditions:
            return choices
        probe, columns = Batch(Layout(Survey(Domain(), ()), Shape(), self.rng), len(choices), {}), np.array(choices, float).T
        at = {name: column[:, None] for name, column in zip([*self.survey.sizes, "dim"], columns, strict=False)}
        probe.nesting = 1
        with np.errstate(all="ignore"):
            missed = sum(shortfall(probe, Demand(condition, at, ())) for condition in conditions) + np.zeros(len(choices))
        return [choice for choice, miss in zip(choices, missed, strict=True) if not miss]

    def recipe(self, shape: Shape) -> Recipe | None:
        """None if the shape is too large."""
        if shape not in self._layouts:
            self._layouts[shape] = None
            self.steps += 50
            with suppress(Declined), np.errstate(all="ignore"):
                self._layouts[shape] = layout = Layout(self.survey, shape, self.rng)
                self.steps += layout.steps
        known = self._layouts[shape]
        if known and shape not in self._recipes:
            self._recipes[shape] = Recipe(known, self._chosen)
        return self._recipes.get(shape)

    def choose_handles(self, at_random: bool = False) -> None:
        """Find, by trial on a shape of middling size, which cells had best give way to each condition."""
        small = [shape for shape, _ in zip(self.shapes(), range(300), strict=False)]
        middling = sorted(small, key=lambda s: sum(abs(n - 3) for n in s.sizes) + abs(s.dim - 2) + abs(s.support - 2.4))
        recipe = next(filter(None, map(self.recipe, middling[:5])), None)
        if recipe is None:
            return
        layout = recipe.layout
        options = {demand.condition: handles(layout, demand) for demand in layout.demands}
        chosen = {c: ways[self.rng.integers(max(1, len(ways) - 1)) if at_random else 0] for c, ways in options.items()}
        best = self._share(layout, chosen)
        others = [(rank, condition, way) for condition, ways in options.items() for rank, way in enumerate(ways)]
        trials = [(c, way) for _, c, way in sorted(others, key=lambda other: other[0]) if way != chosen[c]]
        for condition, way in trials[:_MOST_TRIALS]:
            if best < _ENOUGH and (share := self._share(layout, {**chosen, condition: way})) > best + 0.03:
                best, chosen = share, {**chosen, condition: way}
        self._chosen, self._recipes = chosen, {}

    def _share(self, layout: Layout, chosen: dict[Term, Handle]) -> float:
        return float((self.draw(Recipe(layout, chosen), 64)[1] == 0).mean())

    def draw(self, recipe: Recipe, size: int) -> tuple[Batch, Array]:
        """Instances, and how far each is from meeting the conditions: 0 if it meets them."""
        layout, before = recipe.layout, recipe.layout.steps
        with np.errstate(all="ignore"):
            batch = Batch(layout, size, layout.draw(layout.keys, size))
            missed = recipe.apply(batch, self.rng.random((size, 1)) < 0.7)
        self.steps += layout.steps - before + batch.take_steps() + 10 * len(recipe.mends)
        return batch, missed


def _bulk(choice: tuple[int, ...]) -> float:
    """An empty range comes just after a single term."""
    return math.prod(size + 0.5 if size > 0 else 1.6 - 2 * size for size in choice)


def instances(domain: Domain, terms: Sequence[Term] = (), seed: int = 0, shapes: int = 8, size: int = 64) -> list[Batch]:
    """Batches of small instances that meet the conditions, one for each of a few shapes. `terms` are what will be evaluated.

    >>> from boundcheck.terms import read_claim
    >>> claim = read_claim("sum(p[i]^2, i, 1, n) <= 1", "n integer, all(p[i] >= 0, i, 1, n), sum(p[i], i, 1, n) == 1")
    >>> all(batch.holds(claim.links[0]).all() for batch in instances(claim.domain, claim.sides))
    True
    """
    generator, found = Generator(domain, terms, seed), list[Batch]()
    with suppress(Declined):
        generator.choose_handles()
        small = [shape for shape, _ in zip(generator.shapes(), range(3 * shapes), strict=False)]
        # The smallest shapes are degenerate, so every other one is left for the end.
        for shape in [*small[:1], *small[1::2], *small[2::2]]:
            if len(found) < shapes and (recipe := generator.recipe(shape)):
                batch, missed = generator.draw(recipe, size)
                if (is_kept := (missed == 0) & ~batch.doubtful).any():
                    found.append(batch.rows(is_kept))
    return found
