"""Terms, claims and domains, their canonical plain text, and the errors. Standard library only."""

from .claim import Claim, Domain, with_indices, without_e
from .declarations import WITH_GRADIENTS, declared_property, subject_name
from .errors import CertificateError, Declined, InputError, SortError, error_at
from .plain import NAME, read_claim, read_condition, read_domain, read_number, read_relation, read_term
from .scope import ARRAYS, DEPENDENCES, NO_SCOPE, PREDICTABLE, SIZE, Kind, Scope, Sort, names_in
from .signatures import BINDERS, FUNCTION_CLASSES, FUNCTIONS, MATRIX_CLASSES, MEANS, PROPERTIES, RELATIONS, SIGNATURES, Signature
from .term import (
    DIM,
    IDENTITY,
    ONE,
    OO,
    PI,
    RATES,
    ZERO,
    E,
    Like,
    Relation,
    Term,
    apply,
    as_term,
    fresh_name,
    function,
    num,
    symbol,
    var,
    variables_of,
)
from .truths import chain_of, is_random, relations_of

__all__ = [
    "DEPENDENCES", "PREDICTABLE",
    "ARRAYS", "BINDERS", "DIM", "E", "FUNCTIONS", "FUNCTION_CLASSES", "IDENTITY", "MATRIX_CLASSES", "MEANS", "NAME", "NO_SCOPE",
    "ONE", "OO", "PI", "PROPERTIES", "RATES", "RELATIONS", "SIGNATURES", "SIZE", "ZERO", "CertificateError", "Claim", "Declined",
    "Domain", "InputError", "Kind", "Like", "Relation", "Scope", "Signature", "Sort", "SortError", "Term", "apply", "as_term",
    "chain_of", "error_at", "fresh_name", "function", "is_random", "names_in", "num", "read_claim", "read_condition",
    "read_domain", "read_number", "read_relation", "read_term", "relations_of", "symbol", "var", "variables_of", "with_indices",
    "without_e",
    "WITH_GRADIENTS", "declared_property", "subject_name",
]  # fmt: skip
