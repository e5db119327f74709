"""Python 2's meaning, for the places where it is known only at run time."""

from chainercompat.py2 import random
from chainercompat.py2.arithmetic import cmp, div, idiv, round
from chainercompat.py2.evaluating import expression
from chainercompat.py2.hashing import ordered
from chainercompat.py2.ordering import comparable
from chainercompat.py2.text import as_bytes, decode

__all__ = [
    "as_bytes",
    "cmp",
    "comparable",
    "decode",
    "div",
    "expression",
    "idiv",
    "ordered",
    "random",
    "round",
]
