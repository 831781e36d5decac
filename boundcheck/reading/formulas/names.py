"""What one reading learns about its names across the claim and the conditions, and the checks that need all of it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ...terms import PI, Claim, Domain, E, InputError, Relation, Term, variables_of
from ...terms.limits import MAX_VARIABLES
from ..scanning.spelling import is_word
from ..scanning.tokens import Source, Token
from .function_names import UNBRACKETED

_CONSTANTS = {"e": E, "pi": PI}
_LONGEST_SPLIT = 24


@dataclass
class Context:
    notes: list[str] = field(default_factory=list)
    #: Each name's first appearance.
    places: dict[str, tuple[Source, Token]] = field(default_factory=dict)
    #: The names that were said to be real, integer or defined.
    declared: set[str] = field(default_factory=set)
    #: Each `name := formula`, as the equality that it became.
    definitions: list[Relation] = field(default_factory=list)
    mentions: dict[str, frozenset[str]] = field(default_factory=dict)
    #: How often each name stands where only a variable can.
    plain_uses: Counter[str] = field(default_factory=Counter)
    #: (name, slight, refusal). It lapses if the name has a plain use, or if it is slight and the name's only doubt.
    doubts: list[tuple[str, bool, Callable[[], InputError]]] = field(default_factory=list)

    def meet(self, token: Token, source: Source) -> None:
        name = token.value
        other_source, other = self.places.setdefault(name, (source, token))
        if other_source is source and _font(other) != _font(token):
            cause = f"{source.quote(other)} and {source.quote(token)} would be one variable"
            raise source.unreadable(token, cause, "Write both alike, or rename one.")
        if other_source is source and {source.quote(other), source.quote(token)} == {f"\\{name}", f"\\var{name}"}:
            self.notes.append(f"\\{name} and \\var{name} are one variable")
        if len(self.places) > 4 * MAX_VARIABLES:
            raise _too_many(len(self.places))
        self.plain_uses[name] += 1
        if token.mentions:
            self.mentions[name] = self.mentions.get(name, frozenset()) | token.mentions

    def doubt(self, name: str, refusal: Callable[[], InputError], *, slight: bool = False) -> None:
        self.plain_uses[name] -= 1
        self.doubts.append((name, slight, refusal))

    @property
    def constants(self) -> dict[str, Term]:
        """`e` and `pi` are scanned as names, since a later `e real` can make them variables."""
        return {name: constant for name, constant in _CONSTANTS.items() if name not in self.declared}

    def is_closed(self, term: Term) -> bool:
        return term.variables <= self.constants.keys()

    def settled(self, domain: Domain) -> Domain:
        return Domain(tuple(dict.fromkeys(condition.subs(self.constants) for condition in domain.conditions)), domain.integers)

    def claim(self, sides: Iterable[Term], ops: Iterable[str], domain: Domain) -> Claim:
        """The finished claim, with its notes. `domain` is already settled."""
        terms = tuple(side.subs(self.constants) for side in sides)
        notes = [*self.notes, *_conventions(variables_of(terms) | domain.variables, self.declared)]
        return Claim(terms, tuple(ops), domain, tuple(dict.fromkeys(notes)))

    def check(self, sides: Iterable[Term], domain: Domain) -> None:
        """Refuse names that may be functions, products or misspellings."""
        stated = variables_of(sides) - self.constants.keys()
        variables = stated | domain.variables
        if len(variables) > MAX_VARIABLES:
            raise _too_many(len(variables))
        for name in sorted(variables - self.declared):
            if name in self.places:
                self._check_spelling(name, {*self.places, *variables, *self.constants} - {name})
        counts = Counter(name for name, _, _ in self.doubts)
        for name, slight, refusal in self.doubts:
            if self.plain_uses[name] <= 0 and name not in self.declared and not (slight and counts[name] == 1):
                raise refusal()
        unbounded = {_loosely(name): name for name in sorted(stated - domain.variables)}
        for name in sorted((domain.variables - stated) & self.places.keys()):
            if twin := unbounded.get(_loosely(name)):
                source, token = self.places[name]
                raise source.unreadable(token, f"the claim has {twin}, but no {name}", f"Spell it {twin} in both.")

    def _check_spelling(self, name: str, others: set[str]) -> None:
        source, token = self.places[name]
        if source.latex or source.mathematica or len(name) > _LONGEST_SPLIT:
            return
        one_name = f"`{name} real` among the conditions, for one variable"
        if (is_word(name) or "_" in name) and (parts := _split(name, others)) and not set(parts) <= {*_CONSTANTS, *UNBRACKETED}:
            factors = "*".join(f"{part}(" if part in UNBRACKETED else part for part in parts).replace("(*", "(")
            cause = f"{name} may be one name, or made of {' and '.join(dict.fromkeys(parts))}"
            raise source.ambiguous(token, cause, (factors + ")" * factors.count("("), one_name))
        numbered = re.fullmatch(r"([A-Za-z]+)([1-9])" if source.text.startswith("/", token.end) else r"([A-Za-z]+)([2-9])", name)
        if numbered and numbered[1] in others and not {f"{numbered[1]}{digit}" for digit in "012"} & others:
            if not source.text.isascii():  # pasting from a PDF loses superscripts
                raise source.ambiguous(token, f"{name} may be one name, or a power", (f"{numbered[1]}^{numbered[2]}", one_name))
            self.notes.append(f"{name} is a variable of its own, not a power of {numbered[1]}")
        elif is_word(name) and len(name) == 2 and others.intersection(name) - _CONSTANTS.keys():
            self.notes.append(f"{name} is one variable, not a product")


def _font(token: Token) -> str:
    """Only a bold or script Latin letter is another symbol than the plain one."""
    return token.style if token.style in ("bold", "script") and len(token.value.split("_")[0]) == 1 else ""


def _too_many(count: int) -> InputError:
    return InputError(f"there are {count} variables or more, and the limit is {MAX_VARIABLES}. Split the claim.")


def _loosely(name: str) -> str:
    return re.sub(r"^(?:var)?eps(?:ilon)?", "epsilon", name).replace("_", "")


def _split(name: str, others: set[str]) -> list[str] | None:
    """The name as other names and functions side by side, ending in a name: xlogx beside x."""
    splits: dict[int, list[str]] = {len(name): []}
    for start in reversed(range(len(name))):
        for end in sorted(splits, reverse=True):
            part = name[start:end]
            if part in others or (part in UNBRACKETED and splits[end]):
                splits[start] = [part, *splits[end]]
                break
    return splits.get(0)


def _conventions(variables: frozenset[str], declared: set[str]) -> list[str]:
    instead = {"E": "Euler's number, which is e", "Pi": "the constant, which is pi", "I": "the imaginary unit"}
    return [f"{name} is a real variable, not {other}" for name, other in instead.items() if name in variables - declared]
