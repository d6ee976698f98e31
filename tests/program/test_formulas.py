"""Formulas on real devices, on users' code, and in every command."""

import json
import sys

import numpy as np
from support import BUILD, PROGRAM, SOURCE, ProgramTest

sys.path.append(str(SOURCE / "tests/formulas"))
from served import CASES, Bench

F = np.float32
LOG2E = F(1.4426950408889634)
RMS = """name = "mine"
operands = { x = ["rows", "width"], gain = ["width"] }
scalars = { epsilon = 1e-6 }
formula = '''
squares = mean(x * x, axis=-1, keepdims=True)
x / sqrt(squares + epsilon) * gain
'''
"""
KERNEL = """__kernel void rms(int n, float epsilon, __global const float* x, __global const float* gain, __global float* y) {
  const int first = get_global_id(0) * n;
  float sum = 0;
  for (int j = 0; j < min(n, LONGEST); ++j) sum += x[first + j] * x[first + j];
  for (int j = 0; j < n; ++j) y[first + j] = x[first + j] * rsqrt(sum / n + epsilon) * gain[j];
}"""


def stored(values, case):
    if case["type"] == "bf16":
        return ((values.astype(F).view(np.uint32) + np.uint32(0x8000)) & np.uint32(0xFFFF0000)).view(F)
    return values.astype(np.float16 if case["type"] == "f16" else F).astype(F)


def serial_sum(values):
    return np.cumsum(values, axis=-1, dtype=values.dtype)[..., -1:]


def scaled_first_softmax(case, x):
    """Its maximum is subtracted in a fused multiply-add."""
    if abs(x[np.isfinite(x)]).max() > 1e4:
        x = x - x.max(-1, keepdims=True)
    powers = np.exp2((x.astype(float) * float(LOG2E) - x.max(-1, keepdims=True) * LOG2E).astype(F))
    return powers * (1 / serial_sum(powers))


def by_logsumexp(case, x):
    top = x.max(-1, keepdims=True)
    return x - (top + np.log(serial_sum(np.exp(x - top))))


def welford_layer_norm(case, x, weight, bias):
    if x.shape[-1] > 5000:
        return None
    mean, squares = np.zeros((2, *x.shape[:-1]), F)
    for j in range(x.shape[-1]):
        step = x[..., j] - mean
        mean += step / F(j + 1)
        squares += step * (x[..., j] - mean)
    scale = 1 / np.sqrt(squares / F(x.shape[-1]) + F(case["epsilon"]))
    return (x * scale[..., None] - (mean * scale)[..., None]) * weight + bias


def twice_rounded_rms_norm(case, x, weight):
    return stored(x / np.sqrt(serial_sum(x * x * F(1 / x.shape[-1])) + F(case["epsilon"])), case) * weight


def blocked_attention(case, query, key, value):
    top, total, result = F(-1e30), F(0), F(0)
    for first in range(0, case["n"], 64):
        scores = query @ key[..., first : first + 64, :].swapaxes(-1, -2) * (LOG2E / np.sqrt(F(case["k"])))
        if case["causal"]:
            scores = np.where(np.tri(*scores.shape[-2:], -first, bool), scores, F(-np.inf))
        higher = np.maximum(top, scores.max(-1, keepdims=True))
        weights, fall, top = np.exp2(scores - higher), np.exp2(top - higher), higher
        total, result = total * fall + weights.sum(-1, keepdims=True), result * fall + stored(weights, case) @ value[..., first : first + 64, :]
    return result * (1 / total)


def one_pass_layer_norm(case, x, weight, bias):
    mean = x.mean(-1, keepdims=True)
    return (x - mean) / np.sqrt(np.maximum((x * x).mean(-1, keepdims=True) - mean * mean, 0) + F(case["epsilon"])) * weight + bias


def half_softmax(case, x):
    powers = np.exp(x.astype(np.float16) - x.max(-1, keepdims=True).astype(np.float16))
    return powers / serial_sum(powers)


