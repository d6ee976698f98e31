"""alpha op(a) op(b) + beta c with PyTorch, on a CUDA card."""

import json
import sys
from pathlib import Path

import numpy
import torch

folder = Path(sys.argv[-1])
case = json.loads((folder / "case.json").read_text())


def operand(name: str) -> torch.Tensor:
    values = torch.from_numpy(numpy.load(folder / f"{name}.npy")).cuda()
    return values.mT if case.get(f"trans_{name}") else values


result = float(case["alpha"]) * (operand("a") @ operand("b"))
if float(case["beta"]) != 0:
    result += float(case["beta"]) * operand("c")
numpy.save(folder / "result.npy", result.cpu().numpy())
