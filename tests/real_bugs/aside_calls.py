"""The direct calls for aside.toml. Whoever writes cases should not read on.

usage: as development_calls.py
"""

from calling import answer, call, doubles, floats, library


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


def onnxruntime_empty_product() -> bool:
    import numpy as np
    from adapters import onnx_node
    from onnxruntime.capi.onnxruntime_pybind11_state import RuntimeException  # type: ignore[import]

    try:
        return bool(np.array_equal(onnx_node("Gemm", np.ones((2, 0), np.float32), np.ones((0, 2), np.float32)), np.zeros((2, 2))))
    except RuntimeException:
        return False


if __name__ == "__main__":
    answer(globals())
