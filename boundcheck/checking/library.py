"""The lemmas of one proof, as its certificate will list them. Each is first proved, or if it is assumed, screened."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..kernel.certificate import CITING_RULES
from ..kernel.opening import is_random_family
from ..kernel.queries import renamed
from ..kernel.replay import read_lemmas
from ..kernel.rules.citing import Cited
from ..results import Status
from ..terms import NAME, Claim, Domain, InputError, Kind, Sort, Term, apply, is_random, names_in, read_term, symbol, var
from .using import Source, Use

Entry = dict[str, Any]
Hint = dict[str, tuple[tuple[Term, ...], Term]]
_KEY = re.compile(rf"\s*({NAME.pattern})\s*(?:\[([^\]]*)\])?\s*")


@dataclass
class Library:
    entries: list[Entry] = field(default_factory=list)
    #: What the proof may take instances of: an entry's name, and a hint.
    offered: list[tuple[str, Hint]] = field(default_factory=list)
    #: It declares the names in the hints.
    domain: Domain = field(default_factory=Domain)

    def add(self, entry: Entry) -> str:
        """The name under which it is listed. Two lemmas of one name are told apart by a number."""
        name, count = entry["name"], 1
        while twin := next((other for other in self.entries if other["name"] == name), None):
            if all(twin.get(key) == entry.get(key) for key in ("claim", "where", "assumed", "exists")):
                return name
            count += 1
            name = f"{entry['name']} ({count})"
        self.entries.append(entry | {"name": name})
        return name

    def add_proof(self, name: str, certificate: Mapping[str, Any]) -> str:
        names: dict[str, str] = {}
        own = {"name": name, **{key: certificate[key] for key in ("claim", "where", "proof")}}
        for entry in (*certificate.get("lemmas", ()), own):
            steps = [
                step | {"lemma": names[step["lemma"]]} if step["rule"] in CITING_RULES else step
                for step in entry.get("proof", ())
            ]
            listed_as = names[entry["name"]] = self.add(entry | {"proof": steps} if "proof" in entry else dict(entry))
        return listed_as

    def conditional(self) -> set[str]:
        """The names of the assumed lemmas, and of those that rest on one."""
        names: set[str] = set()
        for entry in self.entries:
            if entry.get("assumed") or any(step["rule"] in CITING_RULES and step["lemma"] in names for step in entry["proof"]):
                names.add(entry["name"])
        return names

    @property
    def lemmas(self) -> dict[str, Cited]:
        return {lemma.name: lemma for lemma, _ in read_lemmas(self.entries)}


def library_of(claim: Claim, uses: Iterable[Use], seed: int) -> Library:
    library = Library()
    names = [(_entered(library, each.source, seed), each.hint) for each in uses]
    # A quantity is fixed from its first assumed lemma on, so what rests on no assumption comes before that.
    conditional = library.conditional()
    library.entries.sort(key=lambda entry: entry["name"] in conditional)
    lemmas = library.lemmas
    quantities = frozenset().union(*(lemma.quantities for lemma in lemmas.values()))
    wider = _with_what_exists(renamed(claim), (lemmas[name] for name, _ in names))
    library.offered = [(name, _read_hint(lemmas[name], hint, wider, quantities)) for name, hint in names]
    library.domain = wider.domain
    return library


def _with_what_exists(claim: Claim, lemmas: Iterable[Cited]) -> Claim:
    """The claim with the names that the lemmas bring, which a hint may use."""
    for lemma in lemmas:
        if taken := lemma.exists & claim.variables:
            raise InputError(f"{lemma} says that some {min(taken)} exists, and that name is taken. Rename one of the two.")
        scope = frozenset(each for each in lemma.claim.domain.scope if each[0] in lemma.exists)
        claim = replace(claim, domain=claim.domain & Domain(integers=lemma.exists - names_in(scope), scope=scope))
    return claim


def _entered(library: Library, source: Source, seed: int) -> str:
    if source.claim.is_rate:
        raise InputError(f"{source.name} holds only up to a constant, and cannot be used. State it with its constant.")
    verdict = source.verdict(seed)
    if source.is_assumed and verdict.status not in (Status.REFUTED, Status.UNDEFINED, Status.VACUOUS):
        exists = {"exists": sorted(source.exists)} if source.exists else {}
        return library.add({"name": source.name, **source.claim.to_dict(), "assumed": True, **exists})
    if verdict.status == Status.PROVED and verdict.certificate:
        return library.add_proof(source.name, verdict.certificate)
    why = verdict.witness_text() or verdict.reason
    remedy = 'Prove it, or state it with expect="assumed".' if verdict.status in (Status.TESTED, Status.UNKNOWN) else "Mend it."
    standing = "only tested" if verdict.status == Status.TESTED else verdict.status
    raise InputError(" ".join(filter(None, (f"{source.name} is {standing}, so it cannot be used.", why, remedy))))


def _read_hint(lemma: Cited, hint: Iterable[tuple[str, str]], claim: Claim, quantities: frozenset[str]) -> Hint:
    scope = claim.domain.scope | {(name, Kind(Sort.FUNCTION)) for name in quantities - claim.variables}
    read: Hint = {}
    for key, text in hint:
        try:
            name, indices, term = _read_pair(lemma, key, text, claim, scope)
        except InputError as error:
            raise InputError(f"in the instance of {lemma.name}, for {key}: {error}") from None
        read[name] = indices, term
    return read


def _read_pair(lemma: Cited, key: str, text: str, claim: Claim, scope: Any) -> tuple[str, tuple[Term, ...], Term]:
    match = _KEY.fullmatch(key)
    if match and match[1] in lemma.quantities:
        raise InputError("it is one fixed quantity. An instance gives terms for its parameters, and never for it.")
    if not match or match[1] not in lemma.names:
        raise InputError(f"the lemma has no such name. Its names: {', '.join(lemma.names)}.")
    name = lemma.names[match[1]]
    rank = name.kind.rank - is_random_family(name)
    letters = [letter.strip() for letter in match[2].split(",")] if match[2] else []
    term = read_term(text, letters, frozenset(each for each in scope if each[0] not in letters))
    known = claim.variables | {each for each, _ in scope}
    if rank and not letters and term.sort is Sort.FAMILY:
        letters = [f"k__{place}" for place in range(rank)]
        term = apply("entry", symbol(term.name, term.kind), *map(var, letters))
    elif rank == 1 and not letters:
        letters = sorted(term.variables - known)[:1] or ["k__0"]
    if len(set(letters)) != rank or len(letters) != rank:
        raise InputError(f"it takes {rank} index(es). Give a sequence by its entry, as in {{'x[i]': 'a[i]^2'}}.")
    if strangers := term.variables - known - set(letters):
        raise InputError(f"the claim has no name {min(strangers)}.")
    if term.sort is not name.kind.sort or (is_random(term) and not is_random_family(name)):
        kind = f"random {term.sort}" if is_random(term) else term.sort
        raise InputError(
            f"{term} is a {kind}, and {name} stands for a {'' if is_random_family(name) else 'fixed '}{name.kind.sort}."
        )
    return name.name, tuple(map(var, letters)), term
