"""`explain` on faults that are planted in PoCL, on real ones, and on mistakes in a user's kernel."""

import shutil

from support import BUILD, SOURCE, ProgramTest

POCL = ("--device", "opencl-pocl-cpu")
LAYER = {"LD_PRELOAD": "libvclcheck_faults.so", "LD_LIBRARY_PATH": str(BUILD / "tests")}
INVERSE = 'op="inverse"\ntype="f32"\nn=6\na={gen="spd"}'
PRODUCT = 'op="gemm"\ntype="f32"\nm=20\nn=20\nk=40\na={gen="uniform"}\nb={gen="uniform"}'


def planted(**keys):
    return LAYER | {f"VCLCHECK_FAULT_{key.upper()}": value for key, value in keys.items()}


class Explain(ProgramTest):
    fake_backends = ()

    def case(self, body):
        return self.write("t.toml", f'[[case]]\nname="c"\n{body}')

    def explain(self, *arguments, **env):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.output = self.vclcheck("explain", *arguments, "--out", "out", "--json", "said.json", **env)
        self.said = self.read_json("said.json")
        return self.said["blame"], self.said["kernel"]

    def assert_program_tells(self, fault, clean=0):
        self.call("cc", "-Wall", "-Werror", "out/repro.c", "-lOpenCL", "-lm")
        self.assertIn("WRONG", self.call("./a.out", code=1, **fault))
        self.call("./a.out", code=clean)

    def own(self, old=None, new=None):
        shutil.copytree(SOURCE / "examples/gemm", self.folder / "mine", dirs_exist_ok=True)
        source = (self.folder / "mine/product.cl").read_text()
        if old:
            self.assertIn(old, source)
            self.write("mine/body.h", source.replace(old, new))
            self.write("mine/product.cl", '#include "body.h"\n')
        return self.case(PRODUCT), "--library", "mine/tiled.library.toml", *POCL

    def test_a_miscompiled_kernel_is_named_from_a_reproducer(self):
        fault = planted(kernel="upper_solve", find="-= temp", replace="+= temp", optimiser="1")
        [result] = self.results(self.case(INVERSE), *POCL, code=1, **fault)
        self.assertEqual(self.explain(result["reproducer"], **fault), ("driver", "upper_solve"), self.output)
        self.assertRegex(self.said["case"], r"\.n2\b")
        self.assertEqual((self.folder / "out/kernel.cl").read_text().count("__kernel"), 1)
        self.assertRegex((self.folder / "out/report.md").read_text(), r"(?s)failed in (\d+) of \1 .*Portable Computing Language.*global size")
        self.assert_program_tells(fault)
        self.call("./a.out", "no such device", code=125)
        self.call("./a.out", code=125, OCL_ICD_VENDORS=f"{self.folder}/out/")
        self.assertIn("nothing to explain", self.vclcheck("explain", result["reproducer"], code=77))

    def test_a_crash_a_hang_and_a_stray_write_are_located(self):
        for code in ("if (row == 0) c[-(1L << 40)] = 0;", "while (((volatile __global int*)a)[0] != 12345) {}", "c[-3] = 1; c[row * ldc + 1] = 9;"):
            with self.subTest(code):
                fault = planted(find="if (row < m && col < n)", replace=code + " if (row < m && col < n)", optimiser="1")
                self.assertEqual(self.explain(*self.own(), "--timeout", 3, **fault), ("driver", "product"), self.output)
                if "while" not in code:
                    self.assert_program_tells(fault)

    def test_a_crash_does_not_shrink_into_a_known_defect_of_the_library(self):
        fault = planted(kernel="row_info_extractor", find="uint local_index = 0;", replace="uint local_index = 0; result[-(1L << 40)] = 0;", optimiser="1")
        case = self.case('op="precondition"\ntype="f32"\nformat="coo"\nn=5\na={gen="laplacian"}\ny={gen="uniform"}')
        self.assertEqual(self.explain(case, *POCL, **fault), ("driver", "row_info_extractor"), self.output)
        self.assertRegex(self.said["case"], r"\.n2\b")

    def test_a_miscompiled_kernel_of_clblast_is_named(self):
        fault = planted(kernel="Xdot", find="MultiplyAdd(acc, x, y);", replace="MultiplyAdd(acc, x, x);", optimiser="1")
        case = self.case('op="dot"\ntype="f32"\nn=9\nx={gen="uniform"}\ny={gen="uniform"}')
        self.assertEqual(self.explain(case, "--library", "clblast", *POCL, **fault), ("driver", "Xdot"), self.output)
        self.assert_program_tells(fault)

    def test_a_wrong_transfer_is_the_drivers(self):
        for direction in ("write", "read", "copy"):
            with self.subTest(direction):
                fault = planted(transfer=direction, effect="flip_bit", above="2000")
                case = self.case('op="roundtrip"\ntype="f32"\nn=600\nx={gen="uniform"}')
                self.assertEqual(self.explain(case, *POCL, **fault), ("driver", None), self.output)
                self.assertIn(f"clEnqueue{direction.title()}Buffer", self.output)
                self.assert_program_tells(fault)

    def test_mistakes_in_a_kernel_are_the_librarys(self):
        for old, new, evidence in (("barrier(CLK_LOCAL_MEM_FENCE);", "", "data race"), ("alpha * sum", "alpha * sum * 2", "independent")):
            with self.subTest(evidence):
                self.assertEqual(self.explain(*self.own(old, new)), ("library", "product"), self.output)
                self.assertIn(evidence, self.output)
                self.assert_program_tells({}, clean=1)

    def test_without_oclgrind_a_kernel_that_may_race_is_left_unknown(self):
        self.write("bin/oclgrind", "#!/bin/sh\nexit 127\n").chmod(0o755)
        fault = planted(find="alpha * sum", replace="-alpha * sum", optimiser="1") | {"PATH": f"{self.folder}/bin:{self.env['PATH']}"}
        self.assertEqual(self.explain(*self.own(), **fault), ("unknown", "product"), self.output)
        self.assertIn("Oclgrind would settle it", self.said["evidence"][-1])

    def test_the_crash_of_pocl_in_a_sparse_product_is_the_drivers(self):
        case = self.case('op="spgemm"\ntype="f32"\na=[[1, 1]]\nb=[[1], [1]]')
        self.assertEqual(self.explain(case, *POCL), ("driver", "spgemm_stage3"), self.output)
        self.call("cc", "out/repro.c", "-lOpenCL", "-lm")
        self.assertIn("outside a buffer", self.call("./a.out", code=1))
        self.call("./a.out", POCL_EXTRA_BUILD_FLAGS="-cl-opt-disable")

    def test_defects_of_viennacl_are_its_own(self):
        for name, device in (("scan-carry-is-unsigned", POCL), ("lu-without-pivoting", ("--backend", "openmp"))):
            self.assertEqual(self.explain(SOURCE / "cases/defects.toml", "--filter", f"*/{name}/*", *device)[0], "library", self.output)
            self.assertIn("docs/findings.md", self.output)
        self.assertIn("locates no launch", self.output)

    def test_a_witness_that_does_not_exist_is_refused(self):
        self.assertIn("matches no device", self.vclcheck("explain", self.case(INVERSE), "--witness", "none*", code=2))
