"""A Triton kernel on a CUDA card. `pytest` makes a test of each case."""

import torch
import triton
import triton.language as tl
import vclcheck


@triton.jit
def softmax_rows(x, y, n, block: tl.constexpr):
    places = tl.program_id(0).to(tl.int64) * n + tl.arange(0, block)
    inside = tl.arange(0, block) < n
    row = tl.load(x + places, mask=inside, other=-float("inf")).to(tl.float32)
    powers = tl.exp(row - tl.max(row, axis=0))
    tl.store(y + places, powers / tl.sum(powers, axis=0), mask=inside)


def softmax(x):
    y, n = torch.empty_like(x), x.shape[-1]
    softmax_rows[(x.numel() // n,)](x, y, n, block=triton.next_power_of_2(n))
    return y


test_softmax = vclcheck.as_tests(softmax, "softmax", types=["f32", "f16", "bf16"], where={"n": {"max": 8192}}, convert=vclcheck.to_torch("cuda"))
