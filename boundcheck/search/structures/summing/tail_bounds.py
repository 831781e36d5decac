"""Probabilities of large deviations: the union bound, Chernoff's method, and its kin for the mean of a maximum."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ....kernel.evident.derivative import derivative
from ....kernel.goal import Goal
from ....kernel.opening import weight
from ....kernel.records.atoms import exp, log
from ....terms import ZERO, Declined, Relation, Term, apply, fresh_name, relations_of, var
from ...proving.isolating import solve
from ...proving.plan import Move, Node, tactic
from ..probes import draw_for
from ..scalar_closing import atoms_of
from .linearity import swapped
from .sum_steps import adding_up, assuming, bounding, defining, needed_side, suffices, without_weight
from .term_by_term import isolated
from .views import Inside, inside_of, is_mean, open_sums, outer_sums, view_of


def _excess(inside: Inside, mean: Term) -> Relation | None:
    """For the probability that something random exceeds a threshold: that event, with the threshold on the right."""
    body = without_weight(inside.body(mean))
    links = relations_of(body.args[0]) if body is not None and body.op == "indicator" else None
    if not links or len(links) > 1 or links[0].op in ("==", "!="):
        return None
    event = links[0].mirrored() if links[0].op[0] == "<" else links[0]
    if inside.index.name not in event.right.variables:
        return event
    if inside.index.name not in event.left.variables:
        return Relation(-event.right, event.op, -event.left)
    return Relation(event.gap, event.op, ZERO)


def _tails(goal: Goal) -> Iterator[tuple[Term, Inside, Relation]]:
    for mean in filter(is_mean, open_sums(goal)):
        if (event := _excess(inside_of(goal, mean), mean)) is not None and "<=" in needed_side(goal, mean):
            yield mean, inside_of(goal, mean), event


def _mean(inside: Inside, term: Term) -> Term:
    return inside.summed(weight(inside.index) * term)


def _chance(inside: Inside, event: Relation) -> Term:
    return _mean(inside, apply("indicator", event.term))


def _rates(goal: Goal, threshold: Term, level: Term) -> Iterator[Term]:
    """The best rate is the slope of -log(level) in the threshold. For a Gaussian tail that is twice their ratio."""
    view = view_of(goal)
    exponent, hidden = view.form(-log(level)).term, view.hide(threshold)
    guesses = [2 * exponent / hidden]
    for name in sorted(hidden.variables & exponent.variables - goal.integers):
        with suppress(Declined):
            guesses.append(derivative(exponent, name) / derivative(hidden, name))
    for guess in (*guesses, exponent / hidden):
        with suppress(Declined):
            yield view.show(view.context.form(guess).term)


def _rate_as_a_variable(node: Node, threshold: Term, rate: Term) -> tuple[Node, Term]:
    """A rate that is no monomial becomes a variable, and the threshold a function of it, which the scalar cores prefer."""
    goal = node.goal
    lam = var(fresh_name("lam", goal.variables))
    is_monomial = all(part.op not in ("add", "sub") for part in rate.subterms())
    for name in () if is_monomial or not rate.is_scalar else sorted(threshold.variables & rate.variables - goal.integers):
        if (value := solve(goal.context, rate - lam, name)) is not None:
            named = node.saying(f"Put {lam} = {rate}.").then("name", variable=lam, value=rate)
            value = named.goal.context.form(value).term
            poles = (solve(goal.context, part.args[1], lam.name) for part in value.subterms() if part.op == "div")
            limits = [lam > 0, lam >= 0, *(lam < pole for pole in poles if pole is not None)]
            limits = [limit for limit in limits if view_of(goal).probe.confirms(limit.replace({lam: rate}))]
            others = [each for each in named.goal.hypotheses if name not in each.variables or not each.gap.is_scalar]
            named = named.knowing(*limits).then("substitute", old=var(name), new=value)
            named = named.keeping([*(each.subs({name: value}) for each in others), *limits], [])
            draw_for(named.goal)
            return named, lam
    return node, rate


def _markov(node: Node, threshold: Term, rate: Term) -> None:
    node, rate = _rate_as_a_variable(assuming(defining(node, rate), rate >= 0), threshold, rate)
    for mean, inside, event in itertools.islice(_tails(node.goal), 1):
        moment = exp(view_of(node.goal).simplified(-rate * event.right)) * _mean(inside, exp(rate * event.left))
        [proof] = bounding(node.saying(f"By Markov's inequality for the exponential, {mean} <= {moment}."), mean <= moment)
        adding_up(proof.saying("", summarised=True), mean <= moment)


@tactic(0.03, looks_for=["indicator"])
def chernoff(goal: Goal) -> Iterator[Move]:
    for mean, inside, event in itertools.islice(_tails(goal), 1):
        level = isolated(goal, mean)
        terms = (goal.conclusion.gap, *goal.assumptions, *(hypothesis.gap for hypothesis in goal.hypotheses))
        is_exponential = any(part.op in ("exp", "log") for term in terms for part in term.subterms(bound=True))
        if level is None or event.left.op == "abs" or not is_exponential:
            continue
        for rank, rate in enumerate(dict.fromkeys(_rates(goal, event.right, level.right))):
            moment = _mean(inside, exp(rate * (event.left - event.right)))
            if view_of(goal).probe.allows(rate >= 0) and suffices(goal, mean, moment):
                yield Move(0.03 + rank / 50, partial(_markov, threshold=event.right, rate=rate))


def _by_a_moment(node: Node, mean: Term, moment: Term, threshold: Term) -> None:
    node = assuming(node.saying(f"By Markov's inequality, {mean} <= {moment / threshold}."), threshold > 0)
    adding_up(bounding(node, mean <= moment / threshold)[0], mean <= 1 / threshold * moment)


def _by_the_square(node: Node, mean: Term, square: Term) -> None:
    bounding(adding_up(node, square >= 0).rest, mean <= apply("sqrt", square))


@tactic(0.035, looks_for=["sum"])
def new_moments(goal: Goal) -> Iterator[Move]:
    """What holds an inner sum is bounded by a first or a second moment, which linearity can compute."""
    for mean, inside, event in _tails(goal):
        size = event.left.args[0] if event.left.op == "abs" else event.left
        for moment, threshold in ((size**2, event.right**2), (event.left, event.right)) if _has_a_sum(inside, size) else ():
            each = apply("indicator", event.term) <= moment / threshold
            if inside.probe.allows(each) and suffices(goal, mean, _mean(inside, moment) / threshold):
                yield Move(0.035, partial(_by_a_moment, mean=mean, moment=_mean(inside, moment), threshold=threshold))
    for mean in filter(is_mean, open_sums(goal)):
        inside = inside_of(goal, mean)
        term = without_weight(inside.body(mean))
        if term is not None and term.op in ("abs", "sqrt") and _has_a_sum(inside, term) and "<=" in needed_side(goal, mean):
            square = _mean(inside, term.args[0] ** 2 if term.op == "abs" else term.args[0])
            is_new = view_of(goal).hide(square) not in map(view_of(goal).hide, outer_sums(goal.conclusion))
            if is_new and suffices(goal, mean, apply("sqrt", square)):
                yield Move(0.035, partial(_by_the_square, mean=mean, square=square))


def _has_a_sum(inside: Inside, term: Term) -> bool:
    return any(part.op == "sum" and inside.index.name in part.variables for part in term.subterms())


def _both_tails(node: Node, mean: Term, halves: list[Term], level: Relation) -> None:
    node = adding_up(defining(node.saying("Treat the two tails apart."), level.right), mean <= halves[0] + halves[1]).rest
    for half in halves:
        node = node.then("cut", lemma=Relation(half, level.op, view_of(node.goal).simplified(level.right / 2)))


def _union(node: Node, mean: Term, count: Term) -> None:
    inside = inside_of(node.goal, count)
    if (found := swapped(node.goal, count, inside.body(count).args[1])) is not None:
        [proof] = bounding(node.saying(f"By the union bound, {mean} <= {found.new}."), mean <= found.new)
        proof.summarised = True
        equal, proof = proof.apply("cut", lemma=count.eq(found.new))
        found.prove(equal)
        adding_up(proof, mean <= count)


@tactic(0.03, looks_for=["indicator"])
def unions(goal: Goal) -> Iterator[Move]:
    for mean, inside, event in _tails(goal):
        if event.left.op == "abs" and (level := isolated(goal, mean)) is not None:
            deviation = event.left.args[0]
            halves = [_chance(inside, Relation(side, event.op, event.right)) for side in (deviation, -deviation)]
            if all(view_of(goal).probe.allows(half <= level.right / 2) for half in halves):
                yield Move(0.03, partial(_both_tails, mean=mean, halves=halves, level=level))
        for extreme in (atom for atom in atoms_of(event.left) if atom.op in ("maxover", "minover")):
            i = extreme.index
            each = apply("indicator", event.replace({extreme: extreme.at(i)}).term)
            count = _mean(inside, apply("sum", each, i, *extreme.ends))
            if i.name not in goal.variables and suffices(goal, mean, count):
                yield Move(0.03, partial(_union, mean=mean, count=count))


def _soft_maximum(node: Node, mean: Term, moment: Term, rate: Term, level: Relation) -> None:
    """exp(rate*E[max]) <= E[exp(rate*max)] <= E[sum(exp(rate*term))]."""
    node = assuming(defining(node.saying(f"Compare the maximum with the soft maximum at the rate {rate}."), rate), rate > 0)
    inside = inside_of(node.goal, mean)
    middle = _mean(inside, exp(rate * inside.body(mean).args[1]))
    node = adding_up(node.then("cut", lemma=exp(rate * mean) <= middle), middle <= moment).rest
    node.apply("cut", lemma=moment <= exp(view_of(node.goal).simplified(rate * level.right)))


@tactic(0.05, looks_for=["maxover"])
def soft_maxima(goal: Goal) -> Iterator[Move]:
    view = view_of(goal)
    for mean in filter(is_mean, open_sums(goal)):
        inside = inside_of(goal, mean)
        extreme = without_weight(inside.body(mean))
        if extreme is None or extreme.op != "maxover" or (level := isolated(goal, mean)) is None or level.op[0] != "<":
            continue
        # The best rate makes the entropy's share of the bound one half.
        guesses = [2 * log(extreme.last - extreme.first + 1) / level.right]
        guesses += [
            var(name) for name in sorted(goal.conclusion.variables - goal.integers) if var(name) in level.right.subterms()
        ]
        for rate in dict.fromkeys(map(view.simplified, guesses)):
            moment = _mean(inside, apply("sum", exp(rate * extreme.body), extreme.index, *extreme.ends))
            if view.probe.allows(rate >= 0) and view.probe.allows(moment <= exp(rate * level.right)):
                yield Move(0.05, partial(_soft_maximum, mean=mean, moment=moment, rate=rate, level=level))
