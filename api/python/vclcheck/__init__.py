"""Checks linear algebra against a derived error bound, so that nobody picks a tolerance.

    vclcheck.assert_correct("gemm", a @ b, a=a, b=b)
    assert vclcheck.check(my_softmax, "softmax", types=["f32", "f16"])
"""

from ._arrays import to_torch
from ._checking import Report, Result, Skip, as_tests, check
from ._judging import Verdict, assert_correct, judge
from ._serving import serve
from .lib._core import version as __version__

__all__ = ["Report", "Result", "Skip", "Verdict", "__version__", "as_tests", "assert_correct", "check", "judge", "serve", "to_torch"]
