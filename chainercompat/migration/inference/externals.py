"""Names and objects of libraries. What they do is told by the models that register here."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TypeVar

from chainercompat.migration import api
from chainercompat.migration.inference.containers import CONTENTS, read_named, store_named
from chainercompat.migration.inference.kinds import FLOAT, NONE, VARIABLES, patterns
from chainercompat.migration.inference.namespaces import LOOKED_UP, NAMESPACES, is_namespace
from chainercompat.migration.inference.solver import Target
from chainercompat.migration.inference.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    UNKNOWN_OWNER,
    Arguments,
    Flow,
    Key,
    Method,
    MethodModel,
    Value,
    Values,
    WideningGroup,
    bind_method,
    call,
    elements,
    escape,
    union,
)

ModelT = TypeVar("ModelT", bound=Callable[..., Values])

# Libraries that never hand back a Variable, a link or an object of the project, unless given one.
FOREIGN_PACKAGES = frozenset(
    """
    ConfigParser PIL StringIO argparse array base64 binascii bisect builtins cStringIO codecs
    configparser csv cupy cv2 datetime fnmatch gc glob gym gzip h5py hashlib io json librosa logging
    math matplotlib nltk numpy optparse os pandas pathlib platform pylab random re scipy seaborn
    shutil signal skimage sklearn socket string struct subprocess sys tarfile tempfile time tqdm
    traceback urllib urllib2 warnings wave xml yaml zipfile
    """.split()  # noqa: SIM905
)
_RENAMED = {"chainer.cuda.cupy": "cupy", "chainer.backends.cuda": "chainer.cuda"}
_FLOATS = frozenset(
    f"{package}.{name}" for package in ("math", "numpy") for name in ("pi", "e", "inf", "nan")
)

# The name of each External, by the set that holds nothing else.
NAMES: dict[Values, str] = {}

_functions: dict[str, Callable[[Flow, str, Arguments], Values]] = {}
_methods: dict[str, Callable[[Flow, Object, Arguments], Values]] = {}
_attributes: dict[str, Callable[[Flow, Object], Values]] = {}


def _registrar(table: dict[str, ModelT]) -> Callable[[str, str], Callable[[ModelT], ModelT]]:
    def register(owner: str, names: str) -> Callable[[ModelT], ModelT]:
        def decorate(model: ModelT) -> ModelT:
            table.update({f"{owner}.{name}": model for name in names.split()})
            return model

        return decorate

    return register


# Each takes an owner and its members' names. The function `*` serves the rest of a package.
models_function = _registrar(_functions)
models_method = _registrar(_methods)
models_attribute = _registrar(_attributes)


def returns(owner: str, names: str, value: Value) -> None:
    """Model functions that give this value, whatever they take."""
    models_function(owner, names)(lambda flow, name, arguments: value.alone)


class External(Value):
    """A module, class, function or constant from outside the project, by its usual name."""

    is_fixed = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name
        self.package = name.partition(".")[0]
        self.stock_name = api.stock_name(name)
        self.is_shim = self.package == "chainercompat"
        self._members: dict[str, Values] = {}
        NAMES[self.alone] = name
        if is_namespace(name):
            NAMESPACES.add(self)

    @functools.cached_property
    def lineage(self) -> frozenset[str]:
        return frozenset(_lineage(self))

    def attribute(self, flow: Flow, name: str) -> Values:
        if name not in self._members:
            path = f"{self.name}.{name}"
            if path in _FLOATS:
                self._members[name] = FLOAT.alone
            elif api.release(1).signature(self.name) and not api.lineage(self.name):
                self._members[name] = FOREIGN.alone  # A function has no member to model.
            else:
                # The cut ends chains such as `node = node.parent`.
                self._members[name] = external(path).alone if path.count(".") < 6 else UNKNOWN.alone
        return self._members[name]

    def store(self, flow: Flow, name: str, values: Values) -> None:
        escape(flow, values)

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        if self._unbound_method:
            return _call_unbound(flow, *self._unbound_method, arguments)
        flow.reach(self.name)
        if model := _function_model(self.stock_name):
            return model(flow, self.stock_name, arguments)
        if api.lineage(self.stock_name):
            return construct(flow, self, arguments)
        return unmodelled(flow, self.name, arguments)

    def targets(self, flow: Flow) -> set[Target]:
        if unbound := self._unbound_method:
            return {method_name(*unbound)}
        return {self.name}

    @functools.cached_property
    def _unbound_method(self) -> tuple[External, str] | None:
        owner, _, name = self.name.rpartition(".")
        is_method = self.package.startswith("chainer") and api.lineage(api.stock_name(owner))
        return (external(owner), name) if is_method else None

    def elements(self, flow: Flow) -> Values:
        if self.name == "sys.modules":
            return LOOKED_UP
        return (FOREIGN if self.package in FOREIGN_PACKAGES else UNKNOWN).alone


def _call_unbound(flow: Flow, owner: External, name: str, arguments: Arguments) -> Values:
    receivers = [value for value in arguments.get(0) if isinstance(value, Object)]
    methods = union([each.library_member(flow, name, owner) for each in receivers])
    return call(flow, methods, arguments.after(1))


@functools.cache
def external(path: str) -> External:
    name = _RENAMED.get(path) or (api.usual_name(path) if path.startswith("chainer.") else path)
    return external_named(name)


external_named = functools.cache(External)
XP = frozenset({external("numpy"), external("cupy")})


@functools.cache
def _function_model(name: str) -> Callable[[Flow, str, Arguments], Values] | None:
    model = _functions.get(name)
    if model or api.lineage(name):
        return model
    while name and not model:
        name = name.rpartition(".")[0]
        model = _functions.get(f"{name}.*")
    return model


def unmodelled(flow: Flow, name: str, arguments: Arguments) -> Values:
    given = arguments.every()
    escape(flow, given)
    package = name.partition(".")[0]
    if package in FOREIGN_PACKAGES:
        may_pass_through = not VARIABLES.isdisjoint(given | elements(flow, given))
        return (UNKNOWN if may_pass_through else FOREIGN).alone
    if package not in ("chainer", "chainercompat"):
        flow.reach(None)
    return UNKNOWN.alone


class Object(Value):
    """An instance of a library's class, one for each place that makes one."""

    def __init__(self, label: str, base: External | None) -> None:
        super().__init__(label)
        self.set_base(base)

    def set_base(self, base: External | None) -> None:
        """Its class or, for a class of the project, the nearest library class above it."""
        self.base = base
        self.group = (
            WideningGroup.CHAINER if base and api.lineage(base.stock_name) else WideningGroup.OTHER
        )

    def is_a(self, *classes: str) -> bool:
        return self.base is not None and not self.base.lineage.isdisjoint(classes)

    def field(self, flow: Flow, name: str) -> Values:
        return read_named(flow, self, name)

    def attribute(self, flow: Flow, name: str) -> Values:
        member = self.member(flow, name)
        if member:
            return member | flow.read(self, name)
        return self.field(flow, name) | flow.read(UNKNOWN_OWNER, name)

    def attributes_like(self, flow: Flow, pattern: str) -> Values:
        return self.field(flow, pattern) if self._keeps(pattern) else UNKNOWN.alone

    def _keeps(self, pattern: str) -> bool:
        """A name of which nothing is known would mix all fields. Only a link's are alike enough."""
        return pattern != "*" or self.is_a("chainer.Link")

    def member(self, flow: Flow, name: str) -> Values:
        """What its class offers under that name."""
        return self.library_member(flow, name, self.base)

    def own_method(self, flow: Flow, name: str) -> Values:
        """The method of that name, if the project defines it."""
        return frozenset(each for each in self.member(flow, name) if not isinstance(each, Method))

    def library_member(self, flow: Flow, name: str, base: External | None) -> Values:
        if base is None:
            return NOTHING
        model, method = _member_models(base, name)
        if model:
            return model(flow, self)
        return bind_method(flow, self, method_name(base, name), method) if method else NOTHING

    def store(self, flow: Flow, name: str, values: Values) -> None:
        if self._keeps(name):
            store_named(flow, self, [name], values)

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        method = flow.derive(type(self).member, self, "__call__")
        return call(flow, method, arguments) if method else super().call(flow, arguments)

    def targets(self, flow: Flow) -> set[Target]:
        found = {target for each in self.member(flow, "__call__") for target in each.targets(flow)}
        return found or {None}

    def elements(self, flow: Flow) -> Values:
        return flow.read(self, CONTENTS)

    def item(self, flow: Flow, key: Key) -> Values:
        if self.is_a("chainer.Chain"):
            return union([self.field(flow, pattern) for pattern in patterns(key.values)])
        return self.alone if key.is_slice else self.elements(flow)


