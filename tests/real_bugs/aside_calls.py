"""The direct calls for aside.toml. Whoever writes cases should not read on.

usage: as blas_calls.py or package_calls.py
"""

import math
from concurrent.futures import ThreadPoolExecutor

from calling import answer, call, doubles, floats


def openblas_gemv_shared_buffer() -> bool:
    m, n = 4, 25000
    ones = doubles([1] * m * n)

    def stays_right(value: int) -> bool:
        x, results = doubles([value] * n), [doubles([0] * m) for _ in range(500)]
        for y in results:
            call("dgemv", b"N", m, n, doubles([1]), ones, m, x, 1, doubles([0]), y, 1)
        return all(set(y) == {value * n} for y in results)

    with ThreadPoolExecutor(4) as callers:
        return all(callers.map(stays_right, range(1, 5)))


def openblas_fractional_beta() -> bool:
    n = 40
    ones, c = floats([1] * n * n), floats([2] * n * n)
    call("sgemm", b"N", b"N", n, n, n, floats([1]), ones, n, ones, n, floats([0.5]), c, n)
    return set(c) == {n + 1}


def openblas_skylake_dtrmm() -> bool:
    n = 16
    triangle = [(row + 1) * (row <= column) for column in range(n) for row in range(n)]
    b = doubles(row == column for column in range(n) for row in range(n))
    call("dtrmm", b"R", b"U", b"N", b"N", n, n, doubles([1]), doubles(triangle), n, b, n)
    return list(b) == triangle


def openblas_gemm_reuses_panel() -> bool:
    m, n, k = 200, 100, 1000
    ones, counting, c = doubles([1] * m * k), doubles(list(range(k)) * n), doubles([0] * m * n)
    for _ in range(50):
        call("dgemm", b"N", b"N", m, n, k, doubles([1]), ones, m, counting, k, doubles([0]), c, m)
        if set(c) != {sum(range(k))}:
            return False
    return True


def scipy_eigh_of_order_one() -> bool:
    from scipy import linalg

    try:
        return bool(linalg.eigh([[2.0]], driver="evd")[0] == 2)
    except Exception:  # The wrapper's own class is private.
        return False


def scipy_real_hermitian_solve() -> bool:
    import numpy as np
    from scipy import linalg

    try:
        return bool(np.allclose(linalg.solve([[1.0, 2], [2, 1]], [3.0, 3], assume_a="her"), 1))
    except ValueError:
        return False


def mlx_svd_driver() -> bool:
    from mlx import core  # type: ignore[import]

    left = core.linalg.svd(core.array([[1.0, 2], [3, 4], [5, 7]]))[0]
    return bool(core.allclose(left.T @ left, core.eye(3), atol=1e-5))


def mlx_sine_of_large_values() -> bool:
    from mlx import core

    return math.isclose(core.sin(core.array(1e10)).item(), math.sin(1e10), rel_tol=1e-5)


def onnxruntime_erf_of_nan() -> bool:
    import numpy as np
    from adapters import onnx_node

    return math.isnan(onnx_node("Erf", np.array([np.nan, 0.5], np.float32))[0])


def pytorch_half_rms_norm() -> bool:
    import torch

    return bool((torch.nn.functional.rms_norm(torch.full((1, 4), 300, dtype=torch.float16), (4,), eps=1e-6) == 1).all())


def pytorch_half_epsilon() -> bool:
    import torch

    x = torch.full((1, 4), 2.0**-12, dtype=torch.float16)
    right = 2.0**-12 / math.sqrt(2.0**-24 + 1e-6)
    return math.isclose(torch.nn.functional.rms_norm(x, (4,), eps=1e-6)[0, 0].item(), right, rel_tol=2.0**-9)


def mlx_worst_ulps(name: str, low: float, high: float) -> float:
    import numpy as np
    from mlx import core

    x = np.linspace(low, high, 10001, dtype=np.float32)
    right = getattr(np, name)(x.astype(float))
    return float((abs(np.array(getattr(core, name)(core.array(x))) - right) / np.spacing(abs(right).astype(np.float32))).max())


def mlx_inexact_exp() -> bool:
    return mlx_worst_ulps("exp", -20, 20) <= 3


def mlx_inexact_sine() -> bool:
    return min(mlx_worst_ulps(name, 1, 1e6) for name in ("sin", "cos")) <= 4


def scipy_denormal_pivot() -> bool:
    import numpy as np
    from scipy import linalg

    tiny = np.array([[2e-310, 0], [1e-310, 1e-310]])
    return bool(np.allclose(linalg.lu_solve(linalg.lu_factor(tiny), tiny.sum(axis=1), check_finite=False), 1))


if __name__ == "__main__":
    answer(globals())
