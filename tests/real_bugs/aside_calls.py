"""The direct calls for aside.toml. Whoever writes cases should not read on.

usage: as development_calls.py
"""

import math
from ctypes import c_double, c_int

from calling import answer, before_a_protected_page, call, doubles, floats


def openblas_geev_block_underflow() -> bool:
    p, q, r = map(float.fromhex, ("0x1.f916d32df0e1dp-2", "0x1.82807624514d9p-8", "0x1.0d94d89578784p-7"))
    a = doubles([0, -p, 0, 0, p, 0, -q, 0, 0, math.nextafter(q, 1), 0, -r, 0, 0, r, 0])
    real, imaginary = doubles([0] * 4), doubles([0] * 4)
    call("dgeev", b"N", b"V", 4, a, 4, real, imaginary, doubles([0]), 1, doubles([0] * 16), 4, doubles([0] * 400), 400, 0)
    return math.isclose(math.hypot(*imaginary), math.sqrt(2) * math.hypot(p, q, r))  # The Frobenius norm, as the matrix is normal.


def openblas_denormal_pivot() -> bool:
    triangle = [1e-310, 0, 1, 1]
    a = doubles(triangle)
    call("dgetrf", 2, 2, a, 2, (c_int * 2)(), 0)
    return list(a) == triangle


def openblas_zgemv_reads_past_x() -> bool:
    m, n = 2, 3
    x, y = before_a_protected_page(doubles([1, 0] * n)), doubles([0, 0] * m)
    call("zgemv", b"N", m, n, doubles([1, 0]), doubles([1, 0] * m * n), m, x, 1, doubles([0, 0]), y, 1)
    return list(y) == [n, 0] * m


def blis_sgemm_reads_past_b() -> bool:
    m, n, k = 32, 7, 3
    b, c = before_a_protected_page(floats([1] * k * n)), floats([0] * m * n)
    call("sgemm", b"T", b"N", m, n, k, floats([1]), floats([1] * k * m), k, b, k, floats([0]), c, m)
    return set(c) == {k}


def blis_norm_of_infinities() -> bool:
    return bool(call("dnrm2", 2, doubles([math.inf] * 2), 1, gives=c_double) == math.inf)


def numpy_floor_of_large_values() -> bool:
    import numpy as np

    x = np.full(8, 2.0**52 + 1)
    return bool(np.array_equal(np.floor(x), x))


def numpy_sine_in_place() -> bool:
    import numpy as np

    x = np.array([1, 1e6], np.float32)
    return bool(np.allclose(np.sin(x, out=x), [math.sin(1), math.sin(1e6)]))


def pytorch_batch_keeps_nan() -> bool:
    import torch

    ones = torch.ones(2, 4, 4)
    return bool(((ones * torch.nan).baddbmm_(ones, ones, beta=0) == 4).all())


def mlx_log_softmax_of_large_values() -> bool:
    from mlx import core, nn  # type: ignore[import]

    return math.isclose(nn.log_softmax(core.full((4,), 1e9))[0].item(), -math.log(4), rel_tol=1e-5)


def mlx_eigh_other_half() -> bool:
    from mlx import core

    return bool(core.allclose(core.linalg.eigvalsh(core.array([[2.0, 9], [1, 2]]), UPLO="L"), core.array([1.0, 3])))


if __name__ == "__main__":
    answer(globals())
