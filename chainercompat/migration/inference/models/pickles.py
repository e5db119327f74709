"""What comes out of a pickle: anything, but marked, so that a rule can see how it is used."""

from __future__ import annotations

import ast

from chainercompat.migration.api.libraries import PICKLE_MODULES
from chainercompat.migration.inference.externals import models_function, returns
from chainercompat.migration.inference.values import (
    FOREIGN,
    UNKNOWN,
    Arguments,
    Flow,
    Value,
    Values,
)

OTHER_PICKLERS = ("joblib", "sklearn.externals.joblib", "dill")


class Unpickled(Value):
    """The result of one call, or an item of it. It always comes with UNKNOWN."""

    def __init__(self, call: ast.AST | None) -> None:
        super().__init__("unpickled")
        self.origin = call

    def elements(self, flow: Flow) -> Values:
        return self.alone | UNKNOWN.alone


def _load(flow: Flow, name: str, arguments: Arguments) -> Values:
    return flow.once((flow.node, Unpickled), lambda: Unpickled(flow.node)).alone | UNKNOWN.alone


for _module in (*PICKLE_MODULES, *OTHER_PICKLERS):
    models_function(_module, "load loads")(_load)
    returns(_module, "dump dumps", FOREIGN)
models_function("chainercompat", "load_pickle")(_load)
