"""A Python file in whatever encoding and line ends it was saved with."""

from __future__ import annotations

import codecs
import tokenize
from collections.abc import Sequence

from chainercompat.migration.sources.errors import Refusal
from chainercompat.migration.sources.lexing import split_lines


class Script:
    def __init__(self, data: bytes) -> None:
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._saved = data[len(self._mark) :].splitlines(keepends=True)
        self._encoding = _declared_encoding(self._saved)
        self._lines = [self._decode(line, number) for number, line in enumerate(self._saved, 1)]
        self.text = "\n".join([*self._lines, ""])

    def _decode(self, line: bytes, number: int) -> str:
        try:
            return line.rstrip(b"\r\n").decode(self._encoding)
        except (UnicodeError, LookupError):
            cure = "name the file's encoding on its first line, as in `# coding: cp932`"
            raise Refusal(f"the text is not valid {self._encoding}; {cure}", number) from None

    def render(self, text: str, origins: Sequence[int]) -> bytes:
        """`origins` holds, for each line of `text`, the saved line that it came from."""
        usual_end = (self._saved and _line_end(self._saved[0])) or b"\n"
        pieces = [self._mark]
        for line, origin in zip(split_lines(text), origins):
            saved = self._saved[origin - 1] if 0 < origin <= len(self._saved) else b""
            untouched = saved and line == self._lines[origin - 1]
            pieces.append(saved.rstrip(b"\r\n") if untouched else self._encode(line, origin))
            pieces.append(_line_end(saved) or usual_end)
        if len(pieces) > 1 and self._saved and not _line_end(self._saved[-1]):
            pieces.pop()
        return b"".join(pieces)

    def _encode(self, line: str, number: int) -> bytes:
        try:
            return line.encode(self._encoding)
        except UnicodeError:
            cause = f"an edit needs a character that {self._encoding} lacks; save the file as UTF-8"
            raise Refusal(cause, number) from None


def _declared_encoding(lines: list[bytes]) -> str:
    # The coding line may share the top of the file with text in that very encoding.
    top = (line.decode("ascii", "replace").encode() for line in lines)
    try:
        return tokenize.detect_encoding(top.__next__)[0]
    except SyntaxError as error:
        raise Refusal(error.msg, 1) from None


def _line_end(line: bytes) -> bytes:
    return line[len(line.rstrip(b"\r\n")) :]
