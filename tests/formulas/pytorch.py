#!/usr/bin/env python3
"""PyTorch's kernels must pass all shipped cases that they accept, with every attention backend."""

import argparse
import functools
import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from served import CASES, Bench, Values, show
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

TYPES = {"f32": torch.float32, "f64": torch.float64, "f16": torch.float16, "bf16": torch.bfloat16}
KERNELS: dict[str, Any] = {
    "softmax": lambda case, x: functional.softmax(x, -1),
    "log_softmax": lambda case, x: functional.log_softmax(x, -1),
    "gelu": lambda case, x: functional.gelu(x),
    "normalize_rows": lambda case, x: functional.normalize(x, dim=-1, eps=case["epsilon"]),
    "rms_norm": lambda case, x, weight: functional.rms_norm(x, weight.shape, weight, case["epsilon"]),
    "layer_norm": lambda case, x, weight, bias: functional.layer_norm(x, weight.shape, weight, bias, case["epsilon"]),
}
ZERO_ROWS = """
[[issue]]
library = "*"
case = "formulas/normalize-rows/kinds-of-rows/f16.*rows-zero"
status = "fail"
flaw = "not_finite"
reason = "normalize rounds its epsilon of 1e-12 to f16, and so divides a row of zeros by zero"
"""


def attention(backend: SDPBackend, case: dict[str, Any], query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor | None:
    heads = [each.reshape(1, -1, *each.shape[-2:]) for each in (query, key, value)]
    try:
        with sdpa_kernel(backend):
            return functional.scaled_dot_product_attention(*heads, is_causal=case["causal"])
    except RuntimeError as error:
        if not any(words in str(error) for words in ("No available kernel", "No viable backend", "No execution plans")):
            raise
        return None


def run(kernel: Any, device: str, case: dict[str, Any], operands: dict[str, Values]) -> Values | None:
    result = kernel(case, **{name: torch.from_numpy(values).to(device, TYPES[case["type"]]) for name, values in operands.items()})
    return None if result is None else result.double().cpu().numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--device", default="cuda")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # Each backend says why it declines a case.
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name() if options.device == 'cuda' else options.device}")
    backends = [SDPBackend.MATH, SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.CUDNN_ATTENTION]
    kernels = [(name, name, kernel) for name, kernel in KERNELS.items()]
    kernels += [(f"attention, {backend.name}", "attention", functools.partial(attention, backend)) for backend in backends]
    bench, green = Bench(options.build / "bin/vclcheck"), True
    known = bench.folder / "known-issues.toml"
    known.write_text(ZERO_ROWS)
    print(f"a direct call of normalize on a row of zeros in f16 gives {functional.normalize(torch.zeros(1, 2, dtype=torch.half, device=options.device))}")
    for title, op, kernel in kernels:
        scalars = ["causal"] if op == "attention" else ["epsilon"] if "norm" in op else []
        keys = f'op = "{op}"\ntype = {list(TYPES)}\nargs = {scalars}\ntensor_cores = true'
        library = bench.library([(keys, functools.partial(run, kernel, options.device))])
        green &= show(title, [result for result in bench.results(CASES, "--library", library, "--known-issues", known) if result["op"] == op])
    sys.exit(not green)


if __name__ == "__main__":
    main()
