"""Proofs about matrices: classical theorems at the claim's own terms, eigenbases, and sums of squares."""
