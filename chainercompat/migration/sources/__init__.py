"""Reads files as their authors saved them, and writes edited text back in the same form."""

from chainercompat.migration.sources.document import Document, load, read
from chainercompat.migration.sources.errors import SourceError

__all__ = ["Document", "SourceError", "load", "read"]
