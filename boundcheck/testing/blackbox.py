"""`test`: an inequality between the values of a Python function, on instances that strategies draw."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from random import Random
from typing import Any

from ..results import Evidence, Verdict
from ..terms import InputError
from .instance_sides import ComparedSides, compare, read_side
from .setup_errors import check_arguments, check_counts, check_strategies
from .trial_order import find_witness
from .trial_record import RELATIVE_TOLERANCE, Record
from .trial_verdicts import verdict_of


def test(
    function: Callable[..., Any],
    given: Mapping[str, Any],
    seed: int = 0,
    *,
    examples: Iterable[Mapping[str, Any]] = (),
    cases: int = 500,
    climb: int = 1500,
    budget: float = 10,
    rtol: float = RELATIVE_TOLERANCE,
    atol: float | None = None,
) -> Verdict:
    """Look for arguments at which `function` returns (lhs, rhs) with lhs > rhs.

    `given` maps each argument to a Hypothesis strategy. After your `examples` come `cases` random instances, and then
    `climb` steps of local search on the ratio of the sides. The search moves through the strategies' own draws, so a
    witness is always a value that they can produce. It ends early after `budget` seconds, checked between calls.

    The verdict is `refuted`, `tested` (never `proved`), `undefined` if the function raises or gives NaN, or `unknown` if
    no instance could be evaluated. Floats fail only by more than `rtol` times the larger side plus `atol`, which is
    1e-12 by default, and less for a function whose values are all small. A Measurement is judged by its interval.

    >>> from hypothesis import strategies as st
    >>> verdict = test(lambda x: (x * x, x), given={"x": st.floats(0, 5)})
    >>> verdict.status, verdict.witness
    ('refuted', {'x': 2.0})
    >>> test(lambda x: (x * x, x), given={"x": st.floats(0, 1)}).tightness
    1.0
    """
    strategies, examples = check_strategies(given), list(examples)
    if not strategies and not examples:
        raise InputError('there is nothing to try. Give a strategy for each argument, as in given={"x": st.floats(0, 1)}.')
    for arguments in [strategies, *examples] if strategies else examples:
        check_arguments(function, arguments)
    check_counts(seed=seed, cases=cases, climb=climb)
    for name, amount in {"budget": budget, "rtol": rtol, "atol": 0 if atol is None else atol}.items():
        if not isinstance(amount, int | float) or not amount >= 0:
            raise InputError(f"{name} must be a number, at least 0, not {amount!r:.40}.")
    record = Record(function, _both_sides, strategies, rtol=rtol, atol=atol, budget=budget)
    witness = find_witness(record, examples, cases, climb, Random(int(seed)))
    name = getattr(function, "__name__", "<lambda>")
    subject = f"lhs <= rhs for {'the function' if name == '<lambda>' else name} of {', '.join(strategies or examples[0])}"
    return verdict_of(record, witness, subject, int(seed))


test.__test__ = False  # type: ignore[attr-defined]  # pytest must not collect it from a file that imports it


def _both_sides(returned: Any) -> ComparedSides:
    if not (isinstance(returned, tuple | list) or getattr(returned, "shape", None) == (2,)) or len(returned) != 2:
        raise InputError(f"the function must return the pair (lhs, rhs), for lhs <= rhs. It returned {returned!r:.60}.")
    return compare(read_side(returned[0]), read_side(returned[1]), evidence=Evidence.FLOATING)
