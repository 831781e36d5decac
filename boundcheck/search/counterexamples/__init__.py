"""The search for an instance at which a structured claim fails. It proposes; `kernel.witnesses` decides."""

from .instance_rounds import InstanceFailure, InstanceSearch

__all__ = ["InstanceFailure", "InstanceSearch"]
