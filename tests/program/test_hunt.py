"""`hunt` on real devices, with and without planted faults."""

import re
import signal
import subprocess
import tomllib
from pathlib import Path

from support import BUILD, PROGRAM, SOURCE, ProgramTest, wait_until

POCL = ("--device", "opencl-pocl-cpu")


def planted(kernel, find, replace):
    return {"LD_PRELOAD": "libvclcheck_faults.so", "LD_LIBRARY_PATH": str(BUILD / "tests"), "VCLCHECK_FAULT_KERNEL": kernel,
            "VCLCHECK_FAULT_PROGRAM": "__global float", "VCLCHECK_FAULT_FIND": find, "VCLCHECK_FAULT_REPLACE": replace}


class Hunt(ProgramTest):
    fake_backends = ()

    def hunt(self, *arguments, **options):
        self.output = self.vclcheck("hunt", "--duration", 600, *arguments, "--json", "hunt.json", **options)
        return self.read_json("hunt.json")["results"]

    def test_it_draws_every_operation_and_ends_green(self):
        results = self.hunt("--backend", "openmp", "--cases", 1500)
        lines = [line for path in SOURCE.glob("cases/[!kr]*/*.toml") for line in re.findall(r"(?m)^op =(.*)", path.read_text())]
        suite = set(re.findall(r"\w+", " ".join(lines)))
        self.assertEqual({result["op"] for result in results}, suite - {"svd", "structured_product", "least_squares", "cholesky", "hemm", "herk", "symm", "syrk", "trmm"})
        self.assertGreater(sum("-variant-" in result["case"] for result in results), 500)
        self.assertGreater(sum(result["status"] == "pass" for result in results), 1300)

    def test_the_seed_repeats_it(self):
        def cases(seed):
            return [(r["case"], r["input_hash"]) for r in self.hunt("--backend", "openmp", "--op", "gemv,norm,spmv", "--cases", 60, "--seed", seed)]

        self.assertEqual(cases(7), cases(7))
        self.assertNotEqual(cases(7), cases(8))

    def test_it_finds_a_fault_that_the_suite_misses_and_keeps_one_small_case(self):
        fault = planted("swap", "i < size1", "i < size1 - (size1 > 18 && size1 < 99)")
        self.assertEqual({r["status"] for r in self.results(*POCL, "--filter", "*swap*/f32*", **fault)}, {"pass"})
        results = self.hunt(*POCL, "--op", "swap", "--cases", 400, code=1, **fault)
        self.assertGreater(sum(result["status"] == "fail" for result in results), 1)
        self.assertRegex(self.output, "second opinion: right with .*viennacl:openmp-cpu.*; so the likeliest cause is this device")
        [found] = re.findall(r"(?m)^Found: (.*)", self.output)
        self.assertEqual(list(Path(found).parent.glob("*.toml")), [Path(found)])
        self.assert_statuses(self.results(found, *POCL, code=1, **fault), "fail")
        self.assertEqual(self.report["results"][0]["size"], 19)
        self.assert_statuses(self.results(found, *POCL), "pass")

    def test_only_the_named_witnesses_are_asked(self):
        fault = planted("swap", "i < size1", "i < size1 - (size1 > 18 && size1 < 99)")
        self.hunt(*POCL, "--op", "swap", "--cases", 400, "--witness", "openmp-*", code=1, **fault)
        self.assertRegex(self.output, r"second opinion: right with (\S+:openmp-cpu,? ?)+;")
        self.hunt(*POCL, "--op", "swap", "--cases", 400, "--witness", "cuda-*", code=1, **fault)
        self.assertIn("second opinion: no other device or library gave one", self.output)

    def test_a_saved_case_opens_although_symmetrize_met_a_generated_matrix(self):
        case = '[[case]]\nname="c"\nop="inverse"\ntype="f32"\nn=3\nsymmetrize=true\na={gen="diag_dominant"}\nexpect=[[1,0,0],[0,1,0],[0,0,9]]'
        [first] = self.results(self.write("t.toml", case), "--backend", "openmp", code=1)
        [again] = self.results(next(self.folder.glob("vclcheck-out/*/*/case.toml")), "--backend", "openmp", code=1)
        self.assertEqual(again["input_hash"], first["input_hash"])

    def test_known_issues_leave_a_planted_fault_in_their_operation_red(self):
        self.assertIn("norm", [issue.get("op") for issue in tomllib.loads((SOURCE / "cases/known-issues/viennacl.toml").read_text())["issue"]])
        results = self.hunt(*POCL, "--op", "norm", "--cases", 300, "--keep-all", code=1, **planted("", "tmp += fabs(", "tmp += ("))
        self.assertLessEqual({"fail", "xfail", "pass"}, {result["status"] for result in results})

    def test_without_the_known_issues_it_finds_their_defects(self):
        self.hunt("--backend", "openmp", "--op", "sparse_copy", "--cases", 40, "--no-known-issues", code=1)
        self.assertRegex(self.output, "also wrong with viennacl:opencl-pocl-cpu.*; so the likeliest cause is the library")
        self.assertIn('by = "constructor"', "".join(path.read_text() for path in self.folder.glob("vclcheck-out/*/*.toml")))

    def test_another_library_gets_only_what_it_offers(self):
        reference = next(Path("/usr/lib").glob("*/blas/libblas.so.3"))
        results = self.hunt("--library", f"blas={reference}", "--op", "gemm,dot,scan", "--cases", 100)
        self.assertEqual({(result["op"], result["status"]) for result in results} - {("gemm", "skip")}, {("gemm", "pass"), ("dot", "pass")})

    def test_a_misspelt_operation_is_refused(self):
        self.assertIn("did you mean 'gemm'", self.vclcheck("hunt", "--op", "gem", code=2))

    def test_an_interruption_keeps_what_has_run(self):
        with subprocess.Popen([PROGRAM, "hunt", "--backend", "openmp", "--op", "sparse_copy", "--no-known-issues", "--duration", "600", "--json", "h.json"],
                              cwd=self.folder, env=self.env, stdout=subprocess.DEVNULL) as run:
            wait_until(lambda: list(self.folder.glob("vclcheck-out/*/*.toml")))
            run.send_signal(signal.SIGINT)
            self.assertEqual(run.wait(30), 130)
        self.assertTrue(any(result["reproducer"] for result in self.read_json("h.json")["results"] if result["status"] != "pass"))
