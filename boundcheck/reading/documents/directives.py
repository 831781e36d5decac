"""The comments that tell boundcheck what to check in a .tex file."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from ...terms import InputError
from ..one_reading import names_in

_DIRECTIVE = re.compile(r"%+\s*boundcheck\s*(?::|$|(?=where\b))\s*(.*)", re.IGNORECASE)
#: Some plain words that are no request, as in "boundcheck reads this file".
_PROSE = re.compile(
    r"%\W*\w+(?:'s)? "
    r"(?!where|were|when|assum|errat|skip|forget|(?:check|for|if|given|with|let|this|the|next)\b)[a-z]{2,} [^<>=\\≤≥]+",
    re.IGNORECASE,
)
_ERRATUM = re.compile(r"errat(?:um|a)\b\s*(?:steps?\b)?([0-9,\s]*)[;:]?\s*(?:where\b(.*))?", re.IGNORECASE)
_WITH_CONDITIONS = re.compile(r"(where|assume)\b:?(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Directive:
    #: check, erratum, skip, assume or forget.
    verb: str
    line: int
    conditions: str = ""
    #: For an erratum, the steps that it names, from 1.
    steps: tuple[int, ...] = ()
    #: Why its conditions cannot be trusted.
    problem: str = field(default="", repr=False)

    def doubting(self, problem: str) -> Directive:
        return replace(self, problem=problem)


def directive_in(comment: str, line: int) -> Directive | None:
    """What a comment that starts with our name, or nearly, asks for. None if it only speaks of boundcheck.

    >>> directive_in("% boundcheck: erratum 2 where x > 0", 7)
    Directive(verb='erratum', line=7, conditions='x > 0', steps=(2,))
    """
    found = _DIRECTIVE.match(comment.strip())
    if not found and _PROSE.fullmatch(comment.strip()):
        return None
    if not found:
        raise InputError(
            f"the comment {comment.strip()[:60]!r} looks like a misspelt marker.\n"
            "  Write `% boundcheck` or `% boundcheck: where CONDITIONS`, or reword it."
        )
    request = re.split(r"(?<!\\)%", found[1])[0].strip()
    if request.lower() in ("", "check", "skip", "forget"):
        return Directive(request.lower() or "check", line)
    if words := _WITH_CONDITIONS.fullmatch(request):
        return Directive("check" if words[1].lower() == "where" else "assume", line, words[2].strip())
    if erratum := _ERRATUM.fullmatch(request):
        return Directive("erratum", line, (erratum[2] or "").strip(), tuple(map(int, re.findall(r"[0-9]{1,9}", erratum[1]))))
    raise InputError(
        f"{request[:40]!r} is not a known request.\n"
        "  After `% boundcheck:` write where CONDITIONS, assume CONDITIONS, forget, erratum, check or skip."
    )


@dataclass
class Assumptions:
    """The conditions for the rest of a file. A display gets those that bear on its variables, directly or through others."""

    #: Those of the file that has input this one.
    outer: Assumptions | None = None
    names: dict[str, frozenset[str]] = field(default_factory=dict)
    by_name: defaultdict[str, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, conditions: str) -> None:
        if conditions not in self.names:
            self.names[conditions] = names_in(conditions)
            for name in self.names[conditions]:
                self.by_name[name].append((len(self.names), conditions))

    def bearing_on(self, texts: list[str]) -> list[str]:
        layers = [self]
        while layers[0].outer:
            layers.insert(0, layers[0].outer)
        if not any(layer.names for layer in layers):
            return []
        seen = set().union(*map(names_in, texts))
        pending, chosen = list(seen), set()
        while pending:
            name = pending.pop()
            for depth, layer in enumerate(layers):
                for order, conditions in layer.by_name.get(name, ()):
                    chosen.add((depth, order, conditions))
                    pending += layer.names[conditions] - seen
                    seen |= layer.names[conditions]
        return [conditions for _, _, conditions in sorted(chosen)]
