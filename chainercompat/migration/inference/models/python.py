"""Builtins, the standard library and six."""

from __future__ import annotations

import ast

from chainercompat.migration.inference.containers import (
    Mapping,
    collection,
    fixed_tuple,
    mapping,
)
from chainercompat.migration.inference.definitions import Class, Instance
from chainercompat.migration.inference.externals import (
    External,
    Object,
    external,
    models_function,
    models_method,
    returns,
)
from chainercompat.migration.inference.kinds import (
    BOOL,
    BYTES,
    FLOAT,
    INT,
    NONE,
    STR,
    Text,
    patterns,
    text,
)
from chainercompat.migration.inference.modules import Module
from chainercompat.migration.inference.namespaces import LOOKED_UP, may_have_changed
from chainercompat.migration.inference.operators import binary
from chainercompat.migration.inference.values import (
    FOREIGN,
    NOTHING,
    UNKNOWN,
    Arguments,
    Flow,
    Value,
    Values,
    attribute,
    call,
    elements,
    inferred,
    union,
)

returns("json", "dumps", STR)

returns("builtins", "len int long ord hash id cmp", INT)
returns("builtins", "float", FLOAT)
returns("builtins", "str repr chr unicode unichr format input raw_input", STR)
returns("builtins", "bytes", BYTES)
returns("builtins", "bool isinstance issubclass hasattr callable any all", BOOL)
returns("builtins", "print", NONE)
returns("math", "*", FLOAT)
returns("time", "time clock perf_counter process_time", FLOAT)
returns("random", "random uniform gauss", FLOAT)
returns("random", "randint randrange", INT)
returns("os", "fspath", STR)
returns("os.path", "join dirname basename abspath", STR)


@models_function("six.moves", "range xrange zip map filter reduce input")
@models_function("future.builtins", "*")
def _as_builtin(flow: Flow, name: str, arguments: Arguments) -> Values:
    return external(f"builtins.{name.rpartition('.')[2]}").call(flow, arguments)


@models_function("builtins", "range xrange")
def _range(flow: Flow, name: str, arguments: Arguments) -> Values:
    return collection(flow, "iterator", INT.alone)


@models_function("builtins", "round")
@models_function("math", "floor ceil")
def _round(flow: Flow, name: str, arguments: Arguments) -> Values:
    is_python2 = flow.scope and flow.scope.module.is_python2
    return (FLOAT if is_python2 or len(arguments.positional) > 1 else INT).alone


@models_function("builtins", "list tuple set frozenset sorted reversed iter filter")
@models_function("collections", "deque")
@models_function("itertools", "cycle islice")
@models_function("random", "sample")
def _same_elements(flow: Flow, name: str, arguments: Arguments) -> Values:
    name = name.rpartition(".")[2]
    contents = elements(flow, arguments.get(int(name == "filter")))
    call(flow, arguments.get(0 if name == "filter" else None, "key"), Arguments([contents]))
    kinds = {"frozenset": "set", "sorted": "list", "deque": "list", "sample": "list"}
    kind = kinds.get(name, name if name in ("list", "tuple", "set") else "iterator")
    return collection(flow, kind, contents)


@models_function("itertools", "chain")
def _chain(flow: Flow, name: str, arguments: Arguments) -> Values:
    return collection(flow, "iterator", elements(flow, arguments.every()))


@models_function("builtins", "zip enumerate")
@models_function("itertools", "izip product")
def _zip(flow: Flow, name: str, arguments: Arguments) -> Values:
    columns = [elements(flow, iterable) for iterable in arguments.positional]
    if arguments.rest is not None:
        row = collection(flow, "tuple", union(columns) | elements(flow, arguments.rest))
    else:
        row = fixed_tuple(flow, [INT.alone, *columns[:1]] if "enumerate" in name else columns)
    return collection(flow, "iterator", row)


@models_function("builtins", "map")
@models_function("itertools", "imap")
def _map(flow: Flow, name: str, arguments: Arguments) -> Values:
    columns = [elements(flow, iterable) for iterable in arguments.positional[1:]]
    return collection(flow, "iterator", call(flow, arguments.get(0), Arguments(columns)))


@models_function("builtins", "reduce")
@models_function("functools", "reduce")
def _reduce(flow: Flow, name: str, arguments: Arguments) -> Values:
    contents = elements(flow, arguments.get(1))
    so_far = contents | arguments.get(2) | flow.read(flow.node, name)
    flow.write(flow.node, name, call(flow, arguments.get(0), Arguments([so_far, contents])))
    return so_far


@models_function("builtins", "next")
@models_function("six", "next")
@models_function("random", "choice")
def _one_element(flow: Flow, name: str, arguments: Arguments) -> Values:
    return elements(flow, arguments.get(0)) | arguments.get(1)


@models_function("builtins", "min max")
def _extreme(flow: Flow, name: str, arguments: Arguments) -> Values:
    given = arguments.positional
    candidates = elements(flow, given[0]) if len(given) == 1 else union(given)
    call(flow, arguments.get(None, "key"), Arguments([candidates]))
    return candidates


