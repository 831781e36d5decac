"""Trees as polynomials in unknowns, by the laws of sums, means, inner products and matrices."""
