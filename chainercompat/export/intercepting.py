"""Routes the calls of every link through one function.

Chainer's link hooks do not serve: they miss a class that defines `__call__`, as most old ones do.
"""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import FunctionType, MethodType, ModuleType
from typing import Any

FORWARD_METHODS = ("__call__", "forward")

#: Receives the name of the method, the bound method and its arguments, and must make the call.
Interceptor = Callable[[str, MethodType, tuple[Any, ...], dict[str, Any]], Any]


def after_chainer_is_imported(action: Callable[[], None]) -> None:
    """Importing it earlier would miss the environment variables that the script sets for it."""
    if "chainer" in sys.modules:
        return action()

    class Finder:
        @staticmethod
        def find_spec(name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path) if name == "chainer" else None
            if spec and spec.loader:
                execute = spec.loader.exec_module

                def exec_module(module: ModuleType) -> None:
                    execute(module)
                    action()

                vars(spec.loader)["exec_module"] = exec_module
            return spec

    sys.meta_path.insert(0, Finder)


def intercept_links(interceptor: Interceptor) -> None:
    import chainer

    inherited = {*dir(chainer.Chain), *dir(chainer.Sequential)}
    wrappers: set[object] = set()

    def wrap(name: str, function: FunctionType) -> Callable[..., Any]:
        @functools.wraps(function)
        def method(link: Any, /, *args: Any, **kwargs: Any) -> Any:
            if not isinstance(link, chainer.Link):
                return function(link, *args, **kwargs)
            return interceptor(name, MethodType(function, link), args, kwargs)

        wrappers.add(method)
        return method

    def intercept(link_class: Any) -> None:
        is_stock = link_class.__module__.partition(".")[0] in ("chainer", "chainercompat")
        own = [] if is_stock else [name for name in vars(link_class) if not name.startswith("_")]
        for name in {*FORWARD_METHODS, *(set(own) - inherited)}:
            function = inspect.getattr_static(link_class, name, None)
            if isinstance(function, FunctionType) and function not in wrappers:
                setattr(link_class, name, wrap(name, function))
        for subclass in link_class.__subclasses__():
            intercept(subclass)

    def on_subclass(link_class: Any, /, **options: Any) -> None:
        super(chainer.Link, link_class).__init_subclass__(**options)
        intercept(link_class)

    intercept(chainer.Link)
    chainer.Link.__init_subclass__ = classmethod(on_subclass)
