"""Instances of structured claims and goals in floats, many at a time. Untrusted: they test, screen and propose."""

from .generator import Generator, instances
from .instance_batch import Batch

__all__ = ["Batch", "Generator", "instances"]
