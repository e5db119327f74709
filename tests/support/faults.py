"""Spoils a right program with one small fault, chosen by a seed."""

import ast
import random

# The program's last numbers also go into a file, and SAVED into that file alone.
SAVING = """
SAVED = np.array([float(abs(p.data).sum()) for _, p in sorted(model.namedparams())])
np.save('saved.npy', SAVED)
"""
_AT_SOME_STEPS = """
def spoil(optimizer):
    if optimizer.t % {period} == {phase}:
        for p in optimizer.target.params():
            if p.grad is not None:
                p.grad = p.grad * np.float32({factor})
opt.add_hook(spoil, 'spoil')
"""


def _nodes(tree, kind, test):
    return [node for node in ast.walk(tree) if isinstance(node, kind) and test(node)]


def constant(tree, rng):
    node = rng.choice(_nodes(tree, ast.Constant, lambda it: type(it.value) is float and it.value))
    node.value *= rng.choice([1.01, 1.1, 0.9])


def dropped_call(tree, rng):
    statements = _nodes(tree, ast.Expr, lambda it: isinstance(it.value, ast.Call))
    rng.choice(statements[:-1]).value = ast.Constant(None)


def swapped_arguments(tree, rng):
    pairs = _nodes(tree, ast.Call, lambda it: len(it.args) > 1)
    pairs += _nodes(tree, ast.BinOp, lambda it: isinstance(it.op, (ast.Div, ast.Sub)))
    node = rng.choice(pairs)
    if isinstance(node, ast.BinOp):
        node.left, node.right = node.right, node.left
    else:
        node.args[-2:] = node.args[:-3:-1]


def at_some_steps(tree, rng):
    factor = rng.choice([1.02, 1.1, 0.85])
    hook = _AT_SOME_STEPS.format(period=3, phase=rng.randrange(3), factor=factor)
    place = next(n for n, each in enumerate(tree.body) if ast.unparse(each) == "opt.setup(model)")
    tree.body[place + 1 : place + 1] = ast.parse(hook).body


def saved_value(tree, rng):
    tree.body[-1:-1] = ast.parse(f"SAVED[0] *= {rng.choice([1.002, 1.01, 0.9])}").body


FAULTS = [constant, dropped_call, swapped_arguments, at_some_steps, saved_value]


def spoiled(source, seed):
    """`source` ends with SAVING."""
    tree = ast.parse(source)
    FAULTS[seed % len(FAULTS)](tree, random.Random(seed))
    return ast.unparse(ast.fix_missing_locations(tree)) + "\n"
