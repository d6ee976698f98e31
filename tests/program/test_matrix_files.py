"""Files as NumPy, SciPy and gzip write them. A transpose shows that each is read bit for bit."""

import gzip
import re
import sys
import zipfile

import numpy
import scipy.io
import scipy.sparse
from support import ProgramTest

A = numpy.array([[1.5, 0, -2, 0], [0, 1 / 3, 0, 0], [7, 0, 0, 1e-200], [0, 0, 4, 5], [0, 1, 0, 0], [0, 0, 0, 0]])


class MatrixFiles(ProgramTest):
    def read(self, argument, expected=A, code=0):
        numpy.save(self.folder / "expected.npy", expected.T)
        return self.vclcheck("judge", "transpose", argument, "--result", "expected.npy", "--json", "r.json", code=code)

    def test_scipys_sparse_archives(self):
        for form in "csr", "csc", "coo", "dia", "bsr":
            matrix = scipy.sparse.coo_matrix(A).asformat(form) if form != "bsr" else scipy.sparse.bsr_matrix(A, blocksize=(3, 2))
            scipy.sparse.save_npz(self.folder / "a.npz", matrix)
            self.read("a.npz")
        self.read("a.npz", 2 * A, code=1)

    def test_an_archive_of_several_arrays_needs_the_key_that_it_suggests(self):
        numpy.savez_compressed(self.folder / "a.npz", first=A, second=2 * A)
        self.read(re.search(r"command line: (\S+)\)", self.read("a.npz", code=2))[1])
        self.read("a.npz,array=second", 2 * A)

    def test_each_text_format_plain_and_packed(self):
        scipy.io.mmwrite(self.folder / "a.mtx", scipy.sparse.coo_matrix(A), precision=17)
        scipy.io.hb_write(str(self.folder / "a.rua"), scipy.sparse.csc_matrix(A))
        numpy.savetxt(self.folder / "a.dat", A)
        for name in "a.mtx", "a.rua", "a.dat":
            (self.folder / f"{name}.gz").write_bytes(gzip.compress((self.folder / name).read_bytes()))
            self.read(name)
            self.read(f"{name}.gz")

    def test_damaged_and_oversized_archives_are_refused(self):
        (self.folder / "a.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 100)[:-9])
        self.assertIn("cut off", self.read("a.csv.gz", code=2))
        with zipfile.ZipFile(self.folder / "a.npz", "w") as archive:
            archive.writestr("a.npy", "x")
            archive.filelist[0].file_size = 2**33
        self.assertIn("more than the limit", self.read("a.npz", code=2))

    def test_a_doubt_reaches_the_reports_until_the_suggested_key_settles_it(self):
        self.write("a.csv", "0,1,2\n7,8,9\n4,5,6\n")
        whole = numpy.array([[0.0, 1, 2], [7, 8, 9], [4, 5, 6]])
        output = self.read("a.csv", whole)
        self.assertIn("a.csv:1: ", str(self.read_json("r.json")["caveats"]))
        self.assertNotIn("warning", self.read(re.search(r"command line: (\S+)\)", output)[1], whole[1:]))
        operand = re.search(r"in a case: (\{.*?\})", output)[1]
        listed = self.vclcheck("list", self.write("t.toml", f"[[case]]\nname = 'c'\nop = 'transpose'\na = {operand}\nm = 2"))
        self.assertNotIn("warning", listed)

    def test_the_remedies_for_other_shapes_and_formats_work(self):
        a = numpy.tile(numpy.eye(2), (2, 3, 1, 1))
        numpy.save(self.folder / "a.npy", a)
        remedy = re.search(r"save (a\.reshape.*)", self.read("a.npy", code=2))[1]
        numpy.save(self.folder / "a.npy", eval(remedy))
        self.vclcheck("judge", "inverse", "a.npy", "--result", "a.npy")
        for matrix in A, scipy.sparse.csc_matrix(A):
            scipy.io.savemat(self.folder / "FILE.mat", {"A": matrix})
            remedy = re.search(r"with: (scipy.*\)), or", self.read("FILE.mat", code=2))[1]
            self.call(sys.executable, "-c", f"import scipy.io; {remedy}")
            self.read("A.mtx")
