"""The real BLAS worker, on Debian's libraries and on small ones that are built here."""

import sys
import unittest
from pathlib import Path

from support import SOURCE, ProgramTest

CASES = SOURCE / "cases/routines"


def installed(name):
    return next(Path("/usr/lib").glob(f"*/{name}"), None)


REFERENCE_BLAS = installed("blas/libblas.so.3")
REFERENCE_LAPACK = installed("lapack/liblapack.so.3")
OPENBLAS = installed("openblas-pthread/libopenblasp-r0.3.21.so")
WIDE_OPENBLAS = installed("libopenblas64.so.0")
BLIS = installed("blis-pthread/libblas.so.3")

# A few routines, with their names, integers and ways of returning values left to macros.
SMALL_BLAS = r"""
#include <complex.h>
#include <math.h>
#include <stddef.h>
#include <unistd.h>
#define EACH for (INT i = 0; i < *n; ++i)
void xerbla_(const char*, const INT*, size_t);

static int threads = 1;
int openblas_get_num_threads(void) { return threads; }
void openblas_set_num_threads(int count) { threads = count; }

void NAME(dcopy)(INT* n, double* x, INT* dx, double* y, INT* dy) { EACH y[i * *dy] = x[i * *dx]; }
void NAME(dscal)(INT* n, double* alpha, double* x, INT* dx) { xerbla_("DSCAL ", &(INT){4}, 6); }
FLOAT NAME(sdot)(INT* n, float* x, INT* dx, float* y, INT* dy) {
  KEPT volatile float sum;
  sum = 0;
  EACH sum += x[(OFFSET)i * *dx] * y[(OFFSET)i * *dy];
  if (threads == 3) sum += 1;
  static int calls;
  if (*n == 7 && __sync_add_and_fetch(&calls, 1) == WRONG_CALL) sum += 1;
  if (PAUSES) usleep(200);
  if (OVERREAD && *n > 1) (void)((volatile float*)x)[*n * *dx];
  return sum;
}
static double complex dotu(INT* n, double complex* x, INT* dx, double complex* y, INT* dy) {
  double complex sum = 0;
  EACH sum += x[i * *dx] * y[i * *dy];
  return sum;
}
#if BY_ARGUMENT
void NAME(zdotu)(double complex* sum, INT* n, void* x, INT* dx, void* y, INT* dy) { *sum = dotu(n, x, dx, y, dy); }
#else
double complex NAME(zdotu)(INT* n, void* x, INT* dx, void* y, INT* dy) { return dotu(n, x, dx, y, dy); }
#endif
void NAME(dgetrf)(INT* m, INT* n, double* a, INT* ld, INT* pivots, INT* info) {
#define A(i, j) a[(i) + (j) * *ld]
  for (INT k = 0; k < *n; ++k) {
    INT p = k;
    EACH if (i > k && fabs(A(i, k)) > fabs(A(p, k))) p = i;
    pivots[k] = p + 1;
    EACH { double kept = A(k, i); A(k, i) = A(p, i); A(p, i) = kept; }
    EACH if (i > k) {
      A(i, k) /= A(k, k);
      for (INT j = k + 1; j < *n; ++j) A(i, j) -= A(i, k) * A(k, j);
    }
  }
  *info = 0;
}
"""
PLAIN = {"NAME(x)": "x##_", "INT": "int", "FLOAT": "float", "BY_ARGUMENT": 0, "OVERREAD": 0, "OFFSET": "long", "KEPT": "", "PAUSES": 0, "WRONG_CALL": 0}


def case(op, types, operands, extra=""):
    lines = "".join(f'{name} = {{ gen = "uniform" }}\n' for name in operands)
    return f'[[case]]\nname = "{op}"\nop = "{op}"\ntype = {types}\nn = 7\n{lines}{extra}\n'


def red(results):
    return [result for result in results if result["status"] not in ("pass", "skip")]


