"""Finds NumPy's names in Cython source, which Python's parser cannot read."""

from __future__ import annotations

import re

_COMMENT_OR_STRING = re.compile(r"""#.*|('''|\"\"\")(?s:.*?)\1|(['"])(?:\\.|[^\\\n])*?\2""")
_IMPORT = re.compile(r"\bc?import\s+numpy\s+as\s+(\w+)")
_MEMBER = re.compile(r"(?<![\w.])(\w+)\.(\w+)")
_USUAL_ALIASES = ("np", "cnp")  # For a file that gets its imports from the one that includes it.


def numpy_members(text: str) -> list[re.Match[str]]:
    """Each `np.name` in the code, with the name as its second group."""
    code = _COMMENT_OR_STRING.sub(lambda match: " " * len(match[0]), text)
    aliases = {"numpy", *(_IMPORT.findall(code) or _USUAL_ALIASES)}
    return [match for match in _MEMBER.finditer(code) if match[1] in aliases]
