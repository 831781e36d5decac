"""Averaging over one fair sign with all else held fixed: E F(s) is the mean of (F(1) + F(-1))/2.

With induction on the number of signs, this turns a two-point inequality into one for a whole sum, also of predictable terms.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....kernel.opening import weight
from ....kernel.rules.independent import signs_of
from ....terms import ONE, PREDICTABLE, ZERO, Relation, Term, apply, fresh_name, relations_of, var, variables_of
from ...proving.gaps import is_whole_power
from ...proving.plan import Move, Node, tactic
from ..assumption_instances import index_context, instantiated
from ..driver import routine
from ..probes import probe_of
from .factorising import are_independent
from .inducting import by_induction, hypotheses_of_steps, is_in_an_induction, with_term_apart, writing_apart
from .sum_steps import adding_up, defining, substituting, without_weight
from .views import free_parts, is_mean, outer_sums, view_of

_POLYNOMIAL = ("add", "sub", "mul", "neg", "div", "entry", "sum")


def _mean(like: Term, term: Term) -> Term:
    return like.rebound(weight(like.index) * term)


def _bare_signs(goal: Goal, mean: Term) -> list[Term]:
    """Those that the mean's term reads by name, and not as a sum runs."""
    signs = signs_of(goal)
    return [part for part in free_parts(mean.body) if part.op == "entry" and part.args[0] in signs]


def _is_polynomial(term: Term) -> bool:
    """Linearity computes such a mean, and needs no averaging."""
    is_arithmetic = is_whole_power(term) or term.op in _POLYNOMIAL
    return term.is_scalar or not term.args or (is_arithmetic and all(map(_is_polynomial, term.args)))


def _holder(goal: Goal, mean: Term, sign: Term) -> Term | None:
    """A sum in the mean's term that evidently runs through this sign."""
    light = index_context(goal)
    for fold in (part for part in free_parts(mean.body) if part.op in ("sum", "total") and len(sign.args) == 3):
        runs_through = apply("entry", sign.args[0], fold.index, mean.index) in fold.body.subterms()
        if runs_through and light.shows(fold.first <= sign.args[1]) and light.shows(sign.args[1] <= fold.last):
            return fold
    return None


def _exposed(goal: Goal, mean: Term, sign: Term) -> Term:
    fold = _holder(goal, mean, sign)
    return mean if fold is None else mean.rebound(mean.body.replace({fold: with_term_apart(goal, fold, sign.args[1])}))


def _with_value(term: Term, sign: Term, value: Term) -> Term:
    """Written as a person would, with x - y for x + (-1)*y."""
    if term is sign or not term.args or sign not in term.subterms(bound=True):
        return value if term is sign else term
    args = [_with_value(argument, sign, value) for argument in term.args]
    if term.op in ("mul", "scale") and value in args:
        other = args[1 - args.index(value)]
        return other if value is ONE else -other
    if term.op in ("add", "plus") and args[1].op in ("neg", "opposite"):
        return args[0] - args[1].args[0]
    return apply(term.op, *args)


def _at_both_values(mean: Term, sign: Term) -> tuple[Term, Term]:
    term = mean.body.args[1]
    return _with_value(term, sign, ONE), _with_value(term, sign, -ONE)


def _averaged(goal: Goal, mean: Term, sign: Term) -> Term | None:
    """None unless all else in the mean's term is independent of the sign."""
    up, down = _at_both_values(_exposed(goal, mean, sign), sign)
    return _mean(mean, (up + down) / 2) if are_independent(goal, mean.index, sign, up) else None


def _outcome(node: Node, above: Node) -> Term:
    [name] = node.goal.integers - above.goal.integers
    return var(name)


def _exposing(node: Node, mean: Term, sign: Term) -> Node:
    fold, new = _holder(node.goal, mean, sign), _exposed(node.goal, mean, sign)

    def prove(equal: Node) -> None:
        assert fold is not None
        each, rest = equal.apply("alike", left=mean, right=new)
        rest.apply("evident")
        writing_apart(each, fold.replace({mean.index: _outcome(each, equal)}), sign.args[1])

    return node if new is mean else substituting(node, mean, new, prove)


def _two_cases(node: Node, mean: Term, sign: Term) -> None:
    """F(s) is its average plus s times a term that is independent of s, and s has the mean 0."""
    up, down = _at_both_values(mean, sign)
    odd, average, centre = (up - down) / 2, node.goal.conclusion.right, _mean(mean, sign)
    outer, inner = (var(fresh_name(name, node.goal.variables | {mean.index.name})) for name in ("w_", "v_"))
    node = defining(instantiated(node, centre), _mean(mean, odd))
    node = node.then(
        "independence", term=sign.subs({mean.index.name: outer}) * odd.subs({mean.index.name: inner}), outer=outer, inner=inner
    )
    diagonal, double = node.goal.known[-1].sides
    node = adding_up(node, double.eq(_mean(mean, odd) * centre)).rest
    each, rest = node.apply("add_up", relation=mean.eq(average + diagonal))
    here = sign.subs({mean.index.name: _outcome(each, node)})
    for case, value in zip(instantiated(each, here).apply("split", on=here > 0), (ONE, -ONE), strict=True):
        case.apply("substitute", old=here, new=value)
    routine(rest)


