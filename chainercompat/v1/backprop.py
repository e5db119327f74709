"""`Variable.backward`, leaving `.grad` as v1 left it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import chainer

from chainercompat.shims.values import is_writable


def backward(y: Any, retain_grad: bool = False) -> None:
    """`y.backward()`, after which `y` keeps its gradient.

    The gradient of an input or parameter is added into the array that it already has, so a saved
    reference sees it, and is always writable.
    """
    if y.creator is None:
        return
    if y.grad is None and y.size == 1:
        y.grad = chainer.cuda.get_array_module(y.data).ones_like(y.data)
    root_grad = y.grad
    leaves = [(leaf, leaf.grad) for leaf in _leaves(y)]
    y.backward(retain_grad)
    y.grad = root_grad
    for leaf, earlier in leaves:
        if leaf.grad is earlier:
            continue
        if earlier is None or not is_writable(earlier):
            leaf.grad = leaf.grad.copy()
        else:
            earlier[...] = leaf.grad
            leaf.grad = earlier


def writable(grads: Iterable[Any]) -> tuple[Any, ...]:
    """The gradients that a Function's `backward` is given, free to be written to.

    As in v1, the elements of one that comes from `F.sum` share their memory, on the CPU.
    """
    return tuple(grad if grad is None or is_writable(grad) else _unlock(grad) for grad in grads)


def _unlock(array: Any) -> Any:
    if isinstance(array, chainer.cuda.ndarray):
        return array.copy()  # On a GPU, writes to shared memory would race.
    view = array.view()
    try:
        view.flags.writeable = True
    except ValueError:  # Its memory belongs to a scalar.
        return array.copy()
    return view


def _leaves(y: Any) -> Iterator[Any]:
    seen, pending = set(), [y.node]
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        seen.add(node)
        if node.creator is not None:
            pending.extend(node.creator.inputs)
        elif (leaf := node._variable()) is not None:
            yield leaf
