"""The direct calls for development.toml.

usage: development_calls.py NAME [BLAS], with the bug's environment, and for a Python package with its release's Python
"""

import math
import random
from ctypes import c_double, c_float

from calling import answer, before_a_protected_page, call, doubles, floats, library


def openblas_frobenius_norm() -> bool:
    return math.isclose(call("slange", b"F", 3, 3, floats([4e15] * 9), 3, floats([0]), gives=c_float), 1.2e16, rel_tol=1e-5)


def openblas_complex_asum() -> bool:
    return bool(call("scasum", 15, floats(range(30)), 1, gives=c_float) == 435)


def openblas_backward_norm() -> bool:
    return bool(call("dnrm2", 2, doubles([3, 4]), -1, gives=c_double) == 5)


def openblas_cooper_lake_dgemm() -> bool:
    n = 200
    counting, c = doubles(range(n * n)), doubles([0] * n * n)
    identity = doubles(row == column for row in range(n) for column in range(n))
    call("dgemm", b"N", b"N", n, n, n, doubles([1]), counting, n, identity, n, doubles([0]), c, n)
    return list(c) == list(counting)


def openblas_zhemv_reads_past_y() -> bool:
    n = 4
    y = before_a_protected_page(doubles([0, 0] * n))
    call("zhemv", b"L", n, doubles([1, 0]), doubles([1, 0] * n * n), n, doubles([1, 0] * n), 1, doubles([0, 0]), y, 1)
    return list(y) == [n, 0] * n


def openblas_zscal_of_large_values() -> bool:
    x = doubles([1e300, 1])
    call("zscal", 1, doubles([0, 2]), x, 1)
    return list(x) == [-2, 2e300]


def openblas_complex_zero_times_nan() -> bool:
    x = floats([math.nan, 0])
    call("cscal", 1, floats([0, 0]), x, 1)
    return math.isnan(x[0])


def openblas_small_trsv_crash() -> bool:
    n = 49
    x = doubles(range(1, n + 1))
    call("dtrsv", b"L", b"N", b"N", n, doubles([1] * n * n), n, x, 1)
    return list(x) == [1] * n


def openblas_transposed_sgemv() -> bool:
    n = 24
    y = floats([0] * n)
    call("sgemv", b"T", 2, n, floats([1]), floats(range(2 * n)), 2, floats([1, 1]), 1, floats([0]), y, 1)
    return list(y) == [4 * column + 1 for column in range(n)]


def openblas_small_gemv_crash() -> bool:
    n = 5
    y = doubles([0] * n)
    call("dgemv", b"N", n, n, doubles([1]), doubles([1] * n * n), n, doubles([1] * n), 1, doubles([0]), y, 1)
    return list(y) == [n] * n


def openblas_more_threads_crash() -> bool:
    n = 300
    ones, c = doubles([1] * n * n), doubles([0] * n * n)
    library().openblas_set_num_threads(8)
    call("dgemm", b"N", b"N", n, n, n, doubles([1]), ones, n, ones, n, doubles([0]), c, n)
    return set(c) == {n}


def blis_sgemm_reads_past_c() -> bool:
    c = before_a_protected_page(floats([1] * 4))
    call("sgemm", b"N", b"N", 2, 2, 2, floats([1]), floats([1] * 4), 2, floats([1] * 4), 2, floats([1]), c, 2)
    return list(c) == [3] * 4


def mkl_tall_gesvd() -> bool:
    m, n, draws = 200, 17, random.Random(1)
    a = [draws.randint(-9, 9) for _ in range(m * n)]
    s, u, vt, size = floats([0] * n), floats([0] * m * n), floats([0] * n * n), floats([0])
    call("sgesvd", b"S", b"S", m, n, floats(a), m, s, u, m, vt, n, size, -1, 0)
    call("sgesvd", b"S", b"S", m, n, floats(a), m, s, u, m, vt, n, floats([0] * int(size[0])), int(size[0]), 0)
    product = (sum(u[i + k * m] * s[k] * vt[k + j * n] for k in range(n)) for j in range(n) for i in range(m))
    return all(abs(got - right) < 0.01 for got, right in zip(product, a))


def scipy_complex_symmetric() -> bool:
    import numpy as np
    from scipy import linalg

    a = np.array([[2, 1j], [1j, 3]])
    return bool(np.allclose(linalg.inv(a) @ a, np.eye(2)))


def jax_fused_product_sum() -> bool:
    import jax  # type: ignore[import]
    import numpy as np

    jax.config.update("jax_enable_x64", True)
    b = np.arange(3.0 * 16385).reshape(-1, 3)
    return bool(np.array_equal(jax.jit(lambda a, b: ((a @ b.T) ** 2).sum(0))(np.eye(3), b), (b**2).sum(1)))


def onnxruntime_layer_norm_mean() -> bool:
    import numpy as np
    from adapters import onnx_node

    x = np.array([5001, 5002, 5003, 5004], np.float32)
    return bool(abs(onnx_node("LayerNormalization", x, np.ones_like(x), np.zeros_like(x))[3] - 1.5 / math.sqrt(1.25)) < 1e-3)


def onnxruntime_wide_integer_order() -> bool:
    import numpy as np
    from adapters import onnx_node

    return bool(onnx_node("ReduceMax", np.array([2**31 + 5, *range(1, 11)], np.int64), keepdims=0) == 2**31 + 5)


def onnxruntime_empty_product() -> bool:
    import numpy as np
    from adapters import onnx_node
    from onnxruntime.capi.onnxruntime_pybind11_state import RuntimeException  # type: ignore[import]

    try:
        return bool(np.array_equal(onnx_node("Gemm", np.ones((2, 0), np.float32), np.ones((0, 2), np.float32)), np.zeros((2, 2))))
    except RuntimeException:
        return False


def pytorch_bfloat_product() -> bool:
    import torch

    ones = torch.ones(2, 1024, dtype=torch.bfloat16)
    return bool((ones[:1] @ ones.T.contiguous() == 1024).all())


def pytorch_half_mean() -> bool:
    import torch

    return bool(torch.ones(100000, dtype=torch.float16).mean() == 1)


def pytorch_attention_hides_nan() -> bool:
    import torch

    ones = torch.ones(1, 1, 16, 8)
    return bool(torch.nn.functional.scaled_dot_product_attention(ones * torch.nan, ones, ones).isnan().all())


if __name__ == "__main__":
    answer(globals())
