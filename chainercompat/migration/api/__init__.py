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
#: The package that keeps the behaviour of each release.
SHIM_PACKAGES = {major: f"chainercompat.v{major}" for major in range(1, 7)}
_RELEASE_OF_PACKAGE = {package: major for major, package in SHIM_PACKAGES.items()}
# A name goes by v1's table first, since `F.Linear` and the like mean nothing later.
_BY_PRECEDENCE = (1, 7, 2, 3, 4, 5, 6)
_SHIMMED_BUILTINS = {
    "get_own": "builtins.getattr",
    "has_own": "builtins.hasattr",
    "type_of": "builtins.type",
}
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
    "utils",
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

    def members(self, module: str) -> dict[str, str]:
        """The usual name of each class and function that the module offers, by its name there."""
        paths = (path.rpartition(".") for path in self._names if path.startswith(module))
        return {
            name: self.member(f"{home}.{name}") or "" for home, _, name in paths if home == module
        }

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

    def spellings(self, name: str) -> list[str]:
        """The other paths that lead to this usual name."""
        return [path for path, usual in self._names.items() if usual == name]

    def signature_of(self, path: str) -> Signature | None:
        """`signature`, for any release's spelling and for an inherited method."""
        owner, _, method = path.rpartition(".")
        # From Chainer 5 on, a link's `__call__` hands its arguments to `forward`.
        methods = ("forward", method) if method == "__call__" else (method,)
        classes = self.lineage(self.resolve(owner) or owner)
        names = [f"{cls}.{name}" for name in methods for cls in classes]
        return next(filter(None, map(self.signature, [*names, self.resolve(path) or path])), None)

    def has_method(self, cls: str, name: str) -> bool:
        return any(f"{each}.{name}" in self._signatures for each in self.lineage(cls))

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
    """The last version of that Chainer: 1.24.0, 2.1.0, 3.5.0, 4.5.0, 5.4.0, 6.7.0 or 7.8.1."""
    return Release(major)


@functools.cache
def old_signature(name: str, major: int = 1) -> Signature | None:
    """In that Chainer, also for a shim or its method, or in another library of that time."""
    if name in PARAMETERS:
        return _parse(f"{PARAMETERS[name]}, **")
    owner, _, method = name.rpartition(".")
    names = (stock_name(name), f"{stock_name(owner)}.{method}")
    own = map(release(major).signature_of, names) if major > 1 else ()
    return next(filter(None, [*own, *map(release(1).signature, names)]), None)


def usual_name(path: str) -> str:
    return next(filter(None, (release(major).member(path) for major in _BY_PRECEDENCE)), path)


@functools.cache
def lineage(name: str) -> tuple[str, ...]:
    if not name.startswith("chainer."):
        return ()
    holders = (release(major) for major in _BY_PRECEDENCE if release(major).member(name))
    return next((holder.lineage(name) for holder in holders), ())


def shim_names(*names: str) -> list[str]:
    """The path that each of these shims would have, in the package of every release."""
    return [f"{package}.{name}" for package in SHIM_PACKAGES.values() for name in names]


@functools.cache
def stock_name(name: str) -> str:
    """The name that a shim of any release stands for; any other name unchanged."""
    package, _, last = name.rpartition(".")
    if last in _SHIMMED_BUILTINS and package.startswith("chainercompat"):
        return _SHIMMED_BUILTINS[last]
    major = _RELEASE_OF_PACKAGE.get(package.removesuffix(".functions"))
    if major is None:
        return name
    if package.endswith(".functions"):
        classes = release(1).subclasses("chainer.Function")
        return next((each for each in classes if each.endswith(f".{last}")), name)
    paths = [f"chainer.{last}", *(f"chainer.{part}.{last}" for part in _SHIMMED_PACKAGES)]
    found = (usual_name(path) for path in paths if release(major).member(path))
    return next(found, name)
