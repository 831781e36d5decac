"""A bound: a formula as printed, its domain, and the properties that test it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from ..terms import InputError
from . import bound_display
from .bound_formulas import read_formula
from .bound_statement import SIDES, BoundStatement, check_choice
from .evaluation import Evaluation, evaluate
from .properties import Property, ScalarProperty, Untested

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..checking.using import Source
    from ..results import Verdict
    from ..terms import Claim
    from .theorem import Theorem

Function = TypeVar("Function", bound=Callable[..., Any])


class Bound(BoundStatement):
    """A formula that is said to bound a quantity from one `side`, at every point of `where`.

    `trivial` is what is known for free; an instance tests the bound only where the bound is better. `standing` says
    how the statement fares in its `source`. `false_where` lists conditions under which the printed value is known to be
    wrong. `limit_at` names points of the domain at which the formula has only a limit. `from_data(array, given)`
    measures parameters on a data set.

    >>> hoeffding = Bound("hoeffding", "2*exp(-2*n*t^2)", where="n integer, n >= 1, t > 0", trivial=1)
    >>> hoeffding.at(n=100, t=0.1)
    2*exp(-2)

    A property measures the quantity on an instance, without the formula, and says which parameters that instance has:

    >>> from fractions import Fraction
    >>> from hypothesis import strategies as st
    >>> @hoeffding.test(n=st.integers(1, 50))
    ... def all_alike(n):
    ...     return Fraction(2, 2**n), {"n": n, "t": Fraction(1, 2)}
    >>> hoeffding.verify()["hoeffding/all_alike"].status
    'tested'
    """

    repaired: Bound | None
    explicit: Bound | None
    parent: Bound | None
    #: Whether it must pass its parent's instance properties.
    _inherits = False

    @cached_property
    def _properties(self) -> dict[str, Property]:
        return {}

    @cached_property
    def _instances(self) -> dict[int, list[dict[str, Any]]]:
        return {}

    def at(self, values: Mapping[str, Any] | None = None, /, **more: Any) -> Any:
        """The exact value, in SymPy: an expression if parameters are left out, and the limit at `oo`.

        A float means its shortest decimal, so no floor is off by one:

        >>> Bound("vc", "floor(R^2/Delta^2) + 1", where="R > 0, Delta > 0").at(R=0.3, Delta=0.1)
        10
        """
        if not isinstance(values, Mapping | None):
            raise InputError(f"{self.name}: give the parameters by name ({', '.join(self.parameters)}), not as {values!r:.40}.")
        return self.evaluate({**(values or {}), **more}).value

    def formula_at(self, expressions: Mapping[str, Any] | None = None, /, **more: Any) -> str:
        """The formula as text, with expressions put for parameters, for use in a claim. The domain is not checked.

        >>> Bound("vc", "floor(R^2/Delta^2) + 1").formula_at(Delta="Delta/2")
        'floor(R^2/(Delta/2)^2) + 1'
        """
        from .substitution import parameter_name

        given = {**(expressions or {}), **more}
        return str(self.term.subs({parameter_name(self, key): read_formula(value, "")[0] for key, value in given.items()}))

    def evaluate(self, values: Mapping[str, Any], data: Any = None) -> Evaluation:
        """The value with what should be said about it. `data` supplies the parameters that can be measured on it."""
        return evaluate(self, values, data)

    def test(
        self,
        given: Mapping[str, Any] | None = None,
        *,
        extremal: Iterable[Mapping[str, Any]] | Callable[[], Iterable[Mapping[str, Any]]] = (),
        cases: int = 100,
        climb: int = 100,
        expect: str | None = None,
        side: str | None = None,
        **strategies: Any,
    ) -> Callable[[Function], Function]:
        """Add a property: a function from an instance to (the quantity, the bound's parameters), or to None to skip it.

        The `extremal` instances are tried first, then `cases` from the Hypothesis strategies, then `climb` steps of
        local search toward the tightest. `expect="refuted"` declares an erratum; it is the default for a false bound.
        A formula that is claimed to be exact is tested from its other side too, by a property with that `side`.
        """
        from .instance_runs import InstanceProperty

        if callable(given):
            raise InputError(f"{self.name}: write @bound.test(n=st.integers(1, 10), ...), with a strategy for each argument.")
        expect = expect or ("refuted" if self.standing == "false" else "tested")
        check_choice(self.name, "expect", expect, ("tested", "refuted"))
        side = side or self.side
        check_choice(self.name, "side", side, SIDES)
        examples = extremal if callable(extremal) else tuple(extremal)

        def register(function: Function) -> Function:
            label = getattr(function, "__name__", "property").strip("<>")
            description = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
            arguments = {**(given or {}), **strategies}
            self._add(
                InstanceProperty(self, label, expect, description, function, arguments, examples, cases, climb, side).checked()
            )
            return function

        return register

    def lemma(
        self,
        name: str,
        claim: Any,
        where: Any = "",
        *,
        expect: str | None = None,
        assumed: str | Sequence[str] = (),
        refutes: bool = False,
        budget: float = 10,
        description: str = "",
    ) -> None:
        """Add a scalar claim to the bound's results. With `refutes`, a proof of it refutes the bound, given `assumed`."""
        expect = "refuted" if refutes else expect or "proved"
        check_choice(self.name, "expect", expect, ("proved", "tested", "refuted"))
        steps = (assumed,) if isinstance(assumed, str) else tuple(assumed)
        self._add(ScalarProperty(self, name, expect, description, claim, where, steps, refutes, budget))

    def theorem(self, quantity: Any, where: Any = "", *, uses: Any = (), part: str = "", budget: float = 10) -> None:
        """Add the result NAME/theorem: the term `quantity` stands to the formula as the bound says, on its whole domain.

        `where` adds the conditions on the quantity's own objects. With a `part` it may narrow the parameters too, and the
        result is NAME/PART/theorem. The proof may take instances of the lemmas in `uses`.

        >>> markov = Bound("markov", "m/t", where="t > 0, m >= 0")
        >>> markov.theorem("P[X >= t]", "X random, X >= 0, E[X] <= m")
        >>> markov.verify()["markov/theorem"].status
        'proved'
        """
        from ..checking.using import listed
        from ..workers.capped import checked_budget
        from .theorem import new_theorem

        self._add(new_theorem(self, quantity, where, listed(uses), part, checked_budget(budget)))

    def own_theorem(self, part: str = "") -> Theorem:
        from .theorem import THEOREM, Theorem

        found = self._properties.get(f"{part}/{THEOREM}" if part else THEOREM)
        if not isinstance(found, Theorem):
            hint = f" Its repair is {self.repaired.name}." if self.repaired else " Add one with .theorem(quantity, where)."
            raise InputError(f"{self.name}{part and f'/{part}'} has no theorem.{hint}")
        return found

    def statement(self, part: str = "") -> Claim:
        """The claim of the bound's theorem."""
        return self.own_theorem(part).claim

    def as_source(self) -> Source:
        """For `uses=`, a bound stands for its theorem."""
        return self.own_theorem().as_source()

    def _add(self, new: Property) -> None:
        old = self._properties.get(new.label)
        # Running a cell or a file again replaces its property; two different ones must not hide each other.
        if old is not None and not new.replaces(old):
            raise InputError(f"{self.name} already has a property named {new.label}. Give each a name of its own.")
        self._properties[new.label] = new
        self._instances.clear()

    def repair(self, expr: Any, where: Any = None, *, inherit: bool = True, **changes: Any) -> Bound:
        """Set and return `repaired`: the corrected bound. With `inherit`, it must pass this bound's instance properties."""
        self.repaired = self._variant("repaired", expr, where, changes)
        self.repaired._inherits = inherit
        return self.repaired

    def explicit_form(self, expr: Any, where: Any = None, **changes: Any) -> Bound:
        """Set and return `explicit`: a form with no free factor, which instances can test in this bound's stead."""
        self.explicit = self._variant("explicit", expr, where, changes)
        return self.explicit

    def _variant(self, suffix: str, expr: Any, where: Any, changes: Mapping[str, Any]) -> Bound:
        where = self.domain if where is None else where
        kept = {"side": self.side, "quantity": self.quantity, "source": self.source, "strict": self.strict}
        kept |= {"trivial": self.trivial_term, "from_data": self.from_data}
        options: dict[str, Any] = kept | {key: value for key, value in changes.items() if value is not None}
        variant = Bound(f"{self.name}/{suffix}", expr, where, **options)
        variant.parent = self
        return variant

    def own_properties(self) -> list[Property]:
        """Those that test this very formula."""
        inherited = self.parent.own_properties() if self.parent and self._inherits else []
        retargeted = {old.label: new for old in inherited if (new := old.aimed_at(self))}
        return list({**retargeted, **self._properties}.values())

    def properties(self) -> dict[str, Property]:
        """Every result by name, with those of the explicit form and of the repair. Each can be run alone, anywhere."""
        found = {each.name: each for each in self.own_properties()}
        for variant in (self.explicit, self.repaired):
            if variant is not None and (variant.own_properties() or variant.explicit):
                found |= variant.properties()
        return found or {self.name: Untested(self, "", "tested", "")}

    def verify(self, seed: int = 0, executor: Executor | None = None) -> dict[str, Verdict]:
        """Run every property, here or on any `concurrent.futures` executor. The results are the same."""
        if executor is not None:
            from .runs.outcome import Declared
            from .runs.task_list import Plan, Task

            return Plan([Task(Declared(name), each.run) for name, each in self.properties().items()]).verdicts(seed, executor)
        return {name: each.run(seed) for name, each in self.properties().items()}

    def instances(self, seed: int = 0) -> list[dict[str, Any]]:
        """What the properties measured: for each instance its "property", "parameters", "quantity" and "bound", as floats."""
        if seed not in self._instances:
            self._instances[seed] = [instance for each in self.own_properties() for instance in each.instances(seed)]
        return self._instances[seed]

    def plot(self, out: Any = None, /, **parameters: Any) -> Any:
        """The bound against one parameter, given as a range: `plot(c=1, p=3, T=(1, 1000))`. Needs the `plot` extra."""
        from ..report.pictures.plots import plot_bounds

        return plot_bounds([self], parameters.pop("out", out), **parameters)

    def __repr__(self) -> str:
        return bound_display.as_text(self)

    def _repr_latex_(self) -> str:
        return bound_display.as_latex(self)

    def _repr_html_(self) -> str:
        return bound_display.as_html(self)