def _steps(goal: Goal, mean: Term, at: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Each mean in turn, the sign over which it can be averaged, and the result. The signs are read at the outcome 0."""
    for sign in (apply("entry", *each.args[:-1], mean.index) for each in at):
        if sign in _exposed(goal, mean, sign).body.subterms() and (new := _averaged(goal, mean, sign)) is not None:
            yield mean, sign, new
            mean = new


def _chosen_signs(goal: Goal, means: list[Term]) -> list[Term]:
    """The bare signs, with first those whose order among the others is evident. Only then can a sum be cut at several."""
    light = index_context(goal)
    signs = list(dict.fromkeys(apply("entry", *sign.args[:-1], ZERO) for mean in means for sign in _bare_signs(goal, mean)))

    def order_known(sign: Term) -> int:
        return sum(light.shows(sign.args[1] < other.args[1]) or light.shows(sign.args[1] > other.args[1]) for other in signs)

    return sorted(signs, key=order_known, reverse=True)


def _growths(goal: Goal) -> Iterator[Relation]:
    """What a step of an induction needs beyond its hypothesis, if the bound grows by a term or by a factor."""
    view, now = view_of(goal), goal.conclusion
    for earlier in hypotheses_of_steps(goal):
        [before] = relations_of(earlier.at(earlier.last)) or []
        yield Relation(view.simplified(now.gap - before.gap), "==" if now.op == "==" else ">=", ZERO)
        for mean, bound, old_mean, old_bound in ((*now.sides, *before.sides), (*now.sides[::-1], *before.sides[::-1])):
            if is_mean(mean) and is_mean(old_mean) and now.op != "==":
                factor = view.simplified(bound / old_bound)
                yield (
                    Relation(mean, now.op[0] + "=", factor * old_mean)
                    if mean is now.left
                    else Relation(factor * old_mean, now.op[0] + "=", mean)
                )


def _average(node: Node, steps: list[tuple[Term, Term, Term]]) -> None:
    for mean, sign, new in steps:
        exposed = _exposed(node.goal, mean, sign)
        node = _exposing(node.saying(f"Average over the two values of {sign}."), mean, sign)
        node = substituting(node, exposed, new, partial(_two_cases, mean=exposed, sign=sign))
    probe = view_of(node.goal).probe
    if (growth := next((each for each in _growths(node.goal) if probe.allows(each)), None)) is not None:
        routine(node.then("cut", lemma=growth))


@tactic(0.009, looks_for=["rademacher"])
def sign_averages(goal: Goal) -> Iterator[Move]:
    means = [fold for fold in outer_sums(goal.conclusion) if is_mean(fold) and without_weight(fold.body) in fold.body.args]
    curved = [mean for mean in means if not _is_polynomial(mean.body)]
    signs = _chosen_signs(goal, curved)
    if steps := [step for mean in curved for step in _steps(goal, mean, signs)]:
        yield Move(0.009, partial(_average, steps=steps))


def _induct(node: Node, statement: Relation, k: Term, fold: Term) -> None:
    start = index_context(node.goal).form(fold.first - 1).term
    routine(by_induction(node, statement, k, start, fold.last))


@tactic(0.009, looks_for=["rademacher"])
def last_signs(goal: Goal) -> Iterator[Move]:
    """Induction on the length of a signed sum. It comes first where the terms are not independent, or a power is not fixed."""
    if is_in_an_induction(goal) or goal.conclusion.op == "!=":
        return
    parts = [part for mean in outer_sums(goal.conclusion) if is_mean(mean) for part in mean.body.subterms(bound=True)]
    sums = [part for part in parts if part.op in ("sum", "total") and not signs_of(goal).isdisjoint(part.body.subterms())]
    is_first_resort = any(part.kind.dependence == PREDICTABLE or (part.op == "pow" and part.args[1].variables) for part in parts)
    for fold in (fold for fold in sums[:1] if fold.last.op == "var" and fold.last.name in goal.integers):
        k = var(fresh_name("k", goal.variables | variables_of(parts)))
        statement = goal.conclusion.replace({fold.last: k})
        if probe_of(goal.with_integer(k.name).given(k >= fold.first - 1, k <= fold.last)).confirms(statement):
            yield Move(0.009 if is_first_resort else 0.07, partial(_induct, statement=statement, k=k, fold=fold))