class Ways(ProgramTest):
    fake_backends = ()

    def statuses(self, op, way, types=("f32", "f16", "bf16"), keys=""):
        def function(case, operands):
            with np.errstate(all="ignore"):
                result = way(case, **{name: values.astype(F) for name, values in operands.items()})
                return None if result is None else stored(result, case)

        bench = Bench(PROGRAM)
        scalars = {"attention": ["causal"], "layer_norm": ["epsilon"], "rms_norm": ["epsilon"]}.get(op, [])
        library = bench.library([(f'op = "{op}"\ntype = {list(types)}\nargs = {scalars}\n{keys}', function)])
        file = CASES / f"{op.removeprefix('log_').replace('_', '-')}.toml"
        results = bench.results(file, "--library", library, "--max-failures", 3)
        self.output = [(result["case"], result["reason"]) for result in results if result["status"] not in ("pass", "skip")]
        return {result["status"] for result in results} - {"skip"}

    def test_right_ways_pass_every_shipped_case(self):
        for op, way in [("softmax", scaled_first_softmax), ("log_softmax", by_logsumexp), ("layer_norm", welford_layer_norm),
                        ("rms_norm", twice_rounded_rms_norm), ("attention", blocked_attention)]:
            with self.subTest(op):
                self.assertEqual(self.statuses(op, way), {"pass"}, self.output)

    def test_unstable_ways_fail(self):
        self.assertIn("fail", self.statuses("softmax", lambda case, x: np.exp(x) / np.exp(x).sum(-1, keepdims=True), ["f32"]))
        self.assertIn("fail", self.statuses("layer_norm", one_pass_layer_norm, ["f32"]))
        self.assertIn("fail", self.statuses("gelu", lambda case, x: x / 2 * (1 + np.tanh(0.7978846 * (x + 0.044715 * x**3))), ["f32"]))

    def test_sums_in_half_must_be_declared(self):
        self.assertIn("fail", self.statuses("softmax", half_softmax, ["f16"]))
        self.assertEqual(self.statuses("softmax", half_softmax, ["f16"], 'accumulator = "f16"'), {"pass", "inconclusive"}, self.output)


