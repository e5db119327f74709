"""What library calls give. Importing this package registers every model."""

from chainercompat.migration.inference.models import (
    arrays,
    functions,
    links,
    lookups,
    pickles,
    python,
    python2,
    training,
)

__all__ = ["arrays", "functions", "links", "lookups", "pickles", "python", "python2", "training"]
