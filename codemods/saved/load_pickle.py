"""Read old pickles with `chainercompat.load_pickle`.

Today's Chainer cannot use a link, optimizer or Variable that an earlier release pickled, and Python
3 cannot unpickle Python 2's arrays and text. A project for Chainer 2 to 6 gets its release's
loader, such as `v4.load_pickle`. In Python 3 code a load is left alone if the project pickles only
plain data and uses the result as plain data.
"""

from __future__ import annotations

import ast

from chainercompat.migration.api.libraries import PICKLE_MODULES
from chainercompat.migration.inference.models.pickles import OTHER_PICKLERS
from chainercompat.migration.queries.pickles import (
    DUMPS,
    may_hold_chainer,
    members_of,
    pickles_chainer,
)
from chainercompat.migration.rules import (
    Applies,
    Call,
    File,
    Fix,
    Manual,
    Quoted,
    Ref,
    Replace,
    Results,
    Rule,
)

rule = Rule(
    before="""
        import pickle
        model = pickle.load(file)
        pickle.dump(model(x), out)
    """,
    after="""
        import pickle
        model = chainercompat.load_pickle(file)
        pickle.dump(model(x), out)
    """,
    applies=Applies.ALWAYS,
)


_LOADS = members_of(PICKLE_MODULES, "load", "loads")
_OTHER_LOADS = (
    *members_of(OTHER_PICKLERS, "load", "loads"),
    *members_of(PICKLE_MODULES, "Unpickler"),
)


def _loader(file: File) -> Ref:
    """That of a later release also gives each link the shim that the release needs."""
    is_later = file.chainer > 1 and file.crosses(7)
    return file.shim("load_pickle") if is_later else Ref("chainercompat.load_pickle")


@rule.calls(*_LOADS, uncertain=True)
def check(call: Call, file: File) -> Results:
    # After `try: import cPickle as pickle`, one call has two targets.
    targets = file.facts.targets(call.node)
    if not targets.issubset(_LOADS) or call.name != min(map(str, targets)):
        return
    if any(file.name_of(getattr(given, "func", given)) in DUMPS for given in call.node.args):
        return  # A copy, made on the spot.
    if file.crosses(2, 7) and may_hold_chainer(call, file):
        message = f"later Chainer cannot unpickle what v{file.chainer} pickled"
        if file.plain:
            advice = "turn such a file into npz with `chainercompat convert`, and use `load_npz`"
            yield Manual(call.node, f"{message}: {advice}")
            return
    elif file.is_python2 and "encoding" not in call:
        message = "Python 3 cannot unpickle the arrays and text of Python 2"
        if file.plain:
            risk = "Python 2's arrays need `latin1`, which garbles its non-ASCII text"
            yield Manual(call.node, risk, call.set("encoding", Quoted("latin1")))
            return
    else:
        return
    yield Fix(call.node, message, Replace(call.node.func, _loader(file)))


@rule.references(*_LOADS)
def check_value(node: ast.expr, file: File) -> Results:
    at_risk = file.is_python2 or (file.crosses(2, 7) and file.project.ask(pickles_chainer))
    if (
        at_risk
        and isinstance(file.parent(node), (ast.Call, ast.keyword))
        and not file.is_called(node)
    ):
        yield Fix(
            node,
            f"this may read a pickle of v{file.chainer} or Python 2",
            Replace(node, _loader(file)),
        )


@rule.calls(*_OTHER_LOADS)
def check_other_loader(call: Call, file: File) -> Results:
    if file.crosses(2, 7) and may_hold_chainer(call, file):
        message = f"this fails on a link that v{file.chainer} pickled"
        yield Manual(call.node, f"{message}: read it with `{_loader(file).path}`")
