"""A function, against all the cases that fit it."""

import io
import traceback
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import numpy.typing as npt

from ._arrays import in_type, on_host
from ._entries import Entry, keyword_of
from ._judging import Operation, Verdict, fields_of
from .lib import _core

Convert = Callable[[npt.NDArray[Any]], Any]
RED = ("fail", "error")


class Skip(Exception):
    """A function raises it to decline a case."""


@dataclass(frozen=True)
class Result(Verdict):
    """The verdict on one case. Its status is `error` if the function raised an exception, or returned no fitting array."""

    case: str = ""
    inputs: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The function's arguments as NumPy arrays and numbers. Only `Report.shrunk` keeps them."""

    def __str__(self) -> str:
        return f"{self.status} {self.case}: {self.reason}".removesuffix(": ")


@dataclass(frozen=True, repr=False)
class Report:
    """It is true if `ok` is, and prints as a short summary."""

    results: list[Result]
    shrunk: Result | None = None
    """The smallest case that fails like the first failure."""

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.status in RED]

    @property
    def ok(self) -> bool:
        """No case failed, and at least one passed."""
        return not self.failures and any(self.results)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        counts = Counter(result.status for result in self.results)
        lines = [", ".join(f"{count} {status}" for status, count in counts.items()), *map(str, self.failures[:3])]
        if self.shrunk is not None:
            lines += [f"shrunk to {self.shrunk}", *(f"{name} = {value!r}" for name, value in self.shrunk.inputs.items())]
        return "\n".join(lines)


def outputs_in(returned: Any, names: list[str]) -> list[_core.HostArray]:
    if not isinstance(returned, Mapping):
        returned = {names[0]: returned} if len(names) == 1 and returned is not None else {}
    if set(returned) != set(names):
        raise ValueError("the function must return " + ("an array" if len(names) == 1 else f"a dict of {', '.join(names)}"))
    return [on_host(name, returned[name]) for name in names]


class Checker:
    def __init__(self, function: Callable[..., Any], operation: Operation, types: str | Sequence[str], where: Mapping[str, Any] | None,
                 convert: Convert | None, seed: int, keys: dict[str, Any]) -> None:
        self.function, self.convert = function, convert
        # Nothing is known of the function, so it may use tensor cores.
        keys = {"tensor_cores": True} | keys | {"type": types if isinstance(types, str) else list(types), "where": where or {}}
        if "operand_types" in keys:
            keys["types"] = keys.pop("operand_types")
        self.entry = Entry(function, operation, seed, keys)

    def arguments(self, case: _core.Case, trial: _core.Trial) -> dict[str, Any]:
        taken = self.entry.taken
        operands = {name: in_type(np.load(io.BytesIO(content)), case.type_of(name)) for name, content in trial.operands.items()}
        settings = {name: value for name, value in case.parameters.items() if name in self.entry.settings}
        return {keyword_of(name): value for name, value in (operands | settings).items() if taken is None or name in taken}

    def run(self, case: _core.Case, keeps_inputs: bool = False) -> Result:
        trial = self.entry.cases.trial(case)
        if trial.misfit:
            return Result("skip", trial.misfit, case=case.id)
        arguments = self.arguments(case, trial)
        kept: dict[str, Any] = {"case": case.id, "inputs": self.arguments(case, trial) if keeps_inputs else {}}
        try:
            if self.convert is not None:
                arguments = {name: self.convert(value) if isinstance(value, np.ndarray) else value for name, value in arguments.items()}
            returned = self.function(**arguments)
        except Skip as skip:
            return Result("skip", str(skip) or "the function declined the case", case=case.id)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return Result(**kept, status="error", reason=f"{type(error).__name__}: {error} ({place.filename}:{place.lineno})")
        try:
            return Result(**kept, **fields_of(trial.judge(outputs_in(returned, trial.outputs))))
        except Exception as error:  # A GPU tells of a kernel's fault only when the result is fetched.
            return Result(**kept, status="error", reason=f"{type(error).__name__}: {str(error).replace('its result.npy', 'the returned array')}")

    def shrunk(self, case: _core.Case, failure: Result) -> Result:
        def kind(result: Result) -> tuple[str, str]:
            return result.status, result.reason.partition(":")[0] if result.status == "error" else ""

        def still_fails(variant: _core.Case) -> bool:
            try:
                return kind(self.run(variant)) == kind(failure)
            except ValueError:  # Its values do not suit the operation.
                return False

        smallest = self.run(self.entry.cases.smallest(case, still_fails), keeps_inputs=True)
        return smallest if smallest.status in RED else failure


def check(function: Callable[..., Any], operation: Operation, /, *, types: str | Sequence[str] = "f32", where: Mapping[str, Any] | None = None,
          convert: Convert | None = None, seed: int = 1, **keys: Any) -> Report:
    """Calls `function` once for each case of an operation, a formula or a `*.op.toml` file, and shrinks the first failure.

    The function gets those operands and scalars that it names. They are NumPy arrays, passed through `convert` if that is
    given. `where` says what it assumes, as in `{"n": {"multiple_of": 8}}`, and the cases are fitted to that. `keys` are
    further keys of a library file's entry, such as `scalars` or `accumulator`. An exception in the function costs one case.
    """
    checker = Checker(function, operation, types, where, convert, seed, keys)
    cases = checker.entry.cases.all
    results = [checker.run(case) for case in cases]
    first = next(((case, result) for case, result in zip(cases, results) if result.status in RED), None)
    return Report(results, checker.shrunk(*first) if first else None)


def as_tests(function: Callable[..., Any], operation: Operation, /, *, types: str | Sequence[str] = "f32", where: Mapping[str, Any] | None = None,
             convert: Convert | None = None, seed: int = 1, **keys: Any) -> Callable[..., None]:
    """Like `check`, but makes each case a test of pytest: `test_softmax = vclcheck.as_tests(my_softmax, "softmax")`."""
    import pytest

    checker = Checker(function, operation, types, where, convert, seed, keys)

    def test(case: _core.Case) -> None:
        __tracebackhide__ = True
        result = checker.run(case)
        if result.status in RED:
            pytest.fail(str(result), pytrace=False)
        if not result:
            pytest.skip(str(result))

    cases = checker.entry.cases.all
    tests: Callable[..., None] = pytest.mark.parametrize("case", cases, ids=[case.id for case in cases])(test)
    return tests
