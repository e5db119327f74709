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
        self._data = data[len(self._mark) :]
        lines = self._data.splitlines()
        self._encoding = _declared_encoding(lines)
        self.text = self._decode(b"\n".join([*lines, b""]))

    def _decode(self, data: bytes) -> str:
        try:
            return data.decode(self._encoding)
        except (UnicodeError, LookupError) as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            cure = "name the file's encoding on its first line, as in `# coding: cp932`"
            raise Refusal(f"the text is not valid {self._encoding}; {cure}", line) from None

    def render(self, text: str, origins: Sequence[int]) -> bytes:
        """`origins` holds, for each line of `text`, the saved line that it came from."""
        if self._encoding == "utf-8" and self._data.endswith(b"\n") and b"\r" not in self._data:
            return self._mark + self._encode(text, 1)
        saved, old = self._data.splitlines(keepends=True), split_lines(self.text)
        usual_end = (saved and _line_end(saved[0])) or b"\n"
        is_unfinished = bool(saved) and not _line_end(saved[-1])
        if is_unfinished:
            saved[-1] += usual_end
        pieces = []
        for line, origin in zip(split_lines(text), origins):
            if not 0 < origin <= len(saved):
                pieces.append(self._encode(line, origin) + usual_end)
            elif line == old[origin - 1]:
                pieces.append(saved[origin - 1])
            else:
                pieces.append(self._encode(line, origin) + _line_end(saved[origin - 1]))
        if is_unfinished and pieces:
            pieces[-1] = pieces[-1].rstrip(b"\r\n")
        return self._mark + b"".join(pieces)

    def _encode(self, line: str, number: int) -> bytes:
        try:
            return line.encode(self._encoding)
        except UnicodeError:
            cause = f"an edit needs a character that {self._encoding} lacks; save the file as UTF-8"
            raise Refusal(cause, number) from None


def _declared_encoding(lines: list[bytes]) -> str:
    # The coding line may share the top of the file with text in that very encoding.
    top = (line.decode("ascii", "replace").encode() + b"\n" for line in lines)
    try:
        return tokenize.detect_encoding(top.__next__)[0]
    except SyntaxError as error:
        raise Refusal(error.msg, 1) from None


def _line_end(line: bytes) -> bytes:
    return line[len(line.rstrip(b"\r\n")) :]
