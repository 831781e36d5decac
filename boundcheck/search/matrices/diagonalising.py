"""A goal about functions of one symmetric matrix, or about one matrix's singular values, becomes a goal about a sequence."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...kernel.arrays.eigenbasis import Eigenbasis
from ...kernel.arrays.operations import eigmin, sqrtm, transpose
from ...kernel.goal import Goal
from ...kernel.records.opaques import is_pd, is_psd, is_symmetric
from ...numerics import effort
from ...terms import DIM, IDENTITY, ZERO, CertificateError, Kind, Relation, Sort, Term, apply, fresh_name, symbol, var
from ..proving.plan import Node
from ..structures.probes import draw_for
from ..structures.scalar_closing import atoms_of
from ..vectors.eliminating import vanishing_array
from ..vectors.linearising import has_structure
from .decomposing import has_matrices
from .definiteness import SideProver, defined, establish, prover_of, symmetric_matrix, theorem

_SEQUENCE = Kind(Sort.REAL, rank=1)
_VECTOR_ARITHMETIC = ("plus", "minus", "opposite", "scale", "shrink", "times")


class Spectrum(NamedTuple):
    matrix: Term
    vectors: tuple[Term, ...]
    #: The atoms that its eigenvalues and the vectors' coordinates give.
    reals: tuple[Term, ...]
    #: Whether it is the singular values that serve.
    is_singular: bool = False


def _vector_leaves(term: Term, matrix: Term, is_coarse: bool) -> Iterator[Term]:
    is_whole = term.op not in _VECTOR_ARITHMETIC or (term.op == "times" and not _is_function_of(term.args[0], matrix))
    if is_whole or (is_coarse and matrix not in term.subterms()):
        yield term
    else:
        yield from (leaf for part in term.args if part.sort is Sort.VECTOR for leaf in _vector_leaves(part, matrix, is_coarse))


def _is_known(real: Term, arrays: Sequence[Term]) -> bool:
    with suppress(CertificateError):
        return bool(Eigenbasis(dict.fromkeys(arrays, symbol("x_", _SEQUENCE))).value(real))
    return False


def _is_function_of(term: Term, matrix: Term) -> bool:
    return _is_known(apply("trace", term), [matrix])


def _spectrum(matrix: Term, atoms: Sequence[Term]) -> Spectrum:
    of_vectors = [atom for atom in atoms if atom.op in ("inner", "norm")]
    vectors: list[Term] = []
    for is_coarse in (True, False) if any(matrix in atom.subterms() for atom in of_vectors) else ():
        parts = (part for atom in of_vectors for part in atom.args if part.sort is Sort.VECTOR)
        vectors = list(dict.fromkeys(leaf for part in parts for leaf in _vector_leaves(part, matrix, is_coarse)))
        if not any(a.variables & b.variables for a, b in itertools.combinations(vectors, 2)):
            break
    return Spectrum(matrix, tuple(vectors), tuple(atom for atom in atoms if _is_known(atom, [matrix, *vectors])))


def spectra(prover: SideProver, atoms: Sequence[Term], premises: Sequence[Relation]) -> list[Spectrum]:
    """Those that give the most of these atoms come first. Each takes in what the premises say of its matrix."""
    parts = dict.fromkeys(part for atom in atoms for part in atom.subterms() if part.sort is Sort.MATRIX and part is not IDENTITY)
    inner = [part for atom in atoms for part in atom.subterms() if part.sort is Sort.REAL and part.args and has_matrices(part)]
    every = list(dict.fromkeys([*atoms, *(atom for term in inner for atom in atoms_of(term)), *atoms_of(*premises)]))
    found = []
    for matrix in sorted(parts, key=lambda part: part.size):
        spectrum = _spectrum(matrix, every)
        if any(atom in atoms and matrix in atom.subterms() for atom in spectrum.reals) and prover.can(is_symmetric(matrix)):
            found.append(spectrum)
        elif norms := [atom for atom in every if atom.op in ("schatten", "rank") and atom.args[0] is matrix]:
            found.append(Spectrum(matrix, (), tuple(norms), True))
    ranked = sorted(found, key=lambda each: -len(set(each.reals) & set(atoms)))
    return [each for each in ranked[:3] if len(set(each.reals) & set(atoms)) == len(set(ranked[0].reals) & set(atoms))]


def _new_name(goal: Goal, stem: str) -> str:
    """No two goals of one search share it, so that each has instances of its own."""
    taken: set[str] = effort.current.get().memory.setdefault(_new_name, set())
    taken.add(name := fresh_name(stem, goal.variables | taken))
    return name


def new_symbol(goal: Goal, stem: str, sort: Sort) -> Term:
    return symbol(_new_name(goal, stem), Kind(sort))


def _by_the_modulus(node: Node, spectrum: Spectrum) -> tuple[Node, Spectrum]:
    modulus = sqrtm(transpose(spectrum.matrix) * spectrum.matrix)
    node = defined(node, modulus)
    reals = tuple(apply(real.op, modulus, *real.args[1:]) for real in spectrum.reals)
    for old, new in zip(spectrum.reals, reals, strict=True):
        equal, node = node.apply("substitute", old=old, new=new)
        establish(equal, theorem("schatten.modulus", *old.args))
    return node, Spectrum(modulus, (), reals)


def diagonalise(node: Node, spectrum: Spectrum) -> None:
    """Leave a goal with no vector and no matrix."""
    subject, is_singular = spectrum.matrix, spectrum.is_singular
    name = _new_name(node.goal, "sigma" if is_singular else "lambda")
    node.saying(f"Let {name}[i] be the {'singular values' if is_singular else 'eigenvalues'} of {subject}.")
    node, (matrix, vectors, reals, _) = _by_the_modulus(node, spectrum) if is_singular else (node, spectrum)
    if (sign := next(filter(prover_of(node.goal).can, (is_pd(matrix), is_psd(matrix))), None)) is not None:
        node = node if sign in node.goal.premises else _cut(node, sign)
        reals += (eigmin(matrix),)
    vanishing = [premise.left for premise in node.goal.premises if vanishing_array(premise) and not symmetric_matrix(premise)]
    reals = tuple(dict.fromkeys([*reals, *(real for real in vanishing if _is_known(real, [matrix, *vectors]))]))
    names = [name, *(_new_name(node.goal, "c") for _ in vectors)]
    for vector, coordinates in zip(vectors, names[1:], strict=True):
        node.saying(f"In the eigenbasis, {vector} has the coordinates {coordinates}[i].")
    node = defined(node, *reals)
    before = node.goal
    symmetric, node = node.apply("diagonalise", matrix=matrix, vectors=list(vectors), reals=list(reals), new=names)
    establish(symmetric)
    equations = {relation.left: relation.right for relation in node.goal.known[len(before.known) :]}
    # An outer real goes first, as its formula may hold an inner one.
    for real in sorted(equations, key=lambda real: -real.size):
        equal, node = node.apply("substitute", old=real, new=equations[real])
        equal.close("evident")
    _without_arrays(_pointwise(node, [r for r in node.goal.premises if r.left is not r.right]), names)


def _cut(node: Node, relation: Relation) -> Node:
    proof, rest = node.apply("cut", lemma=relation)
    establish(proof)
    return rest


def _pointwise(node: Node, premises: list[Relation]) -> Node:
    """A bound on an extreme eigenvalue is one on each eigenvalue."""
    for premise in premises:
        if (bound := _bound_on_each(premise)) is not None:
            fold = bound.left
            statement = apply("all", Relation(fold.body, bound.op, bound.right).term, fold.index, *fold.ends)
            each, node = node.apply("generalise", statement=statement)
            *ends, last = each.apply("member", fold=fold, at=each.goal.hypotheses[-1].left)
            for child in (*ends, last):
                child.apply("evident")
    return node


def _bound_on_each(premise: Relation) -> Relation | None:
    for each in (premise, premise.mirrored()):
        is_outer = (each.left.op, each.op[0]) in (("minover", ">"), ("maxover", "<"))
        if is_outer and each.left.last is DIM and not any(part.is_binder for part in each.right.subterms()):
            return each
    return None


def _without_arrays(node: Node, names: list[str]) -> None:
    """The atoms that are left become variables, and the premises that no longer bear on the goal are dropped."""
    parts = dict.fromkeys(part for part in node.goal.conclusion.gap.subterms() if part.sort is Sort.REAL)
    for atom in (
        atom
        for atom in atoms_of(node.goal.conclusion)
        if atom in parts and has_structure(atom) and not atom.variables & set(names)
    ):
        node = node.then("name", variable=var(_new_name(node.goal, "u")), value=atom)
    goal = node.goal
    kept = [r for r in goal.premises if not has_structure(r.gap) and r.left is not r.right and _bound_on_each(r) is None]
    kept = [r for r in kept if not _is_a_derived_sign(r, goal, names)]
    node = node.keeping(kept, [])
    node = node.then("forget", keep=[each for each in goal.assumptions if not has_structure(each) and each.op != "independent"])
    draw_for(node.goal)


def _is_a_derived_sign(relation: Relation, goal: Goal, names: list[str]) -> bool:
    return relation in goal.known and relation.right is ZERO and bool(relation.variables & set(names))
