"""What people type, paste and write in papers, as terms and claims. Nothing is ever evaluated as Python."""

from ..terms import OO, Claim, Domain, Term, read_claim, read_domain, read_term
from .values import exact_number, is_sympy

__all__ = ["read", "read_expression", "read_value", "read_where"]


def read(claim, where=""):
    return claim if isinstance(claim, Claim) else read_claim(claim, where)


def read_where(where):
    return where if isinstance(where, Domain) else read_domain(where)


def read_expression(expression, where=""):
    return read_term(expression) if isinstance(expression, str) and expression != "oo" else read_value(expression), read_where(where)


def read_value(value):
    if is_sympy(value):
        from ..symbolic import from_sympy

        return from_sympy(value)
    if isinstance(value, str):
        return OO if value == "oo" else read_term(value)
    return value if isinstance(value, Term) else exact_number(value)
