"""Explore Spec Explorer model programs, and test Python objects against them."""

from ._model import Exploration, Finding, Instance, Limits, Machine, Model, Report, Walker
from ._native import Error, LimitError, ModelError, Snapshot, Thrown
from ._system import Events, Reply

__all__ = [
    "Error",
    "Events",
    "Exploration",
    "Finding",
    "Instance",
    "LimitError",
    "Limits",
    "Machine",
    "Model",
    "ModelError",
    "Reply",
    "Report",
    "Snapshot",
    "Thrown",
    "Walker",
]
