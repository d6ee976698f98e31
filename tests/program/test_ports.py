"""Workers for other systems, under emulation. scripts/ports.sh builds them, and runs these."""

import json
import os
import shutil
import subprocess
import sys

from support import BUILD, PROGRAM, SOURCE, ProgramTest

ARM_ROOT = BUILD / "aarch64/root"
QEMU = ["qemu-aarch64-static", "-L", "/usr/aarch64-linux-gnu"]
WINE_SETTINGS = {"WINEDEBUG": "-all", "WINEPREFIX": str(BUILD / "windows/prefix")}
WINE = ["env", *(f"{name}={value}" for name, value in WINE_SETTINGS.items()), "wine"]
WRONG_EXP = 'extern "C" double exp2(double); extern "C" double exp(double x) { return exp2(1.4426 * x); }'
FAULTY_NORM = {"VCLCHECK_FAULT_FIND": "tmp = 0", "VCLCHECK_FAULT_REPLACE": "tmp = 1"}
LARGE_CASES = """case = [
  { name = "product", op = "gemm", m = 401, n = 515, k = 300, a = { gen = "uniform" }, b = { gen = "uniform" } },
  { name = "inverse", op = "inverse", n = 300, a = { gen = "diag_dominant" } },
]"""


class Emulated(ProgramTest):
    fake_backends = ()
    patience = 3600

    @classmethod
    def setUpClass(cls):
        subprocess.run([*WINE, "wineboot"], check=True, capture_output=True)
        cls.addClassCleanup(subprocess.run, ["wineserver", "--kill"], env=os.environ | WINE_SETTINGS)

    def machine(self, preset, command):
        workers = BUILD / preset / "libexec/vclcheck"
        return "--on", self.write(f"{preset}.host.toml", f"command = {json.dumps(list(map(str, command)))}\nworkers = '{workers}'")


class Short(Emulated):
    def test_a_users_kernel_under_wine(self):
        shutil.copytree(SOURCE / "examples/kernels", self.folder / "mine")
        run = "--library", "mine/two_launches.library.toml", "--filter", "vector/reductions/*", "--max-failures", 3, *self.machine("windows", WINE)
        self.results(*run)
        source = (self.folder / "mine/two_launches.cl").read_text()
        for new, status in ("x[i] + y[i]", "fail"), ("x[i << 40]", "crash"):
            self.write("mine/two_launches.cl", source.replace("x[i] * y[i]", new))
            self.assertIn(status, [result["status"] for result in self.results(*run, code=1)])

    def test_a_users_program_under_qemu(self):
        shutil.copytree(SOURCE / "examples/numpy", self.folder / "mine")
        self.env["PATH"] = f"{os.path.dirname(sys.executable)}:{self.env['PATH']}"
        run = "--library", "mine/numpy.library.toml", "--filter", "smoke/*", *self.machine("aarch64", QEMU)
        self.results(*run)
        self.write("mine/invert.py", (self.folder / "mine/invert.py").read_text().replace("numpy.linalg.inv", "1.01 * numpy.linalg.inv"))
        self.assertIn("fail", [result["status"] for result in self.results(*run, code=1)])


