"""How to load each kind of object whose keys differ between Chainer v1 and later versions.

An adapter stands in for one object's `serialize` during a load, and gets the real one as `load`.
"""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable
from typing import Any

import chainer
from chainer import initializers
from chainer.training import extensions, triggers

from chainercompat.saved.archives import is_none
from chainercompat.saved.source import Source
from chainercompat.shims.version import ON_V1

Load = Callable[[Source], None]
Adapter = Callable[[Any, Load, Source], None]

_BEST_VALUE = triggers.minmax_value_trigger.BestValueTrigger
# In v1 these saved nothing, and started afresh on a resume.
_FORGETFUL = (chainer.reporter.DictSummary, *filter(None, [getattr(extensions, "DumpGraph", None)]))


def adapter_for(thing: Any) -> Adapter | None:
    if isinstance(thing, chainer.Link):
        return _v1_link if ON_V1 else _later_link
    if isinstance(thing, chainer.Optimizer):
        return _v1_optimizer if hasattr(thing, "_states") else _later_optimizer
    if isinstance(thing, (extensions.ExponentialShift, extensions.LinearShift)):
        return _later_shift if hasattr(thing, "_last_value") else _v1_shift
    if isinstance(thing, (triggers.IntervalTrigger, triggers.ManualScheduleTrigger, _BEST_VALUE)):
        return _trigger
    return _if_saved if isinstance(thing, _FORGETFUL) else None


def adapter_from_v3(thing: Any) -> Adapter | None:
    """From Chainer 2 on, filling a lazy link drew random numbers, as the stock method does."""
    return None if isinstance(thing, chainer.Link) else adapter_for(thing)


def adapter_for_v2(thing: Any) -> Adapter | None:
    return _v2_optimizer if isinstance(thing, chainer.Optimizer) else adapter_from_v3(thing)


def _v2_optimizer(optimizer: chainer.Optimizer, load: Load, source: Source) -> None:
    """Chainer 2 saved no rule's count of steps, so Adam's bias correction started again."""
    rules = [param.update_rule for param in optimizer.target.params() if param.update_rule]
    counts = [rule.t for rule in rules]
    _later_optimizer(optimizer, load, source)
    for rule, count in zip(rules, counts):
        rule.t = count


def _later_link(link: chainer.Link, load: Load, source: Source) -> None:
    for name in link._params:
        param = getattr(link, name)
        if param.data is None and name in source and not is_none(saved := source.read(name)):
            # The real initializer would use up random numbers, which a load in v1 did not.
            initializer = param.initializer
            param.initializer = initializers.Zero(getattr(initializer, "dtype", None))
            param.initialize(saved.shape)
            param.initializer = initializer
    load(source)


def _v1_link(link: chainer.Link, load: Load, source: Source) -> None:
    for name in list(link._uninitialized_params):
        saved = source.read(name)
        if saved is not None and not is_none(saved):
            if name in vars(link):  # A `chainercompat.Parameter`.
                getattr(link, name).initialize(saved.shape)
            else:
                link.add_param(name, saved.shape)
    # v1 fails on a lazy parameter for which the file has no array.
    still_lazy, link._uninitialized_params = link._uninitialized_params, {}
    load(source)
    link._uninitialized_params = still_lazy


def _later_optimizer(optimizer: chainer.Optimizer, load: Load, source: Source) -> None:
    rules = {
        path: (param, param.update_rule)
        for path, param in optimizer.target.namedparams()
        if getattr(param, "update_rule", None) is not None
    }
    for path, (param, rule) in rules.items():
        # Up to 3.3 a file has one count of steps, where Adam now wants one for each parameter.
        steps = _steps(source, path)
        if steps is not None:
            source[path].default("t", steps)
            rule.t = steps
        if steps == 0 or not rule.enabled:
            blank = copy.copy(rule)
            blank._state = {}
            blank.init_state(param if param.data is not None else chainer.Parameter(0, (1,)))
            for key, value in blank.state.items():
                source[path].default(key, None if rule.state is None else value)
    load(source)
    for _, rule in rules.values():
        # Without a state, a rule makes one at the next update. Chainer 2 leaves None values.
        if rule.state and any(value is None for value in rule.state.values()):
            rule._state = None


def _v1_optimizer(optimizer: chainer.Optimizer, load: Load, source: Source) -> None:
    for path, param in optimizer.target.namedparams():
        # Later Chainer saves no state before the first step.
        if path in optimizer._states and _steps(source, path) == 0:
            blank: dict[str, Any] = {}
            optimizer.init_state(param, blank)
            for key, value in blank.items():
                source[path].default(key, value)
    load(source)


def _steps(optimizer: Source, path: str) -> int | None:
    for folder in optimizer[path], optimizer:
        if "t" in folder:
            return int(folder.read("t"))
    return None


def _later_shift(shift: Any, load: Load, source: Source) -> None:
    from_v1 = "_t" in source and "_last_value" not in source
    if from_v1:
        source.default("_last_value", None)
    load(source)
    if from_v1:
        shift._t -= 1  # v1 counted from 1.
    if isinstance(shift, extensions.ExponentialShift) and shift._t and shift._last_value is None:
        shift.initialize = functools.partial(_resume_shift, shift)


def _resume_shift(shift: Any, trainer: Any) -> None:
    """Repeat the last shift when training starts, which is when v1 read the initial value."""
    del shift.initialize
    shift.initialize(trainer)
    shift._t -= 1
    extensions.ExponentialShift.__call__(shift, trainer)


def _v1_shift(shift: Any, load: Load, source: Source) -> None:
    load(source)
    if "_last_value" in source:
        shift._t += 1


def _trigger(trigger: Any, load: Load, source: Source) -> None:
    if source.keys():
        load(source)
    elif isinstance(trigger, _BEST_VALUE):
        trigger._interval_trigger.serialize(source)
    else:
        # A negative value makes the trigger ask the updater. An interval of epochs keeps its 0,
        # and so fires at the first iteration after a resume, as it did in v1.
        trigger._previous_iteration = -1
        if isinstance(trigger, triggers.ManualScheduleTrigger):
            trigger._previous_epoch_detail = -1.0


def _if_saved(thing: Any, load: Load, source: Source) -> None:
    if source.keys():
        load(source)
