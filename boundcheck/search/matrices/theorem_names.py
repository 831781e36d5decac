"""What a proof in words calls the kernel's theorems."""

from __future__ import annotations

from .definiteness import Way

_CALLED = {
    "the Loewner order": "psd.form psd.trace loewner.det loewner.expm loewner.schatten",
    "Cauchy-Schwarz": "cauchy_schwarz.form",
    "Weyl's inequality": "weyl weyl.total",
    "the triangle inequality": "schatten.triangle schatten.total",
    "submultiplicativity": "schatten.product schatten.power",
    "Hoelder's inequality": "schatten.hoelder schatten.rank",
    "the definition of the operator norm": "schatten.operator",
    "the matrix determinant lemma": "det.rank_one",
    "the Sherman-Morrison formula": "inv.rank_one",
    "the resolvent identity": "inv.difference",
    "Sylvester's identity": "det.sylvester",
    "the AM-GM inequality for the eigenvalues": "det.mean",
    "Hadamard's inequality": "det.hadamard",
    "Minkowski's determinant inequality": "det.minkowski",
    "the concavity of log det": "det.concave det.tangent",
    "the Golden-Thompson inequality": "golden_thompson",
    "the Peierls-Bogoliubov inequality": "peierls_bogoliubov",
    "Klein's inequality": "klein.entropy klein.sqrtm",
    "Rotfel'd's inequality": "rotfeld",
    "the Powers-Stoermer inequality": "powers_stoermer",
    "the conditions": "premise",
}
_PHRASES = {name: phrase for phrase, names in _CALLED.items() for name in names.split()}


def cited(way: Way | None) -> str:
    """The opening of a sentence that states what this way gives."""
    return f"By {_PHRASES[way.name]}" if way and way.name in _PHRASES else "Now"
