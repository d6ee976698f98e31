"""`judge`, on results that NumPy computed."""

import numpy
from support import ProgramTest


class Judge(ProgramTest):
    def judge(self, op, *arrays, options=(), code=0):
        names = [f"{number}.npy" for number in range(len(arrays))]
        for name, array in zip(names, arrays):
            numpy.save(self.folder / name, array)
        return self.vclcheck("judge", op, *names[:-1], "--result", names[-1], *options, code=code)

    def setUp(self):
        super().setUp()
        self.a, self.b = numpy.random.default_rng(1).uniform(-1, 1, (2, 9, 9))

    def test_right_results_pass_and_slightly_wrong_ones_fail(self):
        stack, z = numpy.stack([self.a, self.b]), self.a + 1j * self.b
        for op, operands, result in (
            ("gemm", (self.a[:4], self.b), self.a[:4] @ self.b),
            ("gemm", (z, z), z @ z),
            ("gemv", (self.a, self.b[0]), self.a @ self.b[0]),
            ("dot", (self.a[0], self.b[0]), self.a[0] @ self.b[0]),
            ("inverse", (stack,), numpy.linalg.inv(stack)),
            ("solve", (self.a, self.b[0]), numpy.linalg.solve(self.a, self.b[0])),
            ("cholesky", (self.a @ self.a.T,), numpy.linalg.cholesky(self.a @ self.a.T)),
        ):
            with self.subTest(op):
                self.assertIn("pass: ", self.judge(op, *operands, result))
                self.assertIn("fail: ", self.judge(op, *operands, result * (1 + 1e-10), code=1))

    def test_the_type_is_that_of_the_result_unless_it_is_given(self):
        product = self.a.astype("f4") @ self.b.astype("f4")
        self.assertIn("in f32", self.judge("gemm", self.a, self.b, product))
        self.assertIn("--type f32", self.judge("gemm", self.a, self.b, product.astype("f8"), code=1))
        self.judge("gemm", self.a, self.b, product.astype("f8"), options=["--type", "f32", "--json", "r.json"])
        self.assertEqual(self.read_json("r.json")["results"][0]["status"], "pass")
        self.assertIn("OK", self.vclcheck("report", "r.json"))

    def test_settings_reach_the_case(self):
        self.judge("gemm", self.a, self.b, 2 * self.a.T @ self.b, options=["--set", "alpha=2", "--set", "trans_a=true"])

    def test_a_check_that_cannot_fail_is_no_pass(self):
        hilbert = 1 / (numpy.arange(13) + numpy.arange(13)[:, None] + 1)
        self.assertIn("inconclusive", self.judge("inverse", hilbert, numpy.linalg.inv(hilbert), code=77))

    def test_bad_usage_is_refused(self):
        self.assertIn("is 4x9, but the result is 9x9", self.judge("inverse", self.a, self.a[:4], code=2))
        self.assertIn("takes 1 file", self.judge("inverse", self.a, self.a, self.a, code=2))
        self.judge("inverse", self.a, self.a, options=["--json", "1.npy"], code=2)
