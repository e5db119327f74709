"""Which calls draw random numbers, and whether the project fixes them with a seed."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable

from chainercompat.migration import api
from chainercompat.migration.inference.models.links import LINK
from chainercompat.migration.inference.scopes import Scope
from chainercompat.migration.queries.syntax import all_arguments, is_none, method_name, short_name
from chainercompat.migration.rules.files import File, Files

_PYTHON_MODULES = ("random.", "chainercompat.py2.random.")
_ARRAY_MODULES = ("numpy.random.", "cupy.random.")
_GENERATORS = ("Random", "RandomState", "default_rng")
_SEEDING = ("seed", "setstate", "set_state")
_NOT_DRAWING = frozenset({*_GENERATORS, *_SEEDING, "getstate", "get_state"})
# What a generator object offers, and hardly anything else does.
_GENERATOR_METHODS = frozenset(
    {"binomial", "choice", "gauss", "multinomial", "multivariate_normal", "normal", "permutation"}
    | {"rand", "randint", "randn", "random", "random_integers", "random_sample", "randrange"}
    | {"rvs", "shuffle", "standard_normal", "uniform"}
)
_NOISY_FUNCTIONS = frozenset(
    f"chainer.functions.{name}"
    for name in ("dropout", "gaussian", "zoneout", "simplified_dropconnect", "negative_sampling")
)
_NOISY_PREFIXES = (
    "chainer.functions.n_step_",
    "chainer.iterators.",
    *(f"chainer.links.{name}" for name in ("NStep", "StatefulZoneout", "Negative", "BlackOut")),
    "chainer.links.SimplifiedDropconnect",
)


@functools.cache
def is_drawing(name: str) -> bool:
    """Whether a library's function, or an object of its class, draws random numbers."""
    if name.startswith((*_PYTHON_MODULES, *_ARRAY_MODULES)):
        return short_name(name) not in _NOT_DRAWING
    stock = api.stock_name(name.removesuffix(".__call__"))
    return stock in _NOISY_FUNCTIONS or stock.startswith(_NOISY_PREFIXES)


def draws(call: ast.Call, file: File) -> bool:
    """Whether this very call, leaving aside the project's functions, may draw random numbers."""
    targets = file.facts.targets(call)
    if any(isinstance(target, str) and is_drawing(target) for target in targets):
        return True
    is_own = all(isinstance(target, Scope) for target in targets)
    return method_name(call) in _GENERATOR_METHODS and not is_own and not file.name_of(call.func)


def builds_link(call: ast.Call, file: File) -> bool:
    """Whether it makes one of Chainer's links, whose first weights are random."""
    is_stock = (file.name_of(call.func) or "").startswith(("chainer.", *api.shim_names("")))
    return is_stock and any(value.is_a(LINK) for value in file.values(call))


def may_draw(calls: Iterable[ast.Call], file: File) -> bool:
    """Whether these calls, or anything that they run, may draw numbers or build a link."""
    found = [(call, file) for call in calls]
    for scope in file.facts.reachable(call for call, _ in found):
        found += [(call, file.project.by_module[scope.module]) for call in scope.calls]
    return any(draws(call, home) or builds_link(call, home) for call, home in found)


def draws_anywhere(project: Files) -> bool:
    """From NumPy's or CuPy's generator, which is the one that Chainer shares."""
    calls = project.calls("numpy.random.*", "cupy.random.*", "chainer.*", *api.shim_names("*"))
    return any(is_drawing(call.name) for call in calls)


def seeds_random(project: Files) -> bool:
    """The functions of the standard library's `random`."""
    return _is_given_a_seed(project, _PYTHON_MODULES, _SEEDING)


def seeds_arrays(project: Files) -> bool:
    """NumPy's or CuPy's generator, or one of the project's own."""
    return _is_given_a_seed(project, _ARRAY_MODULES, (*_SEEDING, *_GENERATORS))


def seeds_anything(project: Files) -> bool:
    modules = (*_PYTHON_MODULES, *_ARRAY_MODULES)
    return _is_given_a_seed(project, modules, (*_SEEDING, *_GENERATORS))


def _is_given_a_seed(project: Files, modules: Iterable[str], functions: tuple[str, ...]) -> bool:
    """`seed()` and `seed(None)` take theirs from the system."""
    calls = project.calls(*(module + function for module in modules for function in functions))
    return any(not is_none(given) for call in calls for given in all_arguments(call.node))