class Smoke(Emulated):
    def assert_smoke_passes(self, *where):
        self.assertEqual({result["status"] for result in self.results("--label", "smoke", "--timeout", 900, *where)}, {"pass"})

    def assert_red(self, *arguments, **env):
        self.assertIn("fail", [result["status"] for result in self.results(*arguments, "--fail-fast", "--timeout", 900, code=1, **env)])

    def built_for_arm(self, source, *options):
        self.call("aarch64-linux-gnu-g++", "-shared", "-fPIC", source, "-o", "fault.so", *options)
        return "-E", "LD_PRELOAD=./fault.so"

    def test_openmp_under_qemu(self):
        self.assert_smoke_passes("--backend", "openmp", *self.machine("aarch64", QEMU))
        fault = self.built_for_arm(self.write("fault.cpp", WRONG_EXP))
        self.assert_red("--filter", "*f64*exp*", "--backend", "openmp", *self.machine("aarch64", [*QEMU, *fault]))

    def test_pocl_under_qemu(self):
        libgcc = os.path.dirname(self.call("aarch64-linux-gnu-g++", "-print-libgcc-file-name"))
        self.write("bin/ld", f'#!/bin/sh\nexec aarch64-linux-gnu-ld "$@" -L{libgcc} -L/usr/aarch64-linux-gnu/lib').chmod(0o755)
        command = ["env", f"PATH={self.folder}/bin:{self.env['PATH']}", f"POCL_CACHE_DIR={ARM_ROOT}/kernels", QEMU[0], "-L", ARM_ROOT]
        # PoCL finds its files from the path of its library.
        command += ["-E", f"LD_LIBRARY_PATH={ARM_ROOT}/usr/lib/aarch64-linux-gnu"]
        self.assert_smoke_passes("--backend", "opencl", *self.machine("aarch64", command))
        fault = self.built_for_arm(SOURCE / "tests/faults/layer.cpp", "-DCL_TARGET_OPENCL_VERSION=120")
        self.assert_red("--filter", "smoke/*norm*", "--backend", "opencl", *self.machine("aarch64", [*command, *fault]), **FAULTY_NORM)

    def test_opencl_and_openmp_under_wine(self):
        self.assert_smoke_passes(*self.machine("windows", WINE))
        faulty = ["env", f"LD_PRELOAD={BUILD}/tests/libvclcheck_faults.so", *WINE]
        self.assert_red("--filter", "smoke/*norm*", "--backend", "opencl", *self.machine("windows", faulty), **FAULTY_NORM)
        self.assertIn("Blame: ", self.vclcheck("explain", "--filter", "smoke/*norm*", "--backend", "opencl", *self.machine("windows", faulty), **FAULTY_NORM))
        for worker in BUILD.glob("windows/libexec/vclcheck/*.exe"):
            needed = {line.split()[-1].lower() for line in self.call("objdump", "-p", worker).splitlines() if "DLL Name" in line}
            self.assertLessEqual(needed, {"kernel32.dll", "msvcrt.dll", "advapi32.dll"})

    def test_the_workers_by_clang(self):
        self.assert_smoke_passes(*self.machine("clang", ["env"]))

    def test_ssh_copies_the_workers_to_a_machine_whose_shell_is_cmd(self):
        self.write("bin/ssh", f'#!/bin/sh\nfor line; do :; done\ncd home && exec {" ".join(WINE)} cmd /c "$line"').chmod(0o755)
        self.write("bin/scp", '#!/bin/sh\nfor word; do from=$to; to=$word; done\nexec cp "$from" "home/${to#*:}"').chmod(0o755)
        (self.folder / "home").mkdir()
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        self.assert_smoke_passes("--backend", "openmp", "--on", "ssh://pc")
        self.assertEqual([path.name for path in self.folder.glob("home/.vclcheck/*/*")], ["vclcheck-worker-openmp.exe"])


class Suite(Emulated):
    def compare(self, backend, machine):
        """Gives the red results there that are not excused here."""
        here = {result["case"]: result["status"] for result in self.results("--backend", backend)}
        subprocess.run([PROGRAM, "run", "--backend", backend, *machine, "--json", "there.json"], cwd=self.folder, env=self.env)
        there = self.read_json("there.json")
        self.assertTrue(there["complete"])
        differing = [result for result in there["results"] if result["status"] != here[result["case"]]]
        for result in differing:
            print(f"{result['case']}: {here[result['case']]} -> {result['status']}: {result['reason'][:300]}")
        return [result["case"] for result in differing if result["status"] not in ("pass", "xfail", "skip") and here[result["case"]] != "xfail"]

    def test_openmp_under_qemu(self):
        # With more, the FFT takes minutes and gigabytes under qemu.
        self.env["OMP_NUM_THREADS"] = "1"
        self.assertEqual(self.compare("openmp", self.machine("aarch64", QEMU)), [])

    def test_opencl_under_wine(self):
        self.assertEqual(self.compare("opencl", self.machine("windows", WINE)), [])


class Harness(ProgramTest):
    """The harness for Arm. qemu lets it start this machine's workers, so both harnesses judge the same code."""

    fake_backends = ()
    patience = 3600

    def on_both(self, program, *arguments):
        yield self.call(BUILD / program, *arguments)
        yield self.call(*QEMU, BUILD / "aarch64-harness" / program, *arguments)

    def assert_same_verdicts(self, *cases):
        self.env |= {"VCLCHECK_WORKER_DIR": str(BUILD / "libexec/vclcheck"), "OMP_NUM_THREADS": "1"}
        here, there = ({(result["case"], result["input_hash"], result["status"]) for result in self.read_json("r.json")["results"]}
                       for _ in self.on_both("bin/vclcheck", "run", *cases, "--backend", "openmp", "--json", "r.json"))
        print(len(here), "results", end=" ", flush=True)
        self.assertEqual(here, there)

    def test_the_unit_tests_pass(self):
        self.call(*QEMU, BUILD / "aarch64-harness/tests/unit_tests")

    def test_the_shipped_inputs_have_the_same_bits(self):
        printing = "--gtest_also_run_disabled_tests", "--gtest_filter=*PrintTheHashes*"
        here, there = ({line for line in output.splitlines() if line.startswith("input ")} for output in self.on_both("tests/unit_tests", *printing))
        self.assertTrue(here)
        self.assertEqual(here, there)

    def test_a_sample_of_the_suite_gets_the_same_verdicts(self):
        self.assert_same_verdicts("--shard", "1/8")

    def test_the_fast_reference_gives_the_same_verdicts(self):
        self.assert_same_verdicts(self.write("large.toml", LARGE_CASES))