class Blas(ProgramTest):
    fake_backends = ()

    def small_blas(self, **macros):
        defined = [f"-D{name}={value}" for name, value in (PLAIN | macros).items()]
        self.call("cc", "-shared", "-fPIC", *defined, self.write("small.c", SMALL_BLAS), "-o", "small.so", "-lm")
        return self.folder / "small.so"

    def on(self, library, cases, *arguments, **options):
        path = cases if isinstance(cases, Path) else self.write("t.toml", cases)
        return self.results(path, "--library", f"blas={library}", "--no-known-issues", *arguments, **options)

    def require_version(self, library, version):
        if library is None or version not in self.vclcheck("devices", "--library", f"blas={library}"):
            self.skipTest(f"needs {version}")

    @unittest.skipUnless(REFERENCE_BLAS and REFERENCE_LAPACK, "needs libblas3 and liblapack3")
    def test_the_reference_is_green(self):
        results = self.on(f"{REFERENCE_BLAS}:{REFERENCE_LAPACK}", CASES)
        self.assertEqual(red(results), [])
        self.assertGreater(sum(result["status"] == "pass" for result in results), 2000)
        self.assertRegex(str(self.report), r"reference BLAS 3[.\d]+, LAPACK 3")

    def test_the_known_issues_explain_debians_other_libraries(self):
        for library, version in (OPENBLAS, "OpenBLAS 0.3.21"), (BLIS, "BLIS 0.9.0"):
            self.require_version(library, version)
            self.results(CASES, SOURCE / "cases/vector", "--library", f"blas={library}", "--strict-xpass")

    @unittest.skipUnless(REFERENCE_BLAS and OPENBLAS, "needs libblas3 and OpenBLAS 0.3.21")
    def test_direct_calls_tell_a_right_library_from_a_wrong_one(self):
        script = (sys.executable, SOURCE / "tests/findings/direct_calls.py", "blas")
        # Its offsets have 32 bits.
        self.assertEqual({line.split()[0] for line in self.call(*script, REFERENCE_BLAS).splitlines() if "2^26" not in line}, {"right"})
        self.assertIn("wrong  dnrm2 of 3, 4 with increment -1: 0.0", self.call(*script, OPENBLAS))

    @unittest.skipUnless(REFERENCE_BLAS, "needs libblas3")
    def test_no_other_library_stands_in_for_a_missing_lapack(self):
        results = self.on(REFERENCE_BLAS, case("dot", '"f64"', "xy") + case("lu", '"f64"', "a"))
        self.assert_statuses(results, "pass skip")
        self.assertIn("no LAPACK", str(results[1]))

    def test_finds_the_denormal_pivot_of_openblas(self):
        self.require_version(OPENBLAS, "OpenBLAS 0.3.21")
        results = self.on(OPENBLAS, CASES / "factors.toml", "--filter", "*/lu-denormal-double/f64*", code=1)
        self.assertEqual({result["status"] for result in results}, {"fail"})

    def test_finds_the_backward_norm_of_openblas(self):
        self.require_version(OPENBLAS, "OpenBLAS 0.3.21")
        results = self.on(OPENBLAS, CASES / "vectors.toml", "--filter", "*/norm-backward/f64*", code=1)
        self.assertEqual({result["status"] for result in results}, {"fail"})

    def test_finds_the_read_past_the_end_of_blis(self):
        self.require_version(BLIS, "BLIS 0.9.0")
        if " avx2" not in Path("/proc/cpuinfo").read_text():
            self.skipTest("the defect is in kernels for AVX2")
        # It does not know newer processors, and takes other kernels for them. 3 stands for Haswell's.
        results = self.on(BLIS, CASES / "fences.toml", "--filter", "*/gemm/f32*", code=1, BLIS_ARCH_TYPE="3")
        self.assertEqual({result["status"] for result in red(results)}, {"crash"})

    @unittest.skipUnless(WIDE_OPENBLAS, "needs libopenblas64-0-pthread")
    def test_wide_integers_under_plain_names(self):
        cases = case("lu", '"f64"', "a") + case("svd", '"f32"', "a") + case("dot", '"c32"', "xy")
        self.assert_statuses(self.on(WIDE_OPENBLAS, cases), "pass pass pass")

    def test_names_and_conventions_are_detected(self):
        cases = case("dot", '["f32", "c64", "f64"]', "xy") + case("lu", '"f64"', "a")
        for macros in (
            {},
            {"INT": "long"},
            {"NAME(x)": "x##_64_", "INT": "long"},
            {"NAME(x)": "scipy_##x##_"},
            {"NAME(x)": "scipy_##x##_64_", "INT": "long"},
            {"FLOAT": "double", "BY_ARGUMENT": 1},
        ):
            with self.subTest(macros):
                results = self.on(self.small_blas(**macros), cases)
                self.assert_statuses(results, "pass pass skip pass")
                self.assertIn("no ddot", str(results[2]))

    def test_only_a_fence_shows_a_read_past_the_end(self):
        cases = case("dot", '"f32"', "xy", "fence = [false, true]")
        self.assert_statuses(self.on(self.small_blas(), cases), "pass pass")
        self.assert_statuses(self.on(self.small_blas(OVERREAD=1), cases, code=1), "pass crash")

    def test_only_a_huge_increment_shows_an_offset_of_32_bits(self):
        cases = case("dot", '"f32"', "xy", 'lead = ["odd", "huge"]')
        self.assert_statuses(self.on(self.small_blas(), cases), "pass pass")
        self.assertEqual([result["case"].split(".")[2] for result in red(self.on(self.small_blas(OFFSET="int"), cases, code=1))], ["lead-huge"])

    def test_only_several_callers_show_a_static_variable(self):
        cases = case("dot", '"f32"', "xy", "callers = 4") + case("dot", '"f32"', "xy").replace('name = "dot"', 'name = "alone"')
        self.assert_statuses(self.on(self.small_blas(PAUSES=1), cases), "pass pass")
        self.assert_statuses(self.on(self.small_blas(PAUSES=1, KEPT="static"), cases, code=1), "fail pass")

    def test_with_several_callers_the_call_alone_is_judged_too(self):
        results = self.on(self.small_blas(WRONG_CALL=1), case("dot", '"f32"', "xy", "callers = 4"), code=1)
        self.assert_statuses(results, "fail")

    def test_the_library_gets_its_number_of_threads_for_one_case(self):
        cases = case("dot", '"f32"', "xy", "threads = [2, 3]") + case("dot", '"f32"', "xy").replace('name = "dot"', 'name = "after"')
        self.write("wrong", '[[issue]]\nlibrary="blas"\ncase="*threads3*"\nstatus="fail"\nreason="on purpose"')
        results = self.results(self.write("t.toml", cases), "--library", f"blas={self.small_blas()}", "--known-issues", "wrong")
        self.assert_statuses(results, "pass xfail pass")

    @unittest.skipUnless(REFERENCE_BLAS and REFERENCE_LAPACK, "needs libblas3 and liblapack3")
    def test_each_driver_runs_and_the_thresholds_find_the_norm_of_lapack_3_11(self):
        library = f"{REFERENCE_BLAS}:{REFERENCE_LAPACK}"
        self.require_version(library, "LAPACK 3.11")
        tables = ["systems/*", "spectra/*.n8.*", "spectra/*.m5.*", "spectra/gesvj*.n5.*", "spectra/general/*", "vectors/frobenius*"]
        results = self.results("--library", f"blas={library}", *(f"--filter=choices/{table}" for table in tables))
        passed = " ".join(result["case"] for result in results if result["status"] == "pass")
        for route in "gesvd gesdd gesvj syev syevd syevr gels gelsd gelss gelsy indefinite".split():
            for kind in "f32", "f64", "c32", "c64":
                self.assertRegex(passed, rf"/{kind}\S*-{route}\.")
        self.assertEqual({result["op"] for result in results if result["status"] == "xfail"}, {"norm"})

    def test_a_refused_argument_is_an_error(self):
        results = self.on(self.small_blas(), case("scale", '"f64"', "x") + case("dot", '"f32"', "xy"), code=1)
        self.assert_statuses(results, "error pass")
        self.assertIn("DSCAL parameter number 4", str(results[0]))

    def test_a_missing_library_names_packages(self):
        cases = self.write("t.toml", case("dot", '"f32"', "xy"))
        output = self.vclcheck("run", cases, "--library", f"blas={self.folder}/absent.so", code=2)
        self.assertIn("absent.so", output)
        self.assertIn("libopenblas0", output)
