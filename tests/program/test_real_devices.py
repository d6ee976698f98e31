"""What needs the real workers: PoCL, with and without the fault layer, and OpenMP."""

import re
import sys
import tomllib

import numpy
from support import BUILD, SOURCE, ProgramTest

sys.path.append(str(SOURCE / "tests/faults"))
from mutate import FAULTS, fault_environment

POCL = ("--device", "opencl-pocl-cpu")
GEMM = '[[case]]\nname="g"\nop="gemm"\ntype="f32"\nview="range"\nalpha=2\nm=20\nn=30\nk=700\na={gen="uniform"}\nb={gen="uniform"}\n'


class RealDevices(ProgramTest):
    fake_backends = ()

    def test_a_gemm_that_is_wrong_from_k_256_is_flagged_replayed_and_shrunk(self):
        fault = fault_environment(BUILD, FAULTS["gemm-wrong-from-k-256"])
        self.write("g.toml", GEMM)
        self.vclcheck("run", "g.toml", *POCL, "--json", "old.json")
        [result] = self.results("g.toml", *POCL, code=1, **fault)
        self.assertIn("New failures (1)", self.vclcheck("compare", "old.json", "results.json", code=1))
        a, b, expected = (numpy.load(f"{result['reproducer']}/{name}.npy") for name in ("a", "b", "expected"))
        numpy.testing.assert_allclose(2 * a.astype(float) @ b, expected, rtol=1e-6)
        worker = BUILD / "libexec/vclcheck/vclcheck-worker-opencl"
        self.assertIn("ran to the end", self.call(worker, "replay", POCL[1], "request.bin", cwd=result["reproducer"]))
        for start in ("g.toml", result["reproducer"]):
            folder = re.search("reproducer: (.*)", self.vclcheck("shrink", start, *POCL, **fault))[1]
            [case] = tomllib.loads((self.folder / folder / "case.toml").read_text())["case"]
            self.assertEqual({k: v for k, v in case.items() if k not in "ab"}, {"name": "g", "op": "gemm", "type": "f32", "m": 1, "n": 1, "k": 256})
            self.vclcheck("run", folder, *POCL, code=1, **fault)
            self.vclcheck("run", folder, *POCL)

    def test_a_fault_in_a_column_major_qr_does_not_shrink_into_the_row_major_defect(self):
        fault = fault_environment(BUILD, {"find": "K_size_t = K;", "replace": "K_size_t = K - 1;"})
        self.write("c.toml", '[[case]]\nname="c"\nop="qr"\ntype="f32"\nlayout="col"\nn=20\na={gen="general"}\n')
        folder = re.search("reproducer: (.*)", self.vclcheck("shrink", "c.toml", *POCL, **fault))[1]
        self.vclcheck("run", folder, *POCL, code=1, **fault)
        self.vclcheck("run", folder, *POCL)

    def test_a_kernel_that_does_not_build_is_an_error_with_the_log(self):
        fault = fault_environment(BUILD, {"find": "K_size_t = K;", "replace": "K_size_t = undeclared_thing;"})
        self.write("g.toml", GEMM + '[[case]]\nname="next"\nop="norm"\ntype="f32"\nx=[3, 4]\nexpect=5')
        results = self.results("g.toml", *POCL, code=1, **fault)
        self.assert_statuses(results, "error pass")
        self.assertIn("undeclared identifier 'undeclared_thing'", results[0]["output"])

    def test_the_defects_of_viennacl_are_red_without_known_issues(self):
        names = {"lu-without-pivoting", "frobenius-of-a-range", "product-over-nan", "outer-product-into-a-range",
                 "ublas-trailing-empty-rows", "norm-inf-of-nan", "norm-2-overflows", "norm-2-underflows"}
        results = self.results(SOURCE / "cases/defects.toml", *POCL, "--no-known-issues", *(f"--filter=*/{name}/*" for name in names), code=1)
        self.assertEqual(names, {result["case"].split("/")[1] for result in results if result["status"] != "pass"})

    def test_an_empty_vector_does_not_decide_the_next_case(self):
        empty = 'op="scale"\nn=0\nx={gen="uniform"}'
        bodies = [empty, 'op="extract"\na=[[1, 2]]', empty, 'op="diagonal"\nx=[1, 2]']
        self.write("t.toml", "".join(f'[[case]]\nname="c{i}"\ntype="f32"\n{body}\n' for i, body in enumerate(bodies)))
        self.assert_statuses(self.results("t.toml", *POCL), "pass pass pass pass")

    def test_a_pass_says_if_it_needed_the_hosts_pivoting(self):
        matrices = {"zero": [[0, 1], [1, 0]], "tiny": [[1e-12, 1], [1, 1]], "harmless": [[1, 2], [3, 1]], "ordered": [[2, 1], [1, 2]]}
        self.write("t.toml", "".join(f'[[case]]\nname="{name}"\nop=["inverse", "lu"]\ntype="f64"\na={a}\n' for name, a in matrices.items()))
        results = self.results("t.toml", "--backend", "openmp")
        self.assertEqual({result["status"] for result in results}, {"pass"})
        noted = [result["case"].split("/")[1] for result in results if "the host ordered the rows" in result["reason"]]
        self.assertEqual(noted, ["zero", "zero", "tiny", "tiny"])

    def test_repeat_finds_a_flipped_bit_that_stays_inside_the_bound(self):
        self.write("t.toml", '[[case]]\nname="c"\nop="gemm"\ntype="f64"\nn=128\na={gen="uniform"}\nb={gen="uniform"}')
        flipping = {"LD_PRELOAD": "libvclcheck_flipper.so", "LD_LIBRARY_PATH": str(BUILD / "tests")}
        self.assert_statuses(self.results("t.toml", *POCL, "--repeat", 4), "pass")
        self.assert_statuses(self.results("t.toml", *POCL, **flipping, VCLCHECK_FLIP="_prod_ 3 1 1032"), "pass")
        [result] = self.results("t.toml", *POCL, "--repeat", 4, code=1, **flipping, VCLCHECK_FLIP="_prod_ 3 3 1032")
        self.assertEqual((result["status"], result["flaw"], result["wrong_runs"]), ("flaky", "other_bits", 1))

    def test_repeat_allows_for_the_order_of_openmps_threads(self):
        self.write("t.toml", '[[case]]\nname="c"\nop="dot"\ntype="f32"\nn=20000\nx={gen="uniform"}\ny={gen="uniform"}')
        run = ("t.toml", "--backend", "openmp", "--repeat", 200)
        self.assert_statuses(self.results(*run, OMP_NUM_THREADS="16"), "pass")
        self.assert_statuses(self.results(*run, "--same-bits", code=1, OMP_NUM_THREADS="16"), "flaky")

    def test_openmp_threads_soon_sleep_while_they_wait_unless_the_user_says_otherwise(self):
        self.env.pop("OMP_WAIT_POLICY", None)
        for given, spins in ({}, 1000), ({"OMP_WAIT_POLICY": "passive"}, 0), ({"OMP_WAIT_POLICY": "active"}, 30_000_000_000):
            shown = self.call(BUILD / "libexec/vclcheck/vclcheck-worker-openmp", code=2, OMP_DISPLAY_ENV="verbose", **given)
            self.assertIn(f"GOMP_SPINCOUNT = '{spins}'", shown)

    def test_the_host_fft_is_right_up_to_65536_points_and_crashes_beyond(self):
        self.write("f.toml", '[[case]]\nname="f"\nop="fft"\ntype="c32"\nn=[65536, 131072]\nx={gen="uniform"}')
        self.assert_statuses(self.results("f.toml", "--backend", "openmp", "--no-known-issues", code=1), "pass crash")

    def test_without_a_driver_there_is_no_device_and_no_fallback(self):
        (self.folder / "empty").mkdir()
        self.assertEqual(self.results("--label", "smoke", "--backend", "opencl", code=77, OCL_ICD_VENDORS=str(self.folder / "empty")), [])
        self.assertIn("no OpenCL platform", self.output)

    def digits(self, matrix, code=0):
        numpy.save(self.folder / "K.npy", matrix)
        self.output = self.vclcheck("try", "inverse", "K.npy", "--backend", "openmp", code=code)
        return re.search("(?m)^openmp-cpu  +(.*)", self.output)[1].split()

    def test_try_shows_float_beside_double(self):
        hilbert = numpy.asfortranarray(1 / (numpy.arange(7)[:, None] + numpy.arange(7) + 1))
        single, digits, unrounded, double, more_digits, _ = self.digits(hilbert)
        self.assertEqual((single, double), ("inconclusive", "pass"))
        self.assertIn("condition number 9.85e+08", self.output)
        self.assertTrue(float(unrounded) < 2 and float(digits) < 3 and 7 < float(more_digits) < 11, self.output)
        self.assertIn("is safe", self.output)

    def test_try_tells_rounding_of_the_input_from_the_devices_error(self):
        _, digits, unrounded, *_ = self.digits(numpy.array([[1, 1], [1, 1 + 2**-12 + 2**-25]]))
        self.assertEqual((digits, unrounded), ("7.2", "3.9"))

    def test_try_says_when_pivoting_is_needed_or_float_is_too_small(self):
        self.assertEqual(self.digits(numpy.array([[0, 1e100], [1e100, 0]]))[:4], ["-", "-", "-", "pass"])
        self.assertIn("needs pivoting", self.output)
        self.assertIn("does not fit f32", self.output)
        self.digits(numpy.ones((2, 2)), code=77)
        self.assertIn("singular", self.output)
