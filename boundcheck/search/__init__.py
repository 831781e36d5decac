"""Untrusted search: counterexamples, proof tactics and rates. It proposes; the kernel decides."""
