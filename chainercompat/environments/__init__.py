"""Cached virtual environments that each hold one Chainer version."""

from chainercompat.environments.cache import Environment, ensure
from chainercompat.environments.spec import Spec

__all__ = ["Environment", "Spec", "ensure"]