@models_function("builtins", "sum")
def _sum(flow: Flow, name: str, arguments: Arguments) -> Values:
    start = arguments.get(1) if len(arguments.positional) > 1 else INT.alone
    return binary(flow, ast.Add(), start, elements(flow, arguments.get(0)), floors=False)


@models_function("builtins", "abs")
@models_function("copy", "copy deepcopy")
@models_function("tqdm", "tqdm")
@models_function("chainercompat.v1", "with_child_list counterpart reorder copy_link")
@models_function("chainercompat.py2", "ordered")
def _the_argument(flow: Flow, name: str, arguments: Arguments) -> Values:
    return arguments.get(0)


@models_function("builtins", "dict")
@models_function("collections", "OrderedDict defaultdict Counter")
def _dict(flow: Flow, name: str, arguments: Arguments) -> Values:
    made = mapping(flow)
    if name.endswith("defaultdict"):
        made.put(flow, STR.alone, call(flow, arguments.get(0), Arguments()))
    elif name.endswith("Counter"):
        made.put(flow, FOREIGN.alone, INT.alone)
    else:
        made.merge(flow, arguments.get(0))
    for keyword, values in arguments.keywords.items():
        made.put(flow, text(keyword), values)
    return made.alone


@models_function("six", "iteritems iterkeys itervalues")
@models_function("future.utils", "iteritems iterkeys itervalues")
def _view(flow: Flow, name: str, arguments: Arguments) -> Values:
    view = name.rpartition(".iter")[2]
    dicts = arguments.get(0)
    return union([d.view(flow, view) if type(d) is Mapping else UNKNOWN.alone for d in dicts])


@models_function("builtins", "getattr")
def _getattr(flow: Flow, name: str, arguments: Arguments) -> Values:
    owners = arguments.get(0)
    found = [
        union([owner.attributes_like(flow, pattern) for owner in owners])
        if "*" in pattern
        else attribute(flow, owners, pattern)
        for pattern in patterns(arguments.get(1))
    ]
    values = union(found)
    if any(type(owner) is Module for owner in owners):
        is_chainers = any(isinstance(it, External) and may_have_changed(it.name) for it in values)
        values |= LOOKED_UP if is_chainers else NOTHING
    return values | arguments.get(2)


@models_function("builtins", "setattr")
def _setattr(flow: Flow, name: str, arguments: Arguments) -> Values:
    for owner in arguments.get(0):
        for pattern in patterns(arguments.get(1)):
            owner.store(flow, pattern, arguments.get(2))
    return NONE.alone


@models_function("builtins", "type")
def _type(flow: Flow, name: str, arguments: Arguments) -> Values:
    return frozenset(each.cls if type(each) is Instance else UNKNOWN for each in arguments.get(0))


@models_function("builtins", "super")
def _super(flow: Flow, name: str, arguments: Arguments) -> Values:
    classes = arguments.get(0)
    scope = flow.scope
    while scope and not arguments.positional and not classes:
        classes = inferred(scope.node) if scope.is_class else NOTHING
        scope = scope.parent
    return frozenset(cls.super if isinstance(cls, Class) else UNKNOWN for cls in classes)


class _Partial(Value):
    def __init__(self) -> None:
        super().__init__("partial")
        self.callees = NOTHING
        self.arguments = Arguments()
        self._is_running = False

    def call(self, flow: Flow, arguments: Arguments) -> Values:
        # It may wrap itself, as in `f = partial(f, ..)` in a loop.
        if self._is_running:
            return NOTHING
        flow.read(self, "given")
        self._is_running = True
        positional = self.arguments.positional + arguments.positional
        joined = Arguments(positional, self.arguments.keywords | arguments.keywords, arguments.rest)
        result = call(flow, self.callees, joined)
        self._is_running = False
        return result


@models_function("functools", "partial")
def _partial(flow: Flow, name: str, arguments: Arguments) -> Values:
    made = flow.once((flow.node, name), _Partial)
    made.callees, made.arguments = arguments.get(0), arguments.after(1)
    flow.write(made, "given", arguments.every())
    return made.alone


@models_function("argparse", "ArgumentParser")
def _parser(flow: Flow, name: str, arguments: Arguments) -> Values:
    return flow.once((flow.node, name), lambda: Object(name, external(name))).alone


@models_method("argparse.ArgumentParser", "add_argument")
def _add_argument(flow: Flow, parser: Object, arguments: Arguments) -> Values:
    given = arguments.keywords
    flags = [each.pattern for each in union(arguments.positional) if isinstance(each, Text)]
    flags.sort(key=lambda flag: not flag.startswith("--"))
    names = patterns(given["dest"]) if "dest" in given else flags[:1]
    converters = [each for each in given.get("type", NOTHING) if isinstance(each, External)]
    if converters and not given.keys() & {"nargs", "action"}:
        values = call(flow, frozenset(converters), Arguments([STR.alone]))
    else:
        values = FOREIGN.alone
    for name in names:
        parser.store(
            flow, name.lstrip("-").replace("-", "_"), values | given.get("default", NOTHING)
        )
    return FOREIGN.alone


@models_method("argparse.ArgumentParser", "parse_args")
def _parse_args(flow: Flow, parser: Object, arguments: Arguments) -> Values:
    """The parser doubles as its namespace."""
    return parser.alone
