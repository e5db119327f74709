"""Use v1's optimizer where its state is loaded and its model has lazy links.

v1 had no state for a lazy parameter until the first update, so a resumed run started that
parameter's momentum afresh. A stock optimizer loads it, and takes other steps.
"""

from __future__ import annotations

from chainercompat.migration.queries.loads import resumed_while_lazy
from chainercompat.migration.queries.surroundings import classes_tested_for
from chainercompat.migration.queries.syntax import short_name
from chainercompat.migration.rules import Call, File, Fix, Manual, Replace, Results, Rule, shim

rule = Rule(
    before="""
        optimizer = optimizers.Adam()
        optimizer.setup(L.Linear(None, 2))
        serializers.load_npz('adam.state', optimizer)
    """,
    after="""
        optimizer = v1.Adam()
        optimizer.setup(L.Linear(None, 2))
        serializers.load_npz('adam.state', optimizer)
    """,
)


@rule.calls("chainer.optimizers.*")
def check(call: Call, file: File) -> Results:
    name = short_name(call.name)
    # Plain SGD has no state. Under `--plain` the load itself is reported.
    if name == "SGD" or file.plain or not call.is_direct:
        return
    if not file.values(call.node).isdisjoint(file.project.ask(resumed_while_lazy)):
        message = "on a resume, v1 dropped the saved state of lazy parameters"
        if call.name in file.project.ask(classes_tested_for):
            yield Manual(call.node, f"{message}: use `chainercompat.v1.{name}` to do so too")
        else:
            yield Fix(call.node, message, Replace(call.node.func, shim(name)))
