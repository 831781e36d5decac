"""Instances of structured claims and goals in floats, many at a time. Untrusted: they test, screen and propose."""

from .batch import Batch
from .generator import Generator, instances

__all__ = ["Batch", "Generator", "instances"]
