"""Terms, claims and domains, their canonical plain text, and the errors. Standard library only."""

from .claim import Claim, Domain, without_e
from .errors import CertificateError, InputError, error_at
from .plain import NAME, read_claim, read_domain, read_number, read_relation, read_term
from .term import (
    BINDERS,
    FUNCTIONS,
    ONE,
    OO,
    PI,
    RATES,
    RELATIONS,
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
    var,
    variables_of,
)

__all__ = [
    "BINDERS", "E", "FUNCTIONS", "NAME", "ONE", "OO", "PI", "RATES", "RELATIONS", "ZERO", "CertificateError", "Claim", "Domain",
    "InputError", "Like", "Relation", "Term", "apply", "as_term", "error_at", "fresh_name", "function", "num", "read_claim",
    "read_domain", "read_number", "read_relation", "read_term", "var", "variables_of", "without_e",
]  # fmt: skip
