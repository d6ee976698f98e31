#!/usr/bin/env python3
"""Runs the shipped cases on the usual functions of NumPy, SciPy or PyTorch, and lists the red ones.

usage: packages.py numpy | scipy | torch
"""

import importlib
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import vclcheck

FLOATS = ["f32", "f64", "c32", "c64"]
Entry = tuple[str, Callable[..., Any], list[str]]
# SciPy's eigh takes the driver whose vectors are less orthogonal.
ASSUMED = {("scipy", "eigenvalues"): {"routine": "syevr"}}


def of_all_packages(linalg: Any) -> Iterator[Entry]:
    def eigenvalues(a: Any) -> dict[str, Any]:
        return dict(zip(("values", "vectors"), linalg.eigh(a), strict=True))

    def svd(a: Any) -> dict[str, Any]:
        left, values, adjoint = (np.asarray(part.resolve_conj() if hasattr(part, "resolve_conj") else part) for part in linalg.svd(a))
        sigma = np.zeros(a.shape, values.dtype)
        np.fill_diagonal(sigma, values)
        return {"sigma": sigma, "left": left, "right": adjoint.conj().T}

    def norm(values: Any, order: float | None = None) -> Any:
        if linalg.__name__ == "scipy.linalg" and not np.isfinite(values).all():
            raise vclcheck.Skip("SciPy refuses such values")
        return linalg.norm(values, order)

    yield "inverse", lambda a: linalg.inv(a), FLOATS
    yield "solve", lambda a, b: linalg.solve(a, b), FLOATS
    yield "solve", lambda a, y: linalg.solve(a, y), FLOATS
    yield "least_squares", lambda a, b: linalg.lstsq(a, b)[0], FLOATS
    yield "eigenvalues", eigenvalues, FLOATS
    yield "svd", svd, FLOATS
    yield "norm", lambda a, kind: norm(a), FLOATS
    yield "norm", lambda x, kind: norm(x, {"l1": 1, "l2": 2, "inf": np.inf}[kind]), FLOATS[:2]


def of_arrays() -> Iterator[Entry]:
    yield "gemm", lambda a, b, trans_a, trans_b: (a.mT if trans_a else a) @ (b.mT if trans_b else b), FLOATS
    yield "gemv", lambda a, x, trans_a: (a.mT if trans_a else a) @ x, FLOATS
    yield "dot", lambda x, y: x @ y, [*FLOATS, "i64"]
    yield "reduce", lambda x: x.sum(), [*FLOATS, "i64"]


def main() -> int:
    if sys.argv[1:] not in (["numpy"], ["scipy"], ["torch"]):
        sys.exit(__doc__)
    name = sys.argv[1]
    print(name, importlib.import_module(name).__version__)
    convert = vclcheck.to_torch("cpu") if name == "torch" else None
    total: Counter[str] = Counter()
    for op, function, types in (*of_all_packages(importlib.import_module(f"{name}.linalg")), *(() if name == "scipy" else of_arrays())):
        report = vclcheck.check(function, op, types=types, where=ASSUMED.get((name, op)), convert=convert)
        total.update(result.status for result in report.results)
        for result in report.failures:
            print(f"{result.status} {result.case}: {result.reason.splitlines()[-1]}")
    print(", ".join(f"{count} {status}" for status, count in total.items()))
    return int(total["fail"] + total["error"] > 0)


if __name__ == "__main__":
    sys.exit(main())
