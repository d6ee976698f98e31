"""One result, against its operands."""

import os
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ._arrays import on_host
from .lib import _core

Operation = str | os.PathLike[str]
Status = Literal["pass", "fail", "inconclusive", "error", "skip"]


@dataclass(frozen=True)
class Verdict:
    """It is true if the result passed."""

    status: Status
    """`inconclusive` means that for these inputs no bound guarantees even one digit."""
    reason: str = ""
    """For a failure: the worst element, how far off it is, and any pattern."""
    type: str = ""
    """The type in which the result was judged, such as `f32`."""
    ratio: float = float("nan")
    """The error, in the bound's unit."""
    limit: float = float("nan")
    """The largest ratio that passes."""
    rel_error: float = float("nan")
    digits: float = 0.0
    """The decimal digits that a pass guarantees."""

    def __bool__(self) -> bool:
        return self.status == "pass"


def fields_of(judgement: _core.Judgement) -> dict[str, Any]:
    return {name: getattr(judgement, name) for name in Verdict.__dataclass_fields__}


def judge(operation: Operation, result: Any, /, **inputs: Any) -> Verdict:
    """Judges `result` as that of an operation, a formula or a `*.op.toml` file.

    `inputs` are the operands and scalars by name, and settings such as `trans_a=True`. The arrays may be NumPy's,
    PyTorch's, CuPy's or JAX's, on any device. Their types decide the bound, unless `type="f32"` names the one that
    was computed in. Raises ValueError for a bad name or shape, and TypeError for a bad type.
    """
    operands, settings = {}, {}
    for name, value in inputs.items():
        if isinstance(value, np.bool_ | np.integer):
            value = value.item()
        if isinstance(value, bool | int | float | complex | str):
            settings[name] = value
        else:
            operands[name] = on_host(name, value)
    return Verdict(**fields_of(_core.judge(os.fspath(operation), on_host("the result", result), operands, settings)))


def assert_correct(operation: Operation, result: Any, /, **inputs: Any) -> None:
    """Like `judge`, but raises AssertionError unless the result passes. A result that cannot be checked does not."""
    __tracebackhide__ = True
    verdict = judge(operation, result, **inputs)
    if not verdict:
        what = "is wrong" if verdict.status == "fail" else "cannot be checked"
        raise AssertionError(f"{os.fspath(operation)} in {verdict.type} {what}: {verdict.reason}")
