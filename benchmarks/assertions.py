#!/usr/bin/env python3
"""Times `vclcheck.assert_correct` on a float product, beside NumPy's product in double with `allclose`."""

import functools
import re
from pathlib import Path
from typing import Any

import numpy as np
import vclcheck
from formulas import median_seconds


def memory_mib(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def by_tolerance(a: Any, b: Any, c: Any) -> None:
    assert np.allclose(c, a.astype(float) @ b.astype(float), rtol=1e-3, atol=1e-3)


def measure(order: int) -> None:
    a, b = np.random.default_rng(1).standard_normal((2, order, order), np.float32)
    c = a @ b
    check = functools.partial(vclcheck.assert_correct, "gemm", c, a=a, b=b)
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts anew.
    before = memory_mib("VmRSS")
    check()
    memory = (memory_mib("VmHWM") - before) / (3 * order**2 * 8 / 2**20)
    ours, numpy = median_seconds(check), median_seconds(functools.partial(by_tolerance, a, b, c))
    print(f"order {order}: {ours * 1e3:.1f} ms; NumPy: {numpy * 1e3:.1f} ms; {ours / numpy:.1f} times the time; {memory:.1f} times the three matrices in double")


if __name__ == "__main__":
    measure(2048)
    measure(256)
