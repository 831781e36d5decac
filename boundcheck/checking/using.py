"""What `uses=` names: lemmas as things to use, and the hints that come with them."""

from __future__ import annotations

import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..results import Status, Verdict
from ..terms import MEANS, NAME, SIGNATURES, Claim, InputError, names_in

MOST_REMEMBERED = 512
_verdicts: dict[tuple[uuid.UUID, int], Verdict] = {}


@dataclass(frozen=True)
class Source:
    """A lemma as a proof sees it. It can be sent to another process, and is the same lemma there."""

    name: str = field(compare=False)
    claim: Claim = field(compare=False)
    #: `work(seed=...)` gives its verdict. For an assumed lemma that is the refuter's.
    work: Callable[..., Verdict] = field(compare=False)
    #: The fixed functions that it speaks of, or that the assumed lemmas beneath it do.
    quantities: frozenset[str] = field(default=frozenset(), compare=False)
    is_assumed: bool = field(default=False, compare=False)
    #: For an assumed lemma, formulas for its quantities under which it is true: ("regret(c, T)", "0").
    model: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    #: The names of which an assumed lemma says only that they have some value.
    exists: frozenset[str] = field(default=frozenset(), compare=False)
    #: What its own proof uses.
    uses: tuple[Use, ...] = field(default=(), compare=False)
    identity: uuid.UUID = field(default_factory=uuid.uuid4)

    def verdict(self, seed: int = 0, **options: Any) -> Verdict:
        """It is worked out once in a process, however many proofs use the lemma."""
        key = self.identity, seed
        if key in _verdicts:
            return _verdicts[key]
        verdict = self.work(seed=seed, **options)
        if verdict.status == Status.PROVED or (self.is_assumed and not verdict.out_of_time):
            if len(_verdicts) >= MOST_REMEMBERED:
                _verdicts.pop(next(iter(_verdicts)))
            _verdicts[key] = verdict
        return verdict


@dataclass(frozen=True)
class Use:
    """A lemma, a bound, or the name of one; and terms for some of its names, as text."""

    target: Any
    hint: tuple[tuple[str, str], ...] = ()

    @property
    def source(self) -> Source:
        assert isinstance(self.target, Source), "`resolved` comes first"
        return self.target


def use(lemma: Any, terms: Mapping[str, Any] | None = None, /, **more: Any) -> Use:
    """For `uses=`: an instance of a lemma, or of a catalogue's theorem by its name, with these terms for its names.

    A sequence is given by its entry, as in {"x[i]": "a[i]^2"}. Names that are left out are found by matching.
    """
    if not isinstance(terms, Mapping | None):
        raise InputError(f'give an instance by name, as in lemma.at(n="T") or lemma.at({{"x[i]": "a[i]^2"}}), not {terms!r:.40}.')
    return Use(lemma, tuple((str(key), str(value)) for key, value in {**(terms or {}), **more}.items()))


def listed(uses: Any) -> tuple[Use, ...]:
    items = uses if isinstance(uses, Iterable) and not isinstance(uses, str | Mapping) else [] if uses is None else [uses]
    return tuple(item if isinstance(item, Use) else Use(item) for item in items)


def resolved(uses: Any, nearby: Callable[[str], Any] = lambda _: None) -> tuple[Use, ...]:
    """Each with its source. A name is that of a `nearby` lemma, or else of a theorem in the catalogue."""
    return tuple(replace(each, target=_source(each.target, nearby)) for each in listed(uses))


def _source(target: Any, nearby: Callable[[str], Any]) -> Source:
    if isinstance(target, str):
        from ..papers import theorem_named

        target = nearby(target) or theorem_named(target)
    if isinstance(target, Source):
        return target
    if not hasattr(target, "as_source"):
        raise InputError(f'uses= takes Lemmas, Bounds and names such as "classics.hoeffding", not {target!r:.60}.')
    return target.as_source()


def beneath(uses: Iterable[Use]) -> Iterator[Source]:
    """Each source once, after those that it uses."""
    seen: set[Source] = set()

    def visit(some: Iterable[Use]) -> Iterator[Source]:
        for source in (each.source for each in some):
            if source not in seen:
                seen.add(source)
                yield from visit(source.uses)
                yield source

    return visit(uses)


def quantities_in(uses: Iterable[Use]) -> frozenset[str]:
    return frozenset().union(*(each.source.quantities for each in uses))


def declaring(quantities: Iterable[str], text: Any, where: Any) -> Any:
    """The conditions, with a declaration for each of these quantities that the text or a condition applies."""
    conditions = list(where) if isinstance(where, list | tuple) else [where]
    texts = [part for part in (*(text if isinstance(text, list | tuple) else [text]), *conditions) if isinstance(part, str)]
    said = "\n".join(texts)
    applied = [name for name in sorted(quantities) if re.search(rf"(?<![\w\\]){name}\(", said)]
    missing = [f"{name} function" for name in applied if not re.search(rf"\b{name} +function\b", said)]
    return [*missing, *(part for part in conditions if not isinstance(part, str) or part.strip())] if missing else where


def proved_source(name: str, verdict: Verdict) -> Source:
    """A verdict that is at hand, as a lemma."""
    assert verdict.claim is not None
    return Source(name, verdict.claim, lambda **_: verdict)


def at_own_names(source: Source, claim: Claim) -> Use:
    """The instance at which each real variable that the claim has too stays as it is."""
    shared = source.claim.variables & claim.variables - names_in(source.claim.domain.scope) - {"e", "pi"}
    return Use(source, tuple((name, name) for name in sorted(shared)))


def suits(each: Use, claim: Claim) -> bool:
    """Whether the claim has the names that the hint needs. One step of a chain may lack those of another."""
    known = claim.variables | each.source.quantities | SIGNATURES.keys() | {"e", "pi", "oo", *MEANS.values()}
    kinds = dict(each.source.claim.domain.scope)
    for key, text in each.hint:
        indices = NAME.findall(key)[1:] + re.findall(rf", *({NAME.pattern}) *,", text)
        unnamed_indices = kinds[key].rank if key in kinds else 0
        if len(set(NAME.findall(text)) - known - set(indices)) > unnamed_indices:
            return False
    return True
