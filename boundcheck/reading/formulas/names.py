"""What one reading learns about its names across the claim and the conditions, and the checks that need all of it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ...terms import InputError, Relation
from ...terms.limits import MAX_VARIABLES
from ..drafts import PI, Draft, E, free_in, parts_of
from ..scanning.roles import Known
from ..scanning.spelling import is_word, stem_of
from ..scanning.tokens import NAME_IT, Source, Span, Token
from .function_names import UNBRACKETED

_CONSTANTS = {"e": E, "pi": PI}
_LONGEST_SPLIT = 24


@dataclass
class Context:
    known: Known = field(default_factory=Known)
    is_derivation: bool = False
    #: Whether some text is LaTeX or Unicode, whose authors leave more unsaid.
    is_typeset: bool = False
    notes: list[str] = field(default_factory=list)
    #: Each name's first appearance.
    places: dict[str, tuple[Source, Token]] = field(default_factory=dict)
    #: The names that were said to be real, integer or defined.
    declared: set[str] = field(default_factory=set)
    #: Those of them that are no plain numbers.
    shaped: set[str] = field(default_factory=set)
    #: The formula of each `name := formula`.
    definitions: dict[str, Draft] = field(default_factory=dict)
    #: The equalities that those became, once they are terms.
    defining: set[Relation] = field(default_factory=set)
    #: Whether a relation between vectors or matrices was restated as one between numbers.
    compares_arrays: bool = False
    #: Where each draft was first written.
    spans: dict[Draft, tuple[Source, Span]] = field(default_factory=dict)
    bold: set[str] = field(default_factory=set)
    #: The factors that follow a dot.
    dotted: set[Draft] = field(default_factory=set)
    #: The distribution that a mean's subscript gave to a name.
    laws: dict[str, str] = field(default_factory=dict)
    #: The letters that some sum or quantifier binds.
    bound: set[str] = field(default_factory=set)
    #: Each name[...] that was taken as a product: the name, the names inside, whether it cannot be one, and if it is LaTeX.
    brackets: list[tuple[str, frozenset[str], bool, bool]] = field(default_factory=list)
    #: Each name^{(t)}: the name, the names inside, and the refusal that is due unless one of those is an index.
    raised: list[tuple[str, frozenset[str], InputError]] = field(default_factory=list)
    mentions: dict[str, frozenset[str]] = field(default_factory=dict)
    #: How often each name stands where only a variable can.
    plain_uses: Counter[str] = field(default_factory=Counter)
    #: (name, slight, refusal). It lapses if the name has a plain use, or if it is slight and the name's only doubt.
    doubts: list[tuple[str, bool, Callable[[], InputError]]] = field(default_factory=list)

    def meet(self, token: Token, source: Source) -> None:
        name = token.value
        other_source, other = self.places.setdefault(name, (source, token))
        if token.style == "bold":
            self.bold.add(name)
            self.declared |= {name} & _CONSTANTS.keys()
        if other_source is source and _font(other) != _font(token) and token.is_indexed == other.is_indexed:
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
    def constants(self) -> dict[str, Draft]:
        """`e` and `pi` are scanned as names, since a later `e real` can make them variables."""
        return {name: constant for name, constant in _CONSTANTS.items() if name not in self.declared}

    def is_closed(self, term: Draft) -> bool:
        return term.variables <= self.constants.keys()

    def declare(self, subject: Draft, *, shaped: bool = False) -> None:
        self.declared.add(subject.name)
        if shaped:
            self.shaped.add(subject.name)

    def depends_on(self, term: Draft) -> frozenset[str]:
        """Its free names, and the letters in their subscripts."""
        return term.variables.union(*(self.mentions.get(name, ()) for name in term.variables))

    def index_letters(self, term: Draft) -> frozenset[str]:
        """The free names that stand in an index, or in a subscript that may be one."""
        in_entries = free_in(part for part in term.parts() if part.op in ("entry", "coordinate")) & term.variables
        in_subscripts = (self.mentions.get(name, ()) for name in term.variables if self._stem(name))
        in_brackets = (inside & term.variables for name, inside, _, _ in self.brackets if name in term.variables)
        in_superscripts = (inside for name, inside, _ in self.raised if name in term.variables)
        return frozenset(name for name in in_entries.union(*in_subscripts, *in_brackets, *in_superscripts) if name[0].isalpha())

    def _stem(self, name: str) -> str:
        """The sequence that this name would be an entry of, if it could be one."""
        stem = stem_of(self.places[name][1]) if name in self.places else name
        return stem if stem != name else ""

    def bind(self, letter: str, body: Draft) -> None:
        """A subscript that holds a bound letter is an index."""
        self.bound.add(letter)
        for name in sorted(body.variables):
            if letter in self.mentions.get(name, ()):
                if not self._stem(name):
                    source, token = self.places[name]
                    remedy = f"Write a_{letter} in its place, and say among the conditions what is known of it."
                    raise source.unreadable(token, f"{name} changes with {letter}, but is not read as a sequence", remedy)
                self.known.subscripted.add(self._stem(name))
        if letter in self.index_letters(body):
            self.known.letters.add(letter)

    def learn_shared_stems(self, before: list[Draft], last: Draft) -> bool:
        """In x_1 + ... + x_n, x is a sequence. Whether there was any such name."""
        stems = {self._stem(name) for name in free_in(before) - last.variables} & {
            self._stem(name) for name in last.variables
        } - {""}
        self.known.subscripted |= stems
        return bool(stems)

    def _bound_by_definition(self, name: str) -> frozenset[str]:
        """The t of `eta_t := 1/t`, if eta also has a subscript that no definition speaks of."""
        letters, reached = self.mentions.get(name, frozenset()), self.definitions[name].variables
        if len(letters) != 1 or not self._stem(name):
            return frozenset()
        for _ in self.definitions:
            reached |= free_in(self.definitions[other] for other in reached & self.definitions.keys())
        siblings = {other for other in self.places if self._stem(other) == self._stem(name)} - self.definitions.keys()
        shifted = {other for other in siblings if letters & self.mentions.get(other, frozenset())}
        if shifted & reached:  # a recurrence, beside which x_0 may be any other name
            return letters if (siblings - reached) & self.mentions.keys() else frozenset()
        holds_letter = letters <= reached.union(*(self.mentions.get(other, ()) for other in reached))
        return letters if shifted or (holds_letter and siblings - reached) else frozenset()

    def learn(self) -> None:
        """Note what has turned out to be a sequence, now that all is read."""
        for name in self.definitions:
            self.known.letters |= self._bound_by_definition(name)
        self.known.subscripted |= {
            self._stem(name) for name, letters in self.mentions.items() if letters & self.known.letters
        } - {""}
        in_latex = {self._stem(name) for name, (source, _) in self.places.items() if source.latex}
        self.known.subscripted |= in_latex & self.known.bracketed
        self.known.superscripted |= {name for name, inside, _ in self.raised if inside & self.bound}
        counts = Counter(name for name, _, _ in self.doubts)
        for name, inside, is_no_product, is_latex in self.brackets:
            is_no_variable = self.plain_uses[name] <= 0 and name not in self.declared
            is_doubted = counts[name] > 1 or any(not slight for doubted, slight, _ in self.doubts if doubted == name)
            if (
                is_no_product
                or (name in self.shaped and not is_latex)
                or (is_no_variable and (is_doubted or inside & self.bound))
            ):
                self.known.bracketed.add(name)

    def refusal(self, part: Draft, cause: str, remedy: str = NAME_IT) -> InputError:
        """At the place where the draft was written, or else where a part of it was."""
        for each in part.parts():
            if each in self.spans and (each.op != "num" or each is part):
                source, span = self.spans[each]
                return source.unreadable(span, cause, remedy)
        return InputError(f"{cause}.\n  {remedy}")

    def quote(self, part: Draft) -> str:
        source, span = self.spans.get(part, (None, None))
        return source.quote(span) if source and span else part.name or "a formula"

    def check(self, sides: Sequence[Draft], conditions: Sequence[Draft]) -> None:
        """Refuse names that may be functions, products or misspellings."""
        stated, bounded = (free_in(each) - self.constants.keys() for each in (sides, conditions))
        variables = stated | bounded
        sequences = {part.name for part in parts_of([*sides, *conditions]) if part.op == "entry"}
        if len(variables | sequences) > MAX_VARIABLES:
            raise _too_many(len(variables | sequences))
        for _, _, ambiguity in self.raised:
            raise ambiguity
        for name in sorted(variables - self.declared):
            if name in self.places:
                others = {*self.places, *variables, *self.constants} - {name}
                self._check_spelling(name, others, is_plain=bool(sequences or self.shaped))
        counts = Counter(name for name, _, _ in self.doubts)
        for name, slight, refusal in self.doubts:
            if self.plain_uses[name] <= 0 and name not in self.declared and not (slight and counts[name] == 1):
                raise refusal()
        unbounded = {_loosely(name): name for name in sorted(stated - bounded)}
        for name in sorted((bounded - stated) & self.places.keys()):
            if twin := unbounded.get(_loosely(name)):
                source, token = self.places[name]
                raise source.unreadable(token, f"the claim has {twin}, but no {name}", f"Spell it {twin} in both.")

    def _check_spelling(self, name: str, others: set[str], *, is_plain: bool) -> None:
        source, token = self.places[name]
        if source.latex or source.mathematica or len(name) > _LONGEST_SPLIT:
            return
        one_name = f"`{name} real` among the conditions, for one variable"
        if (is_word(name) or "_" in name) and (parts := _split(name, others)) and not set(parts) <= {*_CONSTANTS, *UNBRACKETED}:
            factors = "*".join(f"{part}(" if part in UNBRACKETED else part for part in parts).replace("(*", "(")
            cause = f"{name} may be one name, or made of {' and '.join(dict.fromkeys(parts))}"
            if is_plain and "*" in source.text:  # whoever declares kinds and writes * has not left one out
                self.notes.append(f"{name} is one variable, not a product")
                return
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
