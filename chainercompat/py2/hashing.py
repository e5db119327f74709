"""Python 2's hashes and order, which the tool needs too and so belong to neither half."""

from chainercompat.python2_hashing import hash_of, ordered

__all__ = ["hash_of", "ordered"]
