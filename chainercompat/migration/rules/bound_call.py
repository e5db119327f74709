"""A call of a library, with its arguments bound to the names that they had in the file's time."""

from __future__ import annotations

import ast
import functools

from chainercompat.migration import api
from chainercompat.migration.editing.code import Code, Part
from chainercompat.migration.editing.edits import EditArgument, Replace
from chainercompat.migration.inference.containers import Mapping, read_named
from chainercompat.migration.inference.definitions import Class
from chainercompat.migration.inference.externals import External
from chainercompat.migration.inference.values import Method, Values
from chainercompat.migration.queries.syntax import has_spread, keyword_arguments
from chainercompat.migration.rules.inferred_file import InferredFile


class BoundCall:
    """`name` is the usual name of a function, a class, or a method such as `chainer.Link.copy`.

    A class's name also stands for `super().__init__(..)` in a subclass, and for calling a subclass
    that has no `__init__`. Calling a link is `chainer.links.Linear.__call__`. Calls of shims go by
    the shims' own names, so that a rule does not meet its own work again.
    """

    def __init__(self, node: ast.Call, name: str, is_certain: bool, file: InferredFile) -> None:
        self.node = node
        self.name = name
        self.is_certain = is_certain
        self.file = file

    @functools.cached_property
    def signature(self) -> api.Signature | None:
        return api.old_signature(self.name, self.file.chainer)

    @functools.cached_property
    def takes_self(self) -> bool:
        """Whether the receiver is the first argument, as in `Chain.__init__(self, ..)`."""
        func = self.node.func
        owners = self.file.values(func.value) if isinstance(func, ast.Attribute) else ()
        return any(
            isinstance(owner, Class)
            or (isinstance(owner, External) and api.lineage(owner.stock_name))
            for owner in owners
        ) and not any(isinstance(value, Class) for value in self.file.values(func))

    @functools.cached_property
    def slots(self) -> tuple[str, ...]:
        """The names of the positional arguments, as far as they can be told."""
        names = ("self",) * self.takes_self + (self.signature.positional if self.signature else ())
        stars = [i for i, node in enumerate(self.node.args) if isinstance(node, ast.Starred)]
        return names[: min(stars, default=len(self.node.args))]

    @functools.cached_property
    def arguments(self) -> dict[str, ast.expr]:
        return dict(zip(self.slots, self.node.args)) | keyword_arguments(self.node)

    @property
    def is_opaque(self) -> bool:
        """Whether `*args` or `**kwargs` may hide an argument."""
        return has_spread(self.node)

    def may_hide(self, name: str) -> bool:
        """Whether `*args` or `**kwargs` may hold this argument."""
        has_star = any(isinstance(node, ast.Starred) for node in self.node.args)
        if has_star and not self._stops_short_of(name):
            return name not in self
        flow = self.file.facts.flow
        spread = (keyword.value for keyword in self.node.keywords if keyword.arg is None)
        return any(
            not isinstance(value, Mapping) or read_named(flow, value, name)
            for node in spread
            for value in self.file.values(node)
        )

    def _stops_short_of(self, name: str) -> bool:
        """Whether each `*args` is a tuple of known length, too short to reach this parameter."""
        if self.signature is None or name not in self.signature.positional:
            return False
        count = -self.takes_self
        for node in self.node.args:
            if not isinstance(node, ast.Starred):
                count += 1
                continue
            lengths = [getattr(value, "slots", None) or 0 for value in self.file.values(node.value)]
            if not all(lengths):
                return False
            count += max(lengths)
        return count <= self.signature.positional.index(name)

    @property
    def is_direct(self) -> bool:
        """Whether the called expression is the function or class itself, so may be swapped."""
        return self.file.name_of(self.node.func) == self.name

    @property
    def receiver(self) -> ast.expr | None:
        """The expression whose method is called, or the link that is called."""
        func = self.node.func
        if self.takes_self:
            return self.arguments.get("self")
        is_method = any(isinstance(value, Method) for value in self.file.values(func))
        if is_method:
            return func.value if isinstance(func, ast.Attribute) else None
        return func if self.name.endswith(".__call__") else None

    def _checked(self, name: str) -> str:
        """Without a signature, an argument that is given by position would pass for missing."""
        if self.signature is None and not self.name.startswith(("chainer.", "chainercompat.")):
            raise LookupError(
                f"a rule names the argument `{name}` of `{self.name}`, whose parameters are not "
                "known: add a row to chainercompat/migration/api/libraries.py"
            )
        return name

    def __contains__(self, name: str) -> bool:
        return self._checked(name) in self.arguments

    def __getitem__(self, name: str) -> ast.expr:
        return self.arguments[self._checked(name)]

    def get(self, name: str) -> ast.expr | None:
        return self.arguments.get(self._checked(name))

    def values(self, name: str) -> Values:
        """What the argument may be; empty if it is not given."""
        return self.file.values(self[name]) if name in self else frozenset()

    def is_positional(self, name: str) -> bool:
        return self._checked(name) in self.slots

    def drop(self, name: str) -> EditArgument:
        """The positional arguments after it become keywords."""
        return EditArgument(self.node, self.slots, self._checked(name), drop=True)

    def set(self, name: str, code: Part) -> EditArgument:
        """Change the argument where it stands, or add it as a keyword."""
        return EditArgument(self.node, self.slots, self._checked(name), code=code)

    def rename(self, name: str, keyword: str | None = None) -> EditArgument:
        """Pass the argument, and the positional ones after it, by keyword."""
        return EditArgument(self.node, self.slots, self._checked(name), keyword=keyword or name)

    def through(self, function: Part) -> Replace:
        """`f(x, k=1)` becomes `function(f, x, k=1)`."""
        node = self.node
        named = [f"{keyword.arg}={{}}" if keyword.arg else "**{}" for keyword in node.keywords]
        template = ", ".join(["{}"] * (1 + len(node.args)) + named)
        values = (keyword.value for keyword in node.keywords)
        return Replace(node, Code(f"{{}}({template})", function, node.func, *node.args, *values))
