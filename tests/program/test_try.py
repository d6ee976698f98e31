"""`try` on ViennaCL's host backend."""

import re

import numpy
import scipy.sparse
from support import ProgramTest

# Two nearly dependent parameters, beside one whose inverse variance dwarfs theirs.
COVARIANCE = numpy.array([[2.25, 1.3498, 0], [1.3498, 0.81, 0], [0, 0, 1e-12]])


class Try(ProgramTest):
    fake_backends = ()

    def attempt(self, op, *arrays, options=(), code=0):
        names = [f"{number}.npy" for number in range(len(arrays))]
        for name, array in zip(names, arrays):
            numpy.save(self.folder / name, array)
        return self.vclcheck("try", op, *names, "--backend", "openmp", *options, code=code)

    def float_digits(self, output):
        return float(re.search(r"In float, the worst .*: ([\d.]+) digits", output)[1])

    def test_the_largest_element_does_not_hide_the_others(self):
        output = self.attempt("inverse", COVARIANCE)
        self.assertRegex(output, r"openmp-cpu +\w+ +7\.\d +[67]\.\d .*\n  worst element +[34]\.\d ")
        self.assertIn("(Cholesky)", output)
        self.assertIn("against the diagonal", output)
        self.assertRegex(output.splitlines()[-1], r"^Verdict: Float is enough if you need no more than [34] digits")

    def test_a_stack_names_its_worst_matrix(self):
        for skew in 0, 0.1:
            stack = numpy.tile(numpy.eye(3) * 1.1, (40, 1, 1))
            stack[17] = COVARIANCE
            stack[3, 0, 1] = skew
            output = self.attempt("inverse", stack)
            self.assertRegex(output, r"In float, the worst is element \([01], [01]\) of matrix 17 ")
            self.assertEqual("(Cholesky)" in output, skew == 0)

    def test_a_matrix_that_is_unsymmetric_by_rounding_gets_the_size_and_a_key(self):
        a = numpy.array([[2, 0.3], [0.3 + 2e-9, 2]])
        output = self.attempt("inverse", a)
        self.assertIn("by 1e-09 of its scale", output)
        self.assertIn("(Cholesky)", self.attempt("inverse", a, options=re.search(r"(--set) (\S+)", output).groups()))
        case = "[[case]]\nname = 'c'\nop = 'inverse'\nmethod = 'cholesky'\na = { file = '0.npy' }\n"
        key = re.search(r"add (.*) to the case", self.vclcheck("run", self.write("t.toml", case), code=2))[1]
        self.assert_statuses(self.results(self.write("t.toml", case + key), "--backend", "openmp"), "pass pass")

    def test_a_large_sparse_system_is_solved_iteratively(self):
        order = 30000
        scipy.sparse.save_npz(self.folder / "a.npz", scipy.sparse.diags([-1, 3, -1], [-1, 0, 1], (order, order), "csr"))
        numpy.save(self.folder / "y.npy", numpy.ones(order))
        output = self.vclcheck("try", "solve", "a.npz", "y.npy", "--backend", "openmp")
        self.assertIn("solved iteratively (cg, jacobi)", output)
        self.assertGreater(self.float_digits(output), 1)

    def test_a_hopeless_matrix_gets_a_plain_no(self):
        hilbert = 1 / (numpy.arange(9) + numpy.arange(9)[:, None] + 1)
        self.assertIn("Verdict: Float is not enough", self.attempt("inverse", hilbert))
