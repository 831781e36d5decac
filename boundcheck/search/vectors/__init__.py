"""Proofs about vectors and unknown functions: an SDP proposes an identity among squares and hypotheses."""
