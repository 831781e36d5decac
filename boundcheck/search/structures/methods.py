"""The tactics for goals beyond real variables. Every goal meets all of them, also one inside a sum or an induction."""

from __future__ import annotations

from ..vectors import class_constants, vector_tactics
from . import abstraction, atom_facts, instances
from .driver import Methods

#: Each gives the facts that are always worth having about an atom.
FACT_SOURCES: tuple[atom_facts.FactSource, ...] = (
)  # fmt: skip

METHODS = Methods(
    preparing=(
        instances.instances,
        atom_facts.domain_conditions,
        atom_facts.supplying(FACT_SOURCES),
        class_constants.class_constants,
    ),
    # Among tactics of one least cost, the earlier is asked first.
    general=(
        vector_tactics.expanding,
        abstraction.scalar_core,
        vector_tactics.gram_matrix,
        vector_tactics.adding_up_steps,
        vector_tactics.orders,
        vector_tactics.coordinates,
        vector_tactics.sizes_in_sums,
        vector_tactics.gram_entries,
    ),
    is_plausible=lambda goal: True,
)  # fmt: skip
