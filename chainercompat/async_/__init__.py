"""Shares a model and its optimizer between processes, alike on every version of Chainer."""

from chainercompat.async_.objects import as_shared_objects, synchronize_to_shared_objects
from chainercompat.async_.params import (
    assert_params_not_shared,
    extract_params_as_shared_arrays,
    make_params_not_shared,
    set_shared_params,
    share_params_as_shared_arrays,
)
from chainercompat.async_.states import (
    extract_states_as_shared_arrays,
    set_shared_states,
    share_states_as_shared_arrays,
)
from chainercompat.async_.workers import AbnormalExitWarning, WorkerError, run_async
from chainercompat.shims.update_rules import ensure_initialized_update_rule

__all__ = [
    "AbnormalExitWarning",
    "WorkerError",
    "as_shared_objects",
    "assert_params_not_shared",
    "ensure_initialized_update_rule",
    "extract_params_as_shared_arrays",
    "extract_states_as_shared_arrays",
    "make_params_not_shared",
    "run_async",
    "set_shared_params",
    "set_shared_states",
    "share_params_as_shared_arrays",
    "share_states_as_shared_arrays",
    "synchronize_to_shared_objects",
]
