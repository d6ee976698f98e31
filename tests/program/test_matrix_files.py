"""Files as NumPy, SciPy and gzip write them. A transpose shows that each is read bit for bit."""

import gzip
import io
import re
import resource
import sys
import zipfile

import numpy
import scipy.io
import scipy.sparse
from support import PROGRAM, ProgramTest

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

    def test_an_ambiguous_file_is_refused_with_the_key_that_settles_it(self):
        square = [[4, -1], [-2, 5.5]]
        for content, meant in (
            ("0,4.0,-1.0\n1,-2.0,5.5\n", square), ("0,1\n4,-1\n-2,5.5\n", square), ("1,2\n4,-1\n-2,5.5\n", square),
            ("2\n4\n-1\n-2\n5.5\n", square), ("0\n1.5\n2.5\n", [[1.5], [2.5]]), ("2\n1.5\n2.5\n", [[1.5], [2.5]]),
            ("7,5\n2,25\n3,5\n", [[7.5], [2.25], [3.5]]),
        ):
            with self.subTest(content):
                self.write("a.csv", content)
                refusal = self.read("a.csv", numpy.array(meant), code=2)
                self.read(re.search(r"command line: (\S+)\)", refusal)[1], numpy.array(meant))
                case = "[[case]]\nname = 'c'\nop = 'transpose'\na = "
                self.vclcheck("list", self.write("t.toml", case + "{ file = 'a.csv' }"), code=2)
                operand = re.search(r"in a case: (\{.*?\})", refusal)[1]
                self.vclcheck("list", self.write("t.toml", f"{case}{operand}\nm = {len(meant)}"))

    def test_there_is_no_doubt_where_the_operation_allows_one_reading(self):
        self.write("x.csv", "7,5\n2,25\n3,5\n")
        self.write("dot.csv", "73,5625\n")
        self.vclcheck("judge", "dot", "x.csv", "x.csv", "--result", "dot.csv")
        self.write("a.csv", "0,2.0,0.0\n1,0.0,4.0\n")
        self.write("inverse.csv", "0,1\n0.5,0.0\n0.0,0.25\n")
        self.vclcheck("judge", "inverse", "a.csv", "--result", "inverse.csv")
        case = "[[case]]\nname = 'c'\nop = 'inverse'\na = { file = 'a.csv' }\nexpect = { file = 'inverse.csv' }"
        self.assertIn(".n2", self.vclcheck("list", self.write("t.toml", case)))

    def test_ordinary_tables_of_integers_are_not_in_doubt(self):
        for rows, cols in (2, 2), (3, 2), (2, 3), (3, 3), (5, 1), (1, 5):
            a = numpy.arange(1.0, rows * cols + 1).reshape(rows, cols)
            for separator in ", ":
                numpy.savetxt(self.folder / "a.txt", a, "%d", separator)
                self.read("a.txt", a)

    def test_what_would_not_fit_the_memory_is_refused_at_once(self):
        def many(piece):
            return gzip.compress(piece * (2**22 // len(piece))) * 500

        for name, piece in ("column", b"1\n"), ("row", b"0,"), ("blank", b"\n"), ("spaces", b" "), ("digits", b"1"):
            (self.folder / f"{name}.csv.gz").write_bytes(many(piece))
        header = io.BytesIO()
        numpy.lib.format.write_array_header_1_0(header, {"descr": "|u1", "fortran_order": False, "shape": (2**27,)})
        with zipfile.ZipFile(self.folder / "bytes.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("a.npy", header.getvalue() + bytes(2**27))
        (self.folder / "bytes.npy.gz").write_bytes(gzip.compress(header.getvalue()) + many(b"\0"))
        # A sanitizer reserves more addresses than any such limit.
        if b"__asan_init" in PROGRAM.read_bytes() or b"__tsan_init" in PROGRAM.read_bytes():
            self.skipTest("the program is built with a sanitizer")
        for path in *self.folder.glob("*.gz"), self.folder / "bytes.npz":
            with self.subTest(path.name):
                before = resource.getrusage(resource.RUSAGE_CHILDREN)
                refusal = self.call("prlimit", f"--as={2**30}", PROGRAM, "judge", "norm", path.name, "--result", "r.txt", code=2)
                after = resource.getrusage(resource.RUSAGE_CHILDREN)
                self.assertRegex(refusal, f"{path.name}: .*limit")
                self.assertLess(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, 2)

    def test_the_remedies_for_other_shapes_and_formats_work(self):
        a = numpy.tile(numpy.eye(2), (2, 3, 1, 1, 1, 1, 1))
        numpy.save(self.folder / "a.npy", a)
        remedy = re.search(r"save (a\.reshape.*)", self.read("a.npy", code=2))[1]
        numpy.save(self.folder / "a.npy", eval(remedy))
        self.vclcheck("judge", "inverse", "a.npy", "--result", "a.npy")
        for matrix in A, scipy.sparse.csc_matrix(A):
            scipy.io.savemat(self.folder / "FILE.mat", {"A": matrix})
            remedy = re.search(r"with: (scipy.*\)), or", self.read("FILE.mat", code=2))[1]
            self.call(sys.executable, "-c", f"import scipy.io; {remedy}")
            self.read("A.mtx")
