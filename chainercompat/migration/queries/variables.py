"""Names that have moved to `definitions` and `places`."""

from chainercompat.migration.queries.definitions import latest_assignment, reads, uses
from chainercompat.migration.queries.places import (
    attribute_writes,
    comprehension_of,
    mentions,
    occurrences,
    same,
    spelled_alike,
    spellings,
    takes_effect,
)

__all__ = [
    "attribute_writes",
    "comprehension_of",
    "latest_assignment",
    "mentions",
    "occurrences",
    "reads",
    "same",
    "spelled_alike",
    "spellings",
    "takes_effect",
    "uses",
]
