"""The Python package as pip installs it. scripts/wheel.sh does that, and runs these with the new environment's Python."""

import os
import re
import shutil
import sys
from pathlib import Path

import vclcheck
from support import SOURCE, ProgramTest

PACKAGE = Path(vclcheck.__file__).parent


class Wheel(ProgramTest):
    fake_backends = ()

    def setUp(self):
        super().setUp()
        (self.folder / "bin").mkdir()
        # PoCL links its kernels with ld.
        for tool in "ld", "sh", "ctest", "objdump":
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool))
        self.env = {"PATH": f"{Path(sys.executable).parent}:{self.folder}/bin", "HOME": os.environ["HOME"]}

    def test_the_first_table_needs_no_compiler(self):
        self.assertRegex(self.call("vclcheck", "run", "--label", "smoke"), r"opencl-pocl-cpu +\d+ pass\nopenmp-cpu +\d+ pass\n")

    def test_the_manuals_examples_pass(self):
        self.write("test_manual.py", "".join(re.findall(r"(?s)```python\n(.*?)```", (SOURCE / "docs/python.md").read_text())))
        self.assertRegex(self.call("pytest", "-q"), r"\n\d\d+ passed")

    def test_wrong_results_are_red(self):
        with self.assertRaisesRegex(AssertionError, "dot in f64 is wrong"):
            vclcheck.assert_correct("dot", 11.001, x=[1.0, 2.0], y=[3.0, 4.0])
        self.assertIsNotNone(vclcheck.check(lambda x: x, "softmax").shrunk)

    def test_a_kernel_and_a_program_run_from_their_library_files(self):
        shutil.copytree(PACKAGE / "share/vclcheck/examples", self.folder / "mine")
        for library in "kernels/csr", "numpy/numpy":
            self.call("vclcheck", "run", "--library", f"mine/{library}.library.toml", "--label", "smoke")

    def test_ctest_runs_its_cases(self):
        self.call("vclcheck", "ctest", "init")
        self.assertIn("100% tests passed", self.call("ctest", "-R", "smoke"))

    def test_it_needs_only_the_runtimes_and_nothing_of_the_build(self):
        for path in filter(Path.is_file, PACKAGE.rglob("*")):
            content = path.read_bytes()
            self.assertFalse(b"pip-req-build" in content, path)
            if content.startswith(b"\x7fELF"):
                headers = self.call("objdump", "-p", path)
                self.assertNotRegex(headers, "RPATH|RUNPATH", path)
                self.assertLessEqual(set(re.findall(r"NEEDED +lib([^.]+)", headers)), {"c", "m", "stdc++", "gcc_s"}, path)
