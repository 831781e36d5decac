"""What a theorem rests on, drawn as a tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ...checking.using import Use
from ...entries.theorem import Theorem
from ...kernel.certificate import CITING_RULES


class Support(NamedTuple):
    name: str
    is_assumed: bool
    beneath: tuple[Support, ...]


def foundations(theorem: Theorem) -> list[str]:
    """The lemmas of its stored proof, or else those that it may use. Each is opened only once."""
    certificate = theorem.stored()
    supports = _cited(certificate) if certificate else _offered(theorem.sources)
    return list(_drawn(supports, "", set()))


def _cited(certificate: Mapping[str, Any]) -> tuple[Support, ...]:
    made: dict[str, Support] = {}

    def used_in(entry: Mapping[str, Any]) -> tuple[Support, ...]:
        return tuple(dict.fromkeys(made[step["lemma"]] for step in entry.get("proof", ()) if step["rule"] in CITING_RULES))

    for entry in certificate.get("lemmas", ()):
        made[entry["name"]] = Support(entry["name"], bool(entry.get("assumed")), used_in(entry))
    return used_in(certificate)


def _offered(uses: Iterable[Use]) -> tuple[Support, ...]:
    return tuple(dict.fromkeys(Support(use.source.name, use.source.is_assumed, _offered(use.source.uses)) for use in uses))


def _drawn(supports: tuple[Support, ...], indent: str, opened: set[str]) -> Iterator[str]:
    for support in supports:
        is_last, is_repeat = support is supports[-1], support.name in opened and bool(support.beneath)
        opened.add(support.name)
        yield f"{indent}{'`-' if is_last else '|-'} {support.name}{' (assumed)' * support.is_assumed}{' (as above)' * is_repeat}"
        yield from () if is_repeat else _drawn(support.beneath, indent + ("   " if is_last else "|  "), opened)