def construct(flow: Flow, cls: External, arguments: Arguments) -> Values:
    made = flow.once((flow.node, cls), lambda: Object(f"a {cls.name}", cls))
    call(flow, made.member(flow, "__init__"), arguments)
    return made.alone


def _unmodelled_method(flow: Flow, receiver: Object, arguments: Arguments) -> Values:
    escape(flow, arguments.every())
    return UNKNOWN.alone | NONE.alone


def _lineage(cls: External) -> tuple[str, ...]:
    return api.lineage(cls.stock_name) or (cls.name,)


@functools.cache
def _member_models(cls: External, name: str) -> tuple[MethodModel | None, MethodModel | None]:
    """Of the attribute and of the method that the class has, or inherits, under this name."""
    paths = [f"{owner}.{name}" for owner in _lineage(cls)]
    model = next(filter(None, map(_attributes.get, paths)), None)
    method = next(filter(None, map(_methods.get, paths)), None)
    exists = name == "__init__" or api.release(1).signature(method_name(cls, name))
    return model, method or (_unmodelled_method if exists else None)


@functools.cache
def method_name(cls: External, name: str) -> str:
    """A constructor goes by its class, `__call__` by the object's, any other by its definer."""
    if name == "__init__":
        return cls.name
    names = [f"{owner}.{name}" for owner in _lineage(cls)]
    if name == "__call__":
        return names[0]
    return next((each for each in names if api.release(1).signature(each)), names[0])
