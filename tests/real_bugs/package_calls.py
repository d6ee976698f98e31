"""The direct calls for the bugs of Python packages in development.toml.

usage: package_calls.py NAME, with the bug's environment and its release's Python
"""

import math

from calling import answer


def numpy_floor_of_large_values() -> bool:
    import numpy as np

    x = np.full(8, 2.0**52 + 1)
    return bool(np.array_equal(np.floor(x), x))


def numpy_sine_in_place() -> bool:
    import numpy as np

    x = np.array([1, 1e6], np.float32)
    return bool(np.allclose(np.sin(x, out=x), [math.sin(1), math.sin(1e6)]))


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


def mlx_log_softmax_of_large_values() -> bool:
    from mlx import core, nn  # type: ignore[import]

    return math.isclose(nn.log_softmax(core.full((4,), 1e9))[0].item(), -math.log(4), rel_tol=1e-5)


def mlx_eigh_other_half() -> bool:
    from mlx import core

    return bool(core.allclose(core.linalg.eigvalsh(core.array([[2.0, 9], [1, 2]]), UPLO="L"), core.array([1.0, 3])))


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


def pytorch_batch_keeps_nan() -> bool:
    import torch

    ones = torch.ones(2, 4, 4)
    return bool(((ones * torch.nan).baddbmm_(ones, ones, beta=0) == 4).all())


def onnxruntime_wide_integer_sum() -> bool:
    import numpy as np
    from adapters import onnx_node

    return int(onnx_node("ReduceSum", np.array([2**53, 1, 2], np.int64), keepdims=0)) == 2**53 + 3


def onnxruntime_empty_product_ignores_beta() -> bool:
    import numpy as np
    from adapters import onnx_node

    a, b, c = (np.ones(shape, np.float32) for shape in ((2, 0), (0, 2), (2, 2)))
    return bool((onnx_node("Gemm", a, b, c, beta=2.0) == 2).all())


def pytorch_short_attention_hides_nan() -> bool:
    import torch

    ones = torch.ones(1, 1, 5, 16)
    return bool(torch.nn.functional.scaled_dot_product_attention(ones * torch.nan, ones, ones).isnan().all())


def mlx_log_softmax_of_one_column() -> bool:
    from mlx import core, nn

    return bool((nn.log_softmax(core.array([[0.3], [-1.2], [2.0]])) == 0).all())


if __name__ == "__main__":
    answer(globals())
