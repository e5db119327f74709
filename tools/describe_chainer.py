"""Print the public names and signatures of the installed Chainer, as `migration/api` stores them.

python tools/describe_chainer.py > chainercompat/migration/api/chainer1.json
"""

from __future__ import annotations

import importlib
import inspect
import json
import pkgutil
import warnings
from collections import defaultdict
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import chainercompat  # noqa: F401  (repairs Chainer on today's Python)

# isort: split
import chainer

# These need Theano or a GPU, or differ with the protobuf that is installed.
SKIPPED = ("theano", "protobuf", "caffe_pb", "cuda_fusion", "._")
SHOWN_DEFAULTS = (bool, int, float, str, type(None))


def modules() -> Iterator[ModuleType]:
    yield chainer
    for found in pkgutil.walk_packages(chainer.__path__, "chainer."):
        if not any(part in found.name for part in SKIPPED):
            yield importlib.import_module(found.name)


def home(thing: Any) -> str | None:
    if inspect.ismodule(thing):
        return thing.__name__
    return thing.__module__ if inspect.isclass(thing) or inspect.isroutine(thing) else None


def is_offered(module: ModuleType, thing: Any) -> bool:
    """False for what a module only imports for its own use."""
    if home(thing) is None:
        maker = type(thing).__module__
        if maker.startswith("chainer.dataset."):  # `concat_examples`, an object in later releases.
            return module.__name__.startswith("chainer.dataset")
        return maker not in ("__future__", "typing")
    if "<locals>" in getattr(thing, "__qualname__", ""):
        return True  # Made for this module by another's factory, as `testing.attr.gpu` is.
    if hasattr(module, "__path__") or module.__name__ in ("chainer.cuda", "chainer.optimizer"):
        return home(thing).split(".")[0] == "chainer" or not inspect.ismodule(thing)
    return home(thing) == module.__name__


def signature(function: Any, is_method: bool) -> str:
    try:
        parameters = list(inspect.signature(function).parameters.values())[is_method:]
    except ValueError:
        return "*args, **kwargs"
    return ", ".join(map(spell, parameters))


def spell(parameter: inspect.Parameter) -> str:
    stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
    name = stars + parameter.name + "!" * (parameter.kind == parameter.KEYWORD_ONLY)
    if parameter.default is parameter.empty:
        return name
    return f"{name}={parameter.default if type(parameter.default) in SHOWN_DEFAULTS else ...!r}"


def usual_name(thing: Any, paths: list[str]) -> str:
    if inspect.ismodule(thing):
        return thing.__name__
    at_home = [
        path for path in paths if f"{home(thing)}.".startswith(path.rpartition(".")[0] + ".")
    ]
    return min(at_home or paths, key=lambda path: (path.count("."), -len(path), path))


def describe() -> dict[str, Any]:
    names, paths, things = {}, defaultdict(list), {}
    found = list(modules())
    for module in found:
        for name, thing in vars(module).items():
            if not name.startswith("_") and is_offered(module, thing):
                path = f"{module.__name__}.{name}"
                names[path] = path
                if home(thing):
                    paths[id(thing)].append(path)
                    things[id(thing)] = thing
    usual = {key: usual_name(thing, paths[key]) for key, thing in things.items()}
    signatures, bases = {}, {}
    for key, thing in things.items():
        name = usual[key]
        names.update(dict.fromkeys(paths[key], name))
        if inspect.isclass(thing):
            bases[name] = [usual[id(base)] for base in thing.__mro__[1:] if id(base) in usual]
            signatures[name] = signature(thing.__init__, True)
            # A Function's methods are the same in every subclass, and there are hundreds.
            if name.startswith("chainer.functions."):
                continue
            for member, value in {"__call__": thing.__call__, **vars(thing)}.items():
                if inspect.isfunction(value) and (member == "__call__" or member[0] != "_"):
                    signatures[f"{name}.{member}"] = signature(value, True)
        elif inspect.isroutine(thing):
            signatures[name] = signature(thing, False)
    return {
        "modules": sorted(module.__name__ for module in found),
        "names": {path: "" if name == path else name for path, name in names.items()},
        "bases": {name: " ".join(found) for name, found in bases.items()},
        "signatures": signatures,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps(describe(), indent=0, sort_keys=True))
