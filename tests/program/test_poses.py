"""ViennaCL's paths for GPUs, on PoCL and Oclgrind under the layer that poses as one; and blind mutants."""

import re
import sys

from support import BUILD, SOURCE, ProgramTest

sys.path.insert(0, str(SOURCE / "tests/faults"))

import poses
from opencl_source import Program
from operators import OPERATORS, edits_of
from survey import Survey
from trial import RACE, SURVIVED, UNBUILDABLE, WRONG, Trial

KERNEL = """__kernel void f(__global float* a, unsigned int size1, unsigned int size2, unsigned int inc1, unsigned int inc2) {
  for (unsigned int i = get_global_id(0); i < size1; i += get_global_size(0)) { a[i * inc1] = size2 + inc2; barrier(CLK_LOCAL_MEM_FENCE); }
}"""


class Poses(ProgramTest):
    fake_backends = ()

    def posed(self, vendor, *arguments, oclgrind=False, **options):
        return self.results(*arguments, "--backend", "opencl", "--exclude-label", "choices", **options, **poses.environment(BUILD, vendor, oclgrind))

    def test_the_float_cases_pass_as_a_card_of_amd(self):
        results = self.posed("amd", "--filter", "*/f32*")
        self.assertEqual(self.report["devices"][0]["name"], "gfx1030")
        self.assertGreater(sum(result["status"] == "pass" for result in results), 2000)

    def test_the_kernels_that_depend_on_the_vendor_pass_as_the_others_cards(self):
        for vendor in ("nvidia", "intel"):
            results = self.posed(vendor, "--filter", "matrix/products/*/f32*", "--filter", "sparse/products/spmv*/f32*", "--filter", "sparse/solvers/steps*/f32*")
            self.assertIn(vendor, self.report["devices"][0]["name"].lower())
            self.assertGreater(sum(result["status"] == "pass" for result in results), 200)

    def test_oclgrind_shows_the_race_of_the_svd_from_129_rows(self):
        for rows, races in ((128, False), (129, True)):
            case = self.write("t.toml", f'[[case]]\nname="c"\nop="svd"\ntype="f64"\nm={rows}\nn=2\na={{gen="uniform"}}')
            self.posed("amd", case, oclgrind=True, code=int(races), OCLGRIND_LOG=f"{self.folder}/{rows}.log")
            self.assertEqual("Kernel: house_update_QL" in (self.folder / f"{rows}.log").read_text(), races)
        self.assertIn("from 129 rows", self.report["results"][0]["finding"])

    def test_the_documented_replay_under_oclgrind_runs_a_product(self):
        case = self.write("t.toml", '[[case]]\nname="c"\nop="gemm"\na=[[1, 2], [3, 4]]\nb=[[1], [1]]\ntype="f32"\nexpect=[[0], [0]]')
        self.results(case, "--backend", "openmp", code=1)
        [request] = self.folder.glob("vclcheck-out/**/request.bin")
        [command] = re.findall(r"(?m)^oclgrind .*", (SOURCE / "docs/explaining.md").read_text())
        output = self.call("sh", "-c", command, cwd=request.parent, W=str(BUILD / "libexec/vclcheck/vclcheck-worker"))
        self.assertNotRegex(output, "(?i)error|invalid|race")

    def test_each_operator_finds_its_places(self):
        edits = edits_of(KERNEL)
        self.assertEqual(set(edits), set(OPERATORS))
        changes = {name: {(KERNEL[edit.start : edit.end], edit.new) for edit in each} for name, each in edits.items()}
        self.assertEqual(changes["size"], {("size1", "size2"), ("size2", "size1")})
        self.assertEqual(changes["statement"], {("a[i * inc1] = size2 + inc2;", ";")})

    def test_a_kernel_keeps_the_kernels_that_it_calls(self):
        program = Program("__kernel void a() {} __kernel void b() { a(); } __kernel void c() {}")
        self.assertEqual(Program(program.cut_down_to({"b"})).kernels(), ["a", "b"])

    def test_a_survey_files_each_launch_with_its_own_case_also_on_a_gpu(self):
        survey = Survey(BUILD, self.folder / "survey", ["cpu", "amd"], [str(BUILD / "share/vclcheck/cases/vector/reductions.toml")])
        for name in "inner_prod1", "max_kernel", "min_kernel":
            on_cpu, on_gpu = ({case.id for kernel in survey.launched if kernel.name == name for case in kernel.cases[pose]} for pose in ("cpu", "amd"))
            self.assertTrue(on_cpu)
            self.assertEqual(on_gpu, on_cpu)

    def test_a_trial_tells_wrong_results_races_and_survivors_apart(self):
        paths = [str(BUILD / "share/vclcheck/cases/vector/reductions.toml"), "--filter=*extremes*/f32*"]
        survey = Survey(BUILD, self.folder / "survey", ["amd"], paths)
        self.assertRegex(survey.coverage(), r"launched \d+ of \d+ kernel names")
        [kernel] = [kernel for kernel in survey.judged if kernel.name == "max_kernel"]
        for old, new, outcome in [("> tmp ?", "< tmp ?", WRONG), ("(0) < stride", "(0) <= stride", RACE), ("> tmp ?", "> none ?", UNBUILDABLE), ("> tmp ?", ">= tmp ?", SURVIVED)]:
            self.assertIn(old, kernel.text)
            self.assertEqual(Trial(BUILD, survey, kernel).outcome(kernel.text.replace(old, new))[0], outcome)
