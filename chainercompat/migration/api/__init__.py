"""What each Chainer release offers: tables that `tools/describe_chainer.py` reads off it.

A thing's *usual name* is its shortest public path, such as `chainer.links.Linear`. The analysis and
the rules speak in usual names, whatever spelling the user chose.
"""

from __future__ import annotations

import functools
import json
import re
from dataclasses import dataclass
from pathlib import Path

from chainercompat.migration.api.libraries import PARAMETERS

SHIM_PACKAGE = "chainercompat.v1"
_SHIMMED_PACKAGES = (
    "links",
    "links.caffe",
    "links.model.vision.resnet",
    "functions",
    "optimizers",
    "optimizer",
    "initializers",
    "iterators",
    "training",
    "training.extensions",
    "training.triggers",
)


@dataclass(frozen=True)
class Signature:
    positional: tuple[str, ...]
    keywords: frozenset[str]  # Every parameter that may be named.
    defaults: dict[str, str]  # As source; `Ellipsis` where it is no plain literal.
    takes_any_keyword: bool

    @classmethod
    def parse(cls, text: str) -> Signature:
        parameters = [part.partition("=") for part in text.split(", ") if part and part[0] != "*"]
        return cls(
            positional=tuple(name for name, _, _ in parameters if not name.endswith("!")),
            keywords=frozenset(name.rstrip("!") for name, _, _ in parameters),
            defaults={name.rstrip("!"): default for name, _, default in parameters if default},
            takes_any_keyword="**" in text,
        )


class Release:
    def __init__(self, major: int) -> None:
        table = json.loads(Path(__file__).with_name(f"chainer{major}.json").read_bytes())
        self.modules: frozenset[str] = frozenset(table["modules"])
        self._names: dict[str, str] = table["names"]
        self._bases: dict[str, str] = table["bases"]
        self._signatures: dict[str, str] = table["signatures"]

    def member(self, path: str) -> str | None:
        """The usual name of `module.attribute`, where `module` is a module's real name."""
        if path in self._names:
            return self._names[path] or path
        return path if path in self.modules else None

    def resolve(self, path: str) -> str | None:
        """The usual name of a dotted path, or None if this release lacks it."""
        if found := self.member(path):
            return found
        parent, _, name = path.rpartition(".")
        module = parent and (parent if parent in self.modules else self.resolve(parent))
        return self.member(f"{module}.{name}") if module else None

    def lineage(self, name: str) -> tuple[str, ...]:
        """A class and its Chainer bases, nearest first; empty for what is no class."""
        return (name, *self._bases[name].split()) if name in self._bases else ()

    def subclasses(self, base: str) -> list[str]:
        return [name for name in self._bases if base in self.lineage(name)]

    def signature(self, name: str) -> Signature | None:
        """Of a function, a class's constructor or a method, without `self`."""
        text = self._signatures.get(name)
        return None if text is None else _parse(text)

    def taking(self, *parameters: str) -> list[str]:
        """Every function, class and method that has one of these parameters."""
        mention = re.compile("|".join(parameters)).search
        return [
            name
            for name, text in self._signatures.items()
            if mention(text) and not _parse(text).keywords.isdisjoint(parameters)
        ]


_parse = functools.cache(Signature.parse)


@functools.cache
def release(major: int) -> Release:
    """Chainer 1.24.0, 2.1.0 or 7.8.1."""
    return Release(major)


@functools.cache
def old_signature(name: str) -> Signature | None:
    """In Chainer v1, also for a shim or its method, or in another library of that time."""
    if name in PARAMETERS:
        return _parse(f"{PARAMETERS[name]}, **")
    owner, _, method = name.rpartition(".")
    names = (stock_name(name), f"{stock_name(owner)}.{method}")
    return next(filter(None, map(release(1).signature, names)), None)


def usual_name(path: str) -> str:
    """By v1's spelling first, since `F.Linear` and the like mean nothing later."""
    return release(1).member(path) or release(7).member(path) or path


@functools.cache
def lineage(name: str) -> tuple[str, ...]:
    if not name.startswith("chainer."):
        return ()
    return release(1).lineage(name) or release(7).lineage(name)


@functools.cache
def stock_name(name: str) -> str:
    """The Chainer name that a `chainercompat.v1` shim stands for; any other name unchanged."""
    package, _, last = name.rpartition(".")
    if package == f"{SHIM_PACKAGE}.functions":
        classes = release(1).subclasses("chainer.Function")
        return next((each for each in classes if each.endswith(f".{last}")), name)
    if package != SHIM_PACKAGE:
        return name
    paths = [f"chainer.{last}", *(f"chainer.{part}.{last}" for part in _SHIMMED_PACKAGES)]
    return next(filter(None, map(release(1).member, paths)), name)
