"""The classical laws of probabilities, means and entropies."""

from __future__ import annotations

from collections.abc import Iterator

from ..normalising.information import by_joint_entropies, informed
from ..notation.nodes import NOTHING, ONE, TWO, ZERO, Node, added, head_of, negated, node
from ..surroundings.resolving import is_array
from ..surroundings.usage import letter
from .premises import FEWER_CONDITIONS

_HALF = node("div", ONE, TWO)
_PLAIN = node("over", NOTHING, NOTHING, NOTHING)
_DENIED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "=", r"\in": r"\notin", r"\notin": r"\in"}
#: A relation to the part, the other side, and the name of the law.
Laws = Iterator[tuple[str, Node, str]]


def of_an_event(part: Node) -> Laws:
    yield "<=", ONE, "a probability or an indicator is at most 1"
    event, tag = part.args
    if event.op == "join" and event.text in (r"\cup", r"\vee", r"\text{ or }"):
        yield "<=", added([node(part.op, one, tag) for one in event.args]), "the union bound"
    if (
        event.op == "join"
        and event.text in (",", r"\cap", r"\wedge", r"\text{ and }")
        and not event.has(lambda x: x.text in (r"\exists", r"\forall"))
    ):
        for at in range(len(event.args)):
            rest = [*event.args[:at], *event.args[at + 1 :]]
            yield (
                "<=",
                node(part.op, event.rebuilt(rest) if len(rest) > 1 else rest[0], tag),
                FEWER_CONDITIONS,
            )
    if event.op == "big" and event.text == "bigcup":
        yield "<=", node("sum", event.args[0], node(part.op, event.args[1], tag), text="sum"), "the union bound"


def complement(part: Node) -> Laws:
    event, tag = part.args
    if event.op == "relation" and event.text in _DENIED:
        denied = node(part.op, node("relation", *event.args, text=_DENIED[event.text]), tag)
        yield "==", node("add", ONE, negated(denied)), "an event and its complement have weight 1"


def variance(part: Node) -> Laws:
    if part.args[0].text in (r"\mathrm{Var}", r"\mathrm{var}") and part.args[1].op != "join" and not is_array(part.args[1]):
        squares, mean = (node("mean", _PLAIN, body, text="mean") for body in (node("pow", part.args[1], TWO), part.args[1]))
        yield "==", node("add", squares, negated(node("pow", mean, TWO))), "the definition of the variance"


def information(part: Node) -> Laws:
    inside = part.args[1]
    if informed(part):
        yield ">=", ZERO, "a mutual information is not negative"
    elif part.args[0].text == "H" and inside.text == r"\mid" and by_joint_entropies(part):
        yield "<=", part.rebuilt([part.args[0], inside.args[0]]), "conditioning does not raise an entropy"


def whole_law(part: Node) -> Laws:
    """The sum of P_X(x), P_{X|Y}(x | y) or Pr[X = x] over all x. A set of values is the whole if it has the variable's letter."""
    (below, above, _), body = part.args[0].args, part.args[1]
    value, values = below.args if below.text == r"\in" and len(below.args) == 2 else (below, None)
    if part.args[0].op != "over" or above is not NOTHING or head_of(value).op != "sym":
        return
    if body.op == "apply" and body.args[0].op == "sub" and body.args[0].args[0].text in ("P", "p"):
        variable, argument = (_before_the_bar(tree) for tree in (body.args[0].args[1], body.args[1]))
    elif body.op == "prob" and (event := _before_the_bar(body.args[0])).text == "=":
        variable, argument = event.args
    else:
        return
    own = letter(head_of(value).text).upper()
    is_whole = values is None or _letter_of(values) == own and _root(values).text.startswith(r"\mathcal")
    is_read_once = sum(each is head_of(value) for each in body.walk()) == 1
    if is_whole and is_read_once and _letter_of(variable) == own and head_of(argument) is head_of(value):
        yield "==", ONE, "a distribution adds up to 1"


def _before_the_bar(tree: Node) -> Node:
    return tree.args[0] if tree.op == "join" and tree.text == r"\mid" else tree


def _root(tree: Node) -> Node:
    return head_of(tree.args[0] if tree.op == "pow" else tree)


def _letter_of(tree: Node) -> str:
    return letter(_root(tree).text) if _root(tree).op == "sym" else ""


def markov(part: Node) -> Laws:
    event = part.args[0]
    if (
        event.op == "relation"
        and event.text in (">=", ">")
        and part.args[1] is NOTHING
        and all(side.text == "exp" for side in event.args)
    ):
        yield "<=", node("div", node("mean", _PLAIN, event.args[0], text="mean"), event.args[1]), "Markov's inequality"


def in_turn(part: Node) -> Laws:
    binder, body = part.args
    names = binder.args[0]
    if names.op == "join" and names.text == "," and all(name.op == "sym" for name in names.args) and binder.args[1] is NOTHING:
        for name in reversed(names.args):
            body = part.rebuilt([binder.rebuilt([name, *binder.args[1:]]), body])
        yield "==", body, "a mean over several variables is taken one at a time"


def jensen(part: Node) -> Laws:
    inside = part.args[0]
    shape = {"exp": "<=", "ln": ">="}.get(part.text) if part.op == "fn" else {TWO: "<=", _HALF: ">="}.get(part.args[1])
    if shape and inside.op == "mean" and not is_array(inside):
        yield shape, inside.rebuilt([inside.args[0], part.rebuilt([inside.args[1], *part.args[1:]])]), "Jensen's inequality"