class Commands(ProgramTest):
    fake_backends = ()

    def judge(self, op, result, *options, code=0, **operands):
        for name, values in (operands | {"out": result}).items():
            np.save(self.folder / name, values)
        return self.vclcheck("judge", op, *(f"{name}.npy" for name in operands), "--result", "out.npy", *options, code=code)

    def write_library(self, longest):
        self.write("mine.op.toml", RMS)
        self.write("rms.cl", KERNEL)
        return self.write("mine.library.toml", f"""[[kernel]]\nop = "mine.op.toml"\ntype = "f32"\nsource = "rms.cl"\nentry = "rms"
            options = "-DLONGEST={longest}"\nargs = ["width", "epsilon", "x", "gain", "result"]\nglobal = ["rows"]\nlocal = [1]""")

    def test_judge_takes_arrays_as_numpy_broadcasts_them(self):
        q, k = np.random.default_rng(1).normal(size=(2, 2, 3, 130, 8)).astype(F)
        scores = q @ k.swapaxes(-1, -2)
        self.judge("q @ k.T", scores, k=k, q=np.asfortranarray(q))
        self.judge("q @ k.T", q @ k[0, 0].T, q=q, k=k[0, 0])
        self.judge("alpha * max(q + k, axis=3)", 2 * (q + k[:, :1]).max(3), "--set", "alpha=2", q=q, k=k[:, :1])
        weights = np.exp(q @ k[0, 0].T / F(8**0.5))
        self.judge("attention", weights @ k[0, 0] / weights.sum(-1, keepdims=True), query=q, key=k[0, 0], value=k[0, 0])
        self.assertIn("another operand is one of", self.judge("attention", q, query=q, key=k.reshape(3, 2, 130, 8), value=k, code=2))
        scores[1, 2, 128:] = 0
        self.assertRegex(self.judge("q @ k.T", scores, q=q, k=k, code=1), r"result\[1, 2, 12\d, \d+\] is 0.*in the last matrix and from row 128 on")

    def test_a_list_is_one_row_and_an_operand_keeps_its_type(self):
        x = np.linspace(-1, 2, 9, dtype=F)
        self.judge("softmax", np.exp(x) / np.exp(x).sum(), x=x)
        np.savetxt(self.folder / "x.txt", x)
        self.vclcheck("judge", "softmax", "x.txt", "--result", "out.npy")
        self.judge("x - y", (x.astype(np.float16) - x * F(1.3)).astype(np.float16), x=x.astype(np.float16), y=x * F(1.3))
        self.assertIn("Verdict: Float is enough", self.vclcheck("try", "exp(x) / 3", "x.txt", "--backend", "openmp"))

    def test_a_hunt_shrinks_a_users_operation_and_its_case_travels(self):
        library = self.write_library(40)
        output = self.vclcheck("hunt", "--library", library, "--device", "opencl-pocl-cpu", "--cases", 40, "--out", "found", code=1)
        [case] = [line.removeprefix("Found: ") for line in output.splitlines() if line.startswith("Found: ")]
        self.assertRegex((self.folder / case).read_text(), r"rows = 1\nwidth = 41\n(via = .*\n)?(gain|x) = ")
        self.vclcheck("run", case, "--library", library, "--device", "opencl-pocl-cpu", code=1)
        self.vclcheck("run", case, "--library", self.write_library(10**6), "--device", "opencl-pocl-cpu")

    def test_ctest_sees_a_changed_operation_without_a_rebuild(self):
        self.write("cases/twice.op.toml", 'operands = { x = ["n"] }\nformula = "x + x"')
        self.write("cases/t.toml", '[[case]]\nname = "c"\nop = "twice.op.toml"\nx = [1, 2]\nexpect = [2, 4]')
        self.vclcheck("ctest", "init", "cases")
        self.call("ctest", "-L", "openmp")
        self.write("cases/twice.op.toml", 'operands = { x = ["n"] }\nformula = "x * x"')
        self.assertIn("`expect` says", self.call("ctest", "-L", "openmp", "--output-on-failure", code=8))

    def test_leading_axes_broadcast_on_the_devices(self):
        self.write("t.toml", """[[case]]\nname = "c"\nformula = "max(q @ k.T + mask, axis=-1) * gain"\nview = ["full", "slice"]
            operands = { q = ["b", "h", "m", "d"], k = ["b", 1, "n", "d"], mask = ["h", "m", "n"], gain = ["b", "h", 1] }
            b = 2\nh = 3\nm = 4\nn = 5\nd = 6\n""" + "".join(f'{name} = {{ gen = "normal" }}\n' for name in ("q", "k", "mask", "gain")))
        self.assert_statuses(self.results("t.toml", "--device", "opencl-pocl-cpu", "--device", "openmp-cpu"), " ".join(["pass"] * 8))

    def test_the_schedulers_defects_are_red_in_a_users_case_and_named(self):
        for formula, finding in ("x = a @ x", "no temporary"), ("x += y * x", "takes x += element_prod"):
            other = 'a = { gen = "uniform" }' if "a" in formula else 'y = { gen = "uniform" }'
            self.write("t.toml", f'[[case]]\nname = "c"\nformula = "{formula}"\ntype = "f32"\nvia = ["direct", "scheduler"]\nn = 9\nx = {{ gen = "uniform" }}\n{other}')
            results = self.results("t.toml", "--backend", "openmp", code=1)
            self.assert_statuses(results, "pass fail")
            self.assertIn(finding, json.dumps(results[1]))

    def test_the_example_kernel_passes_in_three_types(self):
        results = self.results(CASES / "softmax.toml", "--library", SOURCE / "examples/softmax/softmax.library.toml", "--device", "opencl-pocl-cpu")
        self.assertEqual({(result["status"], result["type"]) for result in results if result["op"] == "softmax"},
                         {("pass", "f32"), ("pass", "f16"), ("pass", "bf16")})

    def test_random_formulas_pass(self):
        self.assertEqual(self.call(sys.executable, "-B", SOURCE / "tests/formulas/random_formulas.py", BUILD, "--count", 200).count(" pass;"), 3)
