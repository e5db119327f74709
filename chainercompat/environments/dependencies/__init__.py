"""Which packages a project imports or declares, found without running any of it."""

from chainercompat.environments.dependencies.finding import (
    Dependencies,
    Dependency,
    Need,
    find_dependencies,
)

__all__ = ["Dependencies", "Dependency", "Need", "find_dependencies"]
