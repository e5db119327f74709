"""Chainer's modules as an earlier release showed them, for code that looks names up."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from chainercompat.shims import dynamic_code

# The stock class or function of each shim that a look-alike has handed out.
_STOCK: dict[Any, Any] = {}


class Release:
    """The run-time lookups of one release. `shims` finds a shim by name, or raises AttributeError.

    `adapt` may stand in for a stock definition that has no shim. `removed` gives what a module has
    lost since that release, beside the Function classes.
    """

    def __init__(
        self,
        shims: Callable[[str], Any],
        adapt: Callable[[Any], Any] = lambda definition: definition,
        removed: Callable[[str], dict[str, Any]] = lambda module: {},
    ) -> None:
        self._shims = shims
        self._removed = removed
        self._adapt = adapt
        self._stand_ins: dict[Any, Any] = {}

    def look_alike(self, thing: Any) -> Any:
        """What the release had for a module, class or function, or for each value of a dict."""
        if type(thing) is dict or type(thing).__name__ == "FrameLocalsProxy":
            return {name: self.stand_in(value) for name, value in thing.items()}
        return self.stand_in(thing)

    def eval(self, source: Any, globals: Any = None, locals: Any = None) -> Any:
        """The builtin, except that the code sees look-alikes in the place of Chainer's names."""
        code = dynamic_code.compiled(source, "eval", self)
        return eval(code, *dynamic_code.namespaces(sys._getframe(1), globals, locals))

    def exec(self, source: Any, globals: Any = None, locals: Any = None) -> None:
        """The builtin, except that the code sees look-alikes in the place of Chainer's names."""
        code = dynamic_code.compiled(source, "exec", self)
        exec(code, *dynamic_code.namespaces(sys._getframe(1), globals, locals))

    def stock(self, thing: Any) -> Any:
        """Undoes `look_alike`, for a comparison or an `isinstance`."""
        if type(thing) in (tuple, list):
            return type(thing)(map(self.stock, thing))
        if isinstance(thing, _LookAlike):
            return thing._module
        return next((stock for shim, stock in _STOCK.items() if shim is thing), thing)

    def stand_in(self, thing: Any) -> Any:
        if thing is len:
            return self._adapt(len)
        is_module = type(thing) is ModuleType and _offers_chainer(thing)
        if not is_module and not _is_stock(thing):
            return thing
        if thing not in self._stand_ins:
            self._stand_ins[thing] = _LookAlike(thing, self) if is_module else self._shim(thing)
        return self._stand_ins[thing]

    def removed(self, module: str) -> dict[str, Any]:
        classes = self._function_classes() if module == "chainer.functions" else {}
        return classes | self._removed(module)

    def _function_classes(self) -> dict[str, Any]:
        try:
            functions = self._shims("functions")
        except AttributeError:  # From Chainer 5 on, none is public.
            return {}
        return {name: it for name, it in vars(functions).items() if isinstance(it, type)}

    def _shim(self, definition: Any) -> Any:
        is_function_class = definition.__module__.startswith("chainer.functions.") and isinstance(
            definition, type
        )
        if is_function_class:  # `LSTM` names a Function as well as a link.
            shim = self._function_classes().get(definition.__name__, definition)
        else:
            shim = self._shims("counterpart")(definition)
        if shim is definition or isinstance(shim, ModuleType):
            shim = self._adapt(definition)
        _STOCK.setdefault(shim, definition)
        return shim


class _LookAlike(ModuleType):
    """Reads give the release's behaviour. Writes go to the module itself."""

    __slots__ = ("_module", "_release")

    _module: ModuleType
    _release: Release

    def __init__(self, module: ModuleType, release: Release) -> None:
        object.__setattr__(self, "_module", module)
        object.__setattr__(self, "_release", release)

    def __getattr__(self, name: str) -> Any:
        module, release = self._module, self._release
        if not hasattr(module, name) and name in (removed := release.removed(module.__name__)):
            return removed[name]
        return release.stand_in(getattr(module, name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._module, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self._module, name)

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        removed = self._release.removed(self._module.__name__)
        return {**removed, **self._release.look_alike(vars(self._module))}

    def __dir__(self) -> list[str]:
        return sorted(self.__dict__)


def _is_chainers(module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] == "chainer"


def _is_stock(thing: Any) -> bool:
    return issubclass(type(thing), (type, FunctionType)) and _is_chainers(thing.__module__)


def _offers_chainer(module: ModuleType) -> bool:
    """One of Chainer's own, or any other that has imported from it."""
    if _is_chainers(module.__name__):
        return True
    if module.__name__.partition(".")[0] == "chainercompat":
        return False
    members = list(vars(module).values())
    modules = (each.__name__ for each in members if type(each) is ModuleType)
    return any(map(_is_stock, members)) or any(map(_is_chainers, modules))
