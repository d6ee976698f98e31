"""alpha op(a) op(b) + beta c with PyTorch, on a CUDA card. It stays alive, so PyTorch starts only once."""

import torch
import vclcheck


def product(a: torch.Tensor, b: torch.Tensor, alpha: float, beta: float, trans_a: bool, trans_b: bool, c: torch.Tensor | None = None) -> torch.Tensor:
    result = alpha * ((a.mT if trans_a else a) @ (b.mT if trans_b else b))
    return result if c is None or beta == 0 else result + beta * c


vclcheck.serve(product, convert=vclcheck.to_torch("cuda"))
