"""Products of matrices that are written out in blocks."""

from __future__ import annotations

from ..notation.nodes import Node, added, multiplied, node
from ..surroundings.resolving import is_array

Grid = list[list[Node]]


def _grid(tree: Node) -> Grid | None:
    if tree.op == "transpose" and (grid := _grid(tree.args[0])):
        return [[node("transpose", cell) if is_array(cell) else cell for cell in column] for column in zip(*grid, strict=True)]
    is_regular = tree.op == "matrix" and len({len(row.args) for row in tree.args}) == 1
    is_whole = is_regular and not tree.has(lambda part: part.op == "nothing" or part.text == r"\dots")
    return [list(row.args) for row in tree.args] if is_whole else None


def multiplied_out(product: Node) -> Node | None:
    """The product with its first two neighbouring block matrices multiplied, if their shapes fit."""
    factors = list(product.args)
    for at in range(len(factors) - 1):
        left, right = _grid(factors[at]), _grid(factors[at + 1])
        if left and right and len(left[0]) == len(right):
            columns = list(zip(*right, strict=True))
            cells = [
                [added([node("mul", *pair) for pair in zip(row, column, strict=True)]) for column in columns] for row in left
            ]
            whole = cells[0][0] if len(cells) == len(columns) == 1 else node("matrix", *(node("row", *row) for row in cells))
            return multiplied([*factors[:at], whole, *factors[at + 2 :]])
    return None
