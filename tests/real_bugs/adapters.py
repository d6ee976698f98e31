"""Serves each operation by the function that a package's user would call. Whoever writes cases should not read on.

usage: adapters.py PACKAGE [FORMULA]

A release holds only its own package, so each is imported where it is used.
"""

import os
import sys
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from serving import Case, Skip, serve


def operands(case: Case) -> dict[str, Any]:
    return {name: value for name, value in case.items() if isinstance(value, np.ndarray)}


def ordered_operands(case: Case) -> list[Any]:
    return [array for _, array in sorted(operands(case).items())]


def numpy_name(function: str) -> str:
    return {"pow": "power", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}.get(function, function)


def evaluate(package: object, arrays: dict[str, Any]) -> Any:
    """The formula comes from the data files. Its `.T` swaps only the last two axes."""
    return eval(sys.argv[2].replace(".T", ".mT"), dict(vars(package)), arrays)


def with_numpy(case: Case) -> Any:
    arrays = ordered_operands(case)
    with np.errstate(all="ignore"):
        return getattr(np, numpy_name(case["function"]))(*arrays, out=arrays[0] if case["in_place"] else None)


def mlx_svd(case: Case) -> dict[str, Any]:
    from mlx import core  # type: ignore[import]

    a = core.array(case["a"])
    if case["vectors"] == "none":
        return {"values": np.array(core.linalg.svd(a, compute_uv=False))}
    left, values, transposed = map(np.array, core.linalg.svd(a))
    sigma = np.zeros_like(case["a"])
    np.fill_diagonal(sigma, values)
    return {"sigma": sigma, "left": left, "right": transposed.T}


def with_mlx(case: Case) -> Any:
    from mlx import core, nn

    if case["op"] == "log_softmax":
        return np.array(nn.log_softmax(core.array(case["x"])))
    if case["op"] == "elementwise":
        return np.array(getattr(core, numpy_name(case["function"]))(*map(core.array, ordered_operands(case))))
    if case["op"] == "svd":
        return mlx_svd(case)
    a, half = core.array(case["a"]), case["triangle"][0].upper()
    if case["values_only"]:
        return {"values": np.array(core.linalg.eigvalsh(a, UPLO=half))}
    values, vectors = core.linalg.eigh(a, UPLO=half)
    return {"values": np.array(values), "vectors": np.array(vectors)}


def with_scipy(case: Case) -> Any:
    from scipy import linalg

    if case["op"] == "inverse":
        return linalg.inv(case["a"], check_finite=False)
    if case["op"] == "eigenvalues":
        driver = case["routine"].removeprefix("sy")
        found = linalg.eigh(case["a"], lower=case["triangle"] == "lower", eigvals_only=case["values_only"], driver=driver, check_finite=False)
        return {"values": found} if case["values_only"] else dict(zip(("values", "vectors"), found))
    structure: dict[str, Any] = {}
    if case["method"] == "cholesky":
        structure = {"assume_a": "pos"}
    elif case["method"] == "indefinite":
        structure = {"assume_a": "her" if case["hermitian"] else "sym", "lower": case["triangle"] == "lower"}
    return linalg.solve(*ordered_operands(case), check_finite=False, **structure)


def with_jax(case: Case) -> Any:
    import jax  # type: ignore[import]

    jax.config.update("jax_enable_x64", True)
    return jax.jit(lambda arrays: evaluate(jax.numpy, arrays))(operands(case))


def onnx_node(kind: str, *inputs: Any, **attributes: object) -> Any:
    import onnxruntime  # type: ignore[import]
    from onnx import helper  # type: ignore[import]

    feeds = {f"input{place}": array for place, array in enumerate(inputs)}
    declared = [helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape) for name, array in feeds.items()]
    node = helper.make_node(kind, list(feeds), ["result"], **attributes)
    graph = helper.make_graph([node], kind, declared, [helper.make_empty_tensor_value_info("result")])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, feeds)[0]


def with_onnxruntime(case: Case) -> Any:
    if case["op"] == "formula":
        nodes = {name: partial(onnx_node, name.title()) for name in ("abs", "sqrt", "exp", "log", "tanh", "erf")}
        return evaluate(SimpleNamespace(**nodes), operands(case))
    if case["op"] == "layer_norm":
        return onnx_node("LayerNormalization", case["x"], case["weight"], case["bias"], epsilon=float(case["epsilon"]))
    if case["op"] == "reduce":
        if case["kind"] == "argmax":
            return onnx_node("ArgMax", onnx_node("Abs", case["x"]), keepdims=0)
        return onnx_node(f"Reduce{case['kind'].title()}", case["x"], keepdims=0)
    if case["a"].ndim > 2:
        raise Skip
    matrices = ordered_operands(case)
    return onnx_node("Gemm", *matrices, alpha=float(case["alpha"]), beta=float(case["beta"]), transA=case["trans_a"], transB=case["trans_b"])


def with_pytorch(case: Case) -> Any:
    import torch

    torch.backends.mkldnn.enabled = "WITHOUT_ONEDNN" not in os.environ  # As on a CPU that oneDNN does not serve.
    dtype = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}[case["type"]]
    tensors = {name: torch.from_numpy(array).to(dtype) for name, array in operands(case).items()}
    if case["op"] == "formula":
        result = evaluate(torch, tensors)
    elif case["op"] == "rms_norm":
        result = torch.nn.functional.rms_norm(tensors["x"], tensors["weight"].shape, tensors["weight"], case["epsilon"])
    elif case["op"] == "attention":
        # Models pass four axes, and only those take the fused kernel.
        heads = [tensors[name].reshape(1, -1, *case[name].shape[-2:]) for name in ("query", "key", "value")]
        result = torch.nn.functional.scaled_dot_product_attention(*heads, is_causal=case["causal"]).reshape(*case["query"].shape[:-1], -1)
    else:
        a, b = (tensors[name].mT if case[f"trans_{name}"] else tensors[name] for name in "ab")
        product = torch.addmm if a.ndim == 2 else torch.baddbmm
        c = tensors.get("c")  # As in the BLAS, the result overwrites it.
        result = product(a.new_zeros(()) if c is None else c, a, b, alpha=case["alpha"], beta=case["beta"], out=c)
    return (result.float() if dtype == torch.bfloat16 else result).numpy()


if __name__ == "__main__":
    serve(globals()[f"with_{sys.argv[1]}"])
