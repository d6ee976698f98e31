"""The Python package, as the build lays it out."""

import os
import signal
import sys
import threading
import time
import unittest

import numpy as np
from support import BUILD, ProgramTest

sys.path.insert(0, str(BUILD / "python"))
import vclcheck  # noqa: E402


def normal(*shape, dtype=np.float32):
    return np.random.default_rng(shape).standard_normal(shape).astype(dtype)


def softmax(x):
    powers = np.exp(x.astype(np.float32) - x.max(-1, keepdims=True))
    return (powers / powers.sum(-1, keepdims=True)).astype(x.dtype)


class Foreign:
    """Offers nothing but DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class Judging(unittest.TestCase):
    def test_right_results_pass_in_any_layout(self):
        a, b = normal(70, 33), normal(33, 20)
        for left, right in (a, b), (np.asfortranarray(a), b[:, ::-2]), (a.astype(">f4"), b), (normal(2, 1, 5, 33), normal(3, 33, 4)):
            vclcheck.assert_correct("gemm", left @ right, a=left, b=right)
            vclcheck.assert_correct("a @ b", left @ right, a=left, b=right)
        wide = np.broadcast_to(a[0], (9, 33))
        vclcheck.assert_correct("gemm", Foreign((wide @ b)[::-1]), a=wide, b=Foreign(np.asfortranarray(b)))

    def test_operations_formulas_scalars_and_types(self):
        a, x, bias = normal(9, 9) + 9 * np.eye(9, dtype=np.float32), normal(9), normal(9) + 1
        vclcheck.assert_correct("w @ x + bias", a @ x + bias, w=a, x=x, bias=bias)
        vclcheck.assert_correct("gemm", 2 * a.T @ a, a=a, b=a, alpha=2, trans_a=True)
        vclcheck.assert_correct("dot", x @ bias, x=x, y=bias)
        vclcheck.assert_correct("solve", np.linalg.solve(a, x), a=a, b=x)
        vclcheck.assert_correct("gemm", (a + 1j) @ (a - 2j), a=a + 1j, b=a - 2j)
        stack = np.stack([[a, a.T]] * 3)
        vclcheck.assert_correct("gemv", stack @ x, a=stack, x=x)
        for kind in np.float16, np.float32:
            vclcheck.assert_correct("softmax", softmax(stack.astype(kind)), x=stack.astype(kind))
        verdict = vclcheck.judge("inverse", np.linalg.inv(stack), a=stack)
        self.assertEqual((verdict.status, verdict.type), ("pass", "f32"))
        self.assertTrue(0 < verdict.ratio < verdict.limit and 2 < verdict.digits < 8, verdict)

    def test_a_failure_names_the_element_its_error_and_the_pattern(self):
        a, b = normal(40, 30), normal(30, 20)
        c = a @ b
        c[:, -1] *= 1.001
        with self.assertRaisesRegex(AssertionError, r"gemm in f32 is wrong: result\[\d+, 19\] is .* the reference has .*ratio .*last column"):
            vclcheck.assert_correct("gemm", c, a=a, b=b)
        stack = np.stack([a, a]) @ b[:, 0]
        stack[1, 7] += 1
        self.assertRegex(vclcheck.judge("gemv", stack, a=np.stack([a, a]), x=b[:, 0]).reason, r"in entry \[1\], result\[7\]")

    def test_a_double_result_must_have_the_digits_of_a_double(self):
        a = normal(30, 30, dtype=np.float64)
        self.assertFalse(vclcheck.judge("gemm", (a @ a).astype(np.float32).astype(float), a=a, b=a))

    def test_what_cannot_be_checked_does_not_pass(self):
        with self.assertRaisesRegex(AssertionError, "cannot be checked"):
            vclcheck.assert_correct("inverse", np.eye(3), a=np.array([[1, 2, 3], [4, 5, 6], [7, 8, 9 + 1e-14]]))

    def test_bad_shapes_and_types_are_plain_errors(self):
        a = normal(4, 3)
        for error, words, operation, result, inputs in (
            (ValueError, "b", "gemm", a, {"a": a, "b": a}),
            (ValueError, "4x3.*4x4", "gemm", a, {"a": a, "b": a.T}),
            (ValueError, "gemm", "gem", a, {"a": a}),
            (ValueError, "alpha", "gemm", a, {"a": a, "b": a, "alhpa": 1}),
            (ValueError, "broadcast", "a @ b", a, {"a": normal(2, 3, 3), "b": normal(5, 3, 3)}),
            (ValueError, "limit", "softmax", a, {"x": np.broadcast_to(a[0, 0], (10**6, 10**6))}),
            (TypeError, "no such type", "softmax", a.astype(object), {"x": a}),
        ):
            with self.subTest(words), self.assertRaisesRegex(error, words):
                vclcheck.judge(operation, result, **inputs)

    def test_other_threads_run_while_it_judges_and_ctrl_c_ends_the_wait(self):
        a = normal(1500, 1500, dtype=np.float64)

        def interrupt():
            time.sleep(0.05)
            os.kill(os.getpid(), signal.SIGINT)

        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, previous)
        c, verdicts = a @ a, []
        with self.assertRaises(KeyboardInterrupt) as raised:
            threading.Thread(target=interrupt).start()
            verdicts.append(vclcheck.judge("gemm", c, a=a, b=a))
        self.assertEqual(verdicts, [], raised)


class Checking(unittest.TestCase):
    def test_a_right_function_passes_cases_that_fit(self):
        lengths = set()
        report = vclcheck.check(lambda x: lengths.add(x.shape[-1]) or softmax(x), "softmax", types=["f32", "f16"], where={"n": {"multiple_of": 8}})
        self.assertTrue(report.ok, report)
        self.assertEqual({result.type for result in report.results if result}, {"f32", "f16"})
        self.assertTrue(len(lengths) > 5 and all(length % 8 == 0 for length in lengths), lengths)

    def test_the_first_failure_is_shrunk(self):
        report = vclcheck.check(lambda a, b: a[..., :32] @ b[..., :32, :], "gemm")
        self.assertFalse(report.ok)
        self.assertEqual((report.shrunk.inputs["a"].shape, report.shrunk.inputs["b"].shape), ((1, 33), (33, 1)))

    def test_an_exception_costs_one_case(self):
        def fussy(x):
            if x.shape[-1] == 1:
                raise vclcheck.Skip
            return softmax(x) if x.shape[-1] < 1000 else 1 // 0

        report = vclcheck.check(fussy, "softmax")
        self.assertEqual({result.status for result in report.results} - {"inconclusive"}, {"pass", "skip", "error"})
        self.assertIn("ZeroDivisionError", report.failures[0].reason)

    def test_a_formula_gets_cases_of_its_own(self):
        self.assertTrue(vclcheck.check(lambda a, b: np.maximum(a @ b, 0), "maximum(a @ b, 0)", operands={"a": ["m", "k"], "b": ["k", "n"]}))
        self.assertFalse(vclcheck.check(lambda x: x * x * 1.0001, "x * x"))

    def test_a_function_with_other_names_is_refused(self):
        with self.assertRaisesRegex(TypeError, "by these names: x.*needs 'logits'"):
            vclcheck.check(lambda logits: logits, "softmax")


class Projects(ProgramTest):
    fake_backends = ()

    def setUp(self):
        super().setUp()
        self.env |= {"PYTHONPATH": str(BUILD / "python"), "PYTHONDONTWRITEBYTECODE": "1"}

    def test_pytest_gets_a_test_for_each_case(self):
        self.write("test_mine.py", "import numpy, vclcheck\n"
                   "test_naive = vclcheck.as_tests(lambda x: numpy.exp(x) / numpy.exp(x).sum(-1, keepdims=True), 'softmax')")
        output = self.call(sys.executable, "-m", "pytest", "-q", code=1)
        self.assertRegex(output, r"(?s)FAILED test_mine.py::test_naive\[formulas/softmax/.*\n\d+ failed, \d\d+ passed")

    def test_a_program_starts_once_and_stands_under_its_device(self):
        self.write("p.py", "import os, numpy, vclcheck\nprint(os.environ['VCLCHECK_DEVICE_ID'], file=open('starts', 'a'), flush=True)\n"
                   "vclcheck.serve(lambda a: os.abort() if len(a) == 5 else 1 // 0 if len(a) == 3 else numpy.linalg.inv(a))")
        self.write("p.library.toml", f"[[program]]\nop = 'inverse'\ntype = 'f64'\ncommand = ['{sys.executable}', 'p.py']\n"
                   "stays_alive = true\ndevice = 'opencl-pocl*'")
        cases = self.write("t.toml", "[[case]]\nname = 'c'\nop = 'inverse'\ntype = 'f64'\nn = [1, 2, 3, 4, 5, 6, 7]\na = { gen = 'general' }")
        self.assert_statuses(self.results(cases, "--library", "p.library.toml", code=1), "pass pass error pass crash pass pass")
        self.assertEqual((self.folder / "starts").read_text(), "opencl-pocl-cpu\n" * 3)
        self.assertEqual([device["id"] for device in self.report["devices"]], ["opencl-pocl-cpu"])

    def test_a_served_function_gets_scalars_that_json_cannot_hold(self):
        self.write("p.py", "import vclcheck\nvclcheck.serve(lambda x, alpha: alpha * x)")
        self.write("p.library.toml", f"[[program]]\nop = 'scale'\ntype = 'f64'\ncommand = ['{sys.executable}', 'p.py']\nstays_alive = true\nargs = ['alpha']")
        cases = self.write("t.toml", "[[case]]\nname = 'c'\nop = 'scale'\ntype = 'f64'\nalpha = [2, -inf]\nx = [1, 2]")
        self.assert_statuses(self.results(cases, "--library", "p.library.toml"), "pass pass")

    def test_the_package_holds_the_command(self):
        self.assertIn(vclcheck.__version__, self.call(sys.executable, "-m", "vclcheck", "--version"))
