"""CLBlast on PoCL, which is slow to compile its kernels, so these tests need few."""

import subprocess
import unittest

from support import BUILD, PROGRAM, SOURCE, ProgramTest

POCL = ("--device", "opencl-pocl-cpu")
# What a tuner may find, and CLBlast 1.5.3 gets wrong. Small products bypass the tuned kernel unless they are routed to it.
INDIRECT = "GemmRoutine f32 XGEMM_MIN_INDIRECT_SIZE=0\n"
TUNED = ("Xgemm f32 GEMMK=1 KREG=16 KWG=1 KWI=1 MDIMA=16 MDIMC=16 MWG=64 NDIMB=4 NDIMC=4 NWG=32 "
         "PRECISION=32 SA=0 SB=0 STRM=0 STRN=0 VWM=1 VWN=8\n")


def case(op, settings):
    return f'[[case]]\nname="{op}"\nop="{op}"\ntype="f32"\n' + settings.replace("; ", "\n") + "\n"


DOT = case("dot", 'n=1000; x={gen="integers"}; y={gen="integers"}')


class Clblast(ProgramTest):
    fake_backends = ()

    def run_cases(self, cases, library="clblast", **options):
        return self.results(self.write("t.toml", cases), "--library", library, *POCL, "--no-known-issues", **options)

    def tuned(self, lines):
        return f"clblast={self.write('tuning.txt', lines)}"

    def needs_1_5_3(self):
        self.run_cases(DOT)
        if "CLBlast 1.5.3" not in self.output + str(self.report):
            raise unittest.SkipTest("the defect is one of CLBlast 1.5.3")

    def test_views_pass_and_a_size_of_zero_is_a_skip(self):
        results = self.run_cases(case("dot", 'view="slice"; n=[0, 1000]; x={gen="integers"}; y={gen="integers"}')
                                 + case("gemv", 'view="range"; layout=["row", "col"]; m=5; n=9; beta=2; a={gen="uniform"}; x={gen="uniform"}; y={gen="uniform"}'))
        self.assert_statuses(results, "skip pass pass pass")
        self.assertIn("size of zero", results[0]["reason"])

    def test_a_launch_beyond_a_declared_limit_is_a_skip_and_a_refused_legal_one_is_red(self):
        search_path = ":".join(filter(None, [str(BUILD / "tests"), self.env.get("LD_LIBRARY_PATH")]))
        self.env |= {"LD_PRELOAD": "libvclcheck_poser.so", "LD_LIBRARY_PATH": search_path}
        for limit, reason in [({"POCL_MAX_WORK_GROUP_SIZE": "8"}, "8 items"), ({"POSE_KERNEL_ITEMS": "8"}, "allows this kernel 8")]:
            results = self.run_cases(DOT, code=77, **limit)
            self.assert_statuses(results, "skip")
            self.assertIn(reason, results[0]["reason"])
        self.assert_statuses(self.run_cases(DOT, code=1, POSE_REFUSAL="1"), "error")

    def test_the_shipped_cases_find_that_amax_counts_in_the_buffer(self):
        self.needs_1_5_3()
        results = self.results(SOURCE / "cases/routines/vectors.toml", "--filter", "*/argmax-lengths/f32.*", "--library", "clblast",
                               *POCL, "--no-known-issues", "--max-reproducers", "0", code=1)
        statuses = {("view-slice" in result["case"], result["status"]) for result in results}
        self.assertEqual(statuses, {(False, "pass"), (True, "fail")})

    def test_the_shipped_cases_find_the_gemm_that_is_wrong_once_tuned(self):
        self.needs_1_5_3()
        blocks = (SOURCE / "cases/routines/products.toml", "--filter", "*/blocks/f32.*", *POCL, "--no-known-issues", "--max-reproducers", "0")
        self.assertEqual({r["status"] for r in self.results(*blocks, "--library", self.tuned(INDIRECT))}, {"pass"})
        self.assertIn("fail", {r["status"] for r in self.results(*blocks, "--library", self.tuned(INDIRECT + TUNED), code=1)})

    def test_a_tuning_that_clblast_refuses_is_named(self):
        self.run_cases(DOT, self.tuned("Xgemm f32 KWG=1\n"), code=1)
        self.assertIn("refuses the tuning 'Xgemm f32 KWG=1' with CLBlastMissingOverrideParameter", self.output)

    def test_a_library_that_cannot_be_loaded_names_its_package(self):
        broken = self.write("lib/libclblast.so.1", "")
        run = subprocess.run([PROGRAM, "devices", "--library", "clblast"], env=self.env | {"LD_LIBRARY_PATH": str(broken.parent)},
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        self.assertNotEqual(run.returncode, 0)
        self.assertIn("libclblast1", run.stdout)
