"""Tactics for terms in real variables."""
