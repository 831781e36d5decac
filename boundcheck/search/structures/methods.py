"""The tactics for goals beyond real variables. Every goal meets all of them, also one inside a sum or an induction."""

from __future__ import annotations

from ..matrices import matrix_definitions, matrix_tactics
from ..vectors import class_constants, contracting, uncorrelated, vector_tactics
from . import abstraction, atom_facts, branching, driver, instances, probes
from .driver import Methods
from .integrating import evaluating, squeezing
from .summing import (
    extremes,
    factorising,
    inducting,
    interpolating,
    known_bounds,
    linearity,
    normalising,
    products,
    sign_averages,
    sum_signs,
    tail_bounds,
    term_by_term,
)

#: Each gives the facts that are always worth having about an atom.
FACT_SOURCES: tuple[atom_facts.FactSource, ...] = (
)  # fmt: skip

METHODS = Methods(
    preparing=(
        matrix_definitions.growing_sums,
        instances.instances,
        evaluating.leaving_integrals,
        sum_signs.forgetting,
        driver.early_evidence,
        inducting.unfolding,
        sum_signs.fold_facts,
        driver.evidence,
        matrix_tactics.matrix_conditions,
        atom_facts.domain_conditions,
        sum_signs.vanishing_sums,
        extremes.members_of_extremes,
        atom_facts.supplying(FACT_SOURCES),
        class_constants.class_constants,
        class_constants.bounds_on_norms,
    ),
    # Among tactics of one least cost, the earlier is asked first.
    general=(
        vector_tactics.expanding,
        abstraction.scalar_core,
        uncorrelated.uncorrelated_vectors,
        uncorrelated.independent_sums,
        matrix_tactics.bounds_by_theorems,
        matrix_tactics.longer_chains,
        vector_tactics.gram_matrix,
        vector_tactics.adding_up_steps,
        contracting.contractions,
        vector_tactics.orders,
        vector_tactics.coordinates,
        vector_tactics.sizes_in_sums,
        vector_tactics.gram_entries,
        known_bounds.events_and_signs,
        branching.branches,
        branching.alternatives,
        evaluating.closed_forms,
        squeezing.continuity,
        squeezing.same_ranges,
        squeezing.nested_ranges,
        squeezing.numerical_values,
        squeezing.convergence,
        squeezing.comparisons,
        linearity.inner_means,
        sign_averages.sign_averages,
        sign_averages.last_signs,
        term_by_term.term_by_term,
        known_bounds.vanishing_bases,
        sum_signs.positive_sums,
        extremes.attaining,
        extremes.members_of_sums,
        known_bounds.opposing,
        term_by_term.under_a_function,
        products.logarithms_of_products,
        tail_bounds.unions,
        tail_bounds.chernoff,
        factorising.independent_products,
        tail_bounds.new_moments,
        normalising.hoelder,
        interpolating.lines,
        interpolating.parabolas,
        term_by_term.tangent_planes,
        linearity.linearity,
        tail_bounds.soft_maxima,
        extremes.averaging,
        known_bounds.bounds_inside,
        linearity.swapping,
        inducting.increments,
        inducting.inductions,
        term_by_term.merging,
        known_bounds.conditions_added_up,
        abstraction.scalar_core_with_more,
    ),
    is_plausible=probes.is_plausible,
)  # fmt: skip
