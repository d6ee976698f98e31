"""Runs through a real sshd on loopback."""

import shutil
import sys
import threading
from pathlib import Path

from support import BUILD, SOURCE, ProgramTest, wait_until

sys.path.append(str(SOURCE / "tests/faults"))
import loopback  # noqa: E402

DIRECT = ("--on", "ssh://direct")


class OverSsh(ProgramTest):
    def serve(self, **variables):
        self.wire = self.enterContext(loopback.server(self.folder, variables=variables))
        self.env["PATH"] = f"{self.folder / 'bin'}:{self.env['PATH']}"


class FaultyLinks(OverSsh):
    def test_a_cut_link_and_a_hung_worker_each_cost_one_case(self):
        self.serve(FAKE_FOLDER=self.folder, FAKE_FAULTS="2=hang,4=hang,5=crash")

        def cut():
            wait_until(lambda: (self.folder / "hanging").exists() and self.journal_has("/f32.n1."))
            self.wire.cut()

        threading.Thread(target=cut, daemon=True).start()
        results = self.run_sizes(range(1, 7), "--on", "ssh://wired", "--timeout", 5, code=1)
        self.assert_statuses(results, "pass error pass timeout crash pass")
        self.assertIn("the link to wired was lost: ssh exited with code 255", results[1]["reason"])
        self.assertEqual(self.living_workers(), [])

    def test_an_unknown_host_key_is_never_accepted(self):
        self.serve()
        self.write("known_hosts", "")
        self.assertIn("Host key verification failed", self.vclcheck("devices", *DIRECT, code=1))
        self.assertEqual((self.folder / "known_hosts").read_text(), "")

    def test_a_host_file_may_use_ssh_with_any_folder(self):
        self.serve(FAKE_FOLDER=self.folder)
        workers = self.folder / "it's $(touch pwned)"
        workers.mkdir()
        shutil.copy(BUILD / "tests/fake_worker", workers / "vclcheck-worker-opencl")
        self.assert_statuses(self.run_sizes([1], "--on", self.write("b.host.toml", f'command = ["ssh", "direct"]\nworkers = "{workers}"')), "pass")


class RealWorkers(OverSsh):
    fake_backends = ()

    def setUp(self):
        super().setUp()
        self.serve(POCL_CACHE_DIR=Path.home() / ".cache/pocl/kcache", TMPDIR=self.folder)

    def test_results_are_those_of_this_machine_and_workers_are_copied_once(self):
        def outcomes(*where):
            return [(result["case"], result["status"], result["input_hash"]) for result in self.results("--label", "smoke", *where)]

        self.assertEqual(outcomes(*DIRECT), outcomes())
        copies = {path: path.stat().st_ino for path in self.folder.glob("cache/vclcheck/*/vclcheck-worker-*")}
        self.assertIn("vclcheck-worker-opencl", [path.name for path in copies])
        host = ("--backend", "openmp", *DIRECT)
        self.assertIn("openmp-cpu@direct", self.vclcheck("hunt", "--op", "gemv", "--cases", 5, *host))
        self.assertIn("openmp-cpu@direct", self.vclcheck("soak", "--duration", 2, "--memory", "16MiB", "--library", "viennacl", *host))
        self.assertIn("openmp-cpu@direct", self.vclcheck("bench", "--filter", "smoke/*gemm*", "--runs", 2, *host))
        self.assertEqual({path: path.stat().st_ino for path in copies}, copies)

    def test_a_kernel_travels_with_its_headers_and_is_explained_there(self):
        self.write("common/two.h", "#define TWO 3")
        self.write("my 'kernels'/near.h", '#include "../common/two.h"')
        self.write("my 'kernels'/k.cl", '#include "near.h"\nkernel void k(int n, global float* x, global float* y) { y[get_global_id(0)] = TWO * x[get_global_id(0)]; }')
        formula = "formula = '2 * x'\noperands = { x = ['n'] }\ntype = 'f32'\n"
        library = self.write("my 'kernels'/k.library.toml", f"[[kernel]]\n{formula}source = 'k.cl'\nentry = 'k'\nargs = ['n', 'x', 'result']\nglobal = ['n']")
        run = self.write("t.toml", f"[[case]]\nname = 'c'\n{formula}n = 5\nx = {{ gen = 'uniform' }}"), "--library", library, "--device", "opencl-pocl-cpu", *DIRECT
        self.assert_statuses(self.results(*run, code=1), "fail")
        self.assertRegex(self.vclcheck("explain", *run, "--out", "report"), r"Blame: .*\nKernel: k\n")
        self.assertNotIn("direct", (self.folder / "report/report.md").read_text().split())
        self.write("common/two.h", "#define TWO 2")
        self.assert_statuses(self.results(*run), "pass")
        self.assertEqual(list(self.folder.glob("vclcheck-??????")), [])

    def test_a_program_travels_with_its_script(self):
        shutil.copy(SOURCE / "examples/numpy/invert.py", self.folder)
        # A login's first python3 may have no NumPy.
        library = (SOURCE / "examples/numpy/numpy.library.toml").read_text().replace('"python3"', f'"{sys.executable}"')
        self.results("--library", self.write("numpy.library.toml", library), "--filter", "smoke/*", *DIRECT)
