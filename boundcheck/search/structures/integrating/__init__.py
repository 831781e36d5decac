"""Tactics for integrals: closed forms, convergence and comparison."""
