"""From the tokens of a formula to trees. Nothing is refused: what is not understood is kept as it was written."""
