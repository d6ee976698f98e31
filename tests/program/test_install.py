"""The packages, and other projects that use them."""

import re
import shutil

from support import BUILD, SOURCE, ProgramTest, roundtrips

OUTSIDE_PROJECT = """cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES NONE)
enable_testing()
{}
vclcheck_add_cases(checks PREFIX "mine/")
"""
# Compiling takes minutes, so each source is only preprocessed, and gets the main build's object.
REUSE_OBJECTS = """#!/bin/sh -e
"$@" -E
while [ "$1" != -o ]; do shift; done
cp "{build}/${{2#_deps/vclcheck-build/}}" "$2"
"""


class Install(ProgramTest):
    def install(self):
        self.call("cmake", "--install", BUILD, "--prefix", "first place")
        return (self.folder / "first place").rename(self.folder / "moved place")

    def use_from_outside(self, lines, *options):
        self.write("outside/CMakeLists.txt", OUTSIDE_PROJECT.format(lines))
        self.write("outside/checks/t.toml", roundtrips([1, 2]))
        self.call("cmake", "-G", "Ninja", "-S", "outside", "-B", "outside/build", *options)
        self.call("cmake", "--build", "outside/build", "-j", "2")
        output = self.call("ctest", "--test-dir", "outside/build", "-L", "opencl")
        self.assertRegex(output, r"(?s)1/2 Test +#\d+: mine/opencl-fake-1/t .*Passed.*opencl-fake-1  2 pass")

    def test_a_moved_install_runs_its_own_cases_and_workers(self):
        prefix = self.install()
        del self.env["VCLCHECK_WORKER_DIR"]
        self.assertEqual([path for path in prefix.rglob("*") if not path.resolve().is_relative_to(prefix.resolve())], [])
        for script in prefix.rglob("*.cmake"):
            self.assertNotIn(str(SOURCE), script.read_text())
        before = sorted(prefix.rglob("*"))
        (self.folder / "any where").mkdir()
        self.call(prefix / "bin/vclcheck", "ctest", "init", cwd="any where")
        output = self.call("ctest", "-L", "opencl-pocl", "-R", "smoke", "-V", cwd="any where")
        self.assertIn(f"{prefix}/share/vclcheck/cases/smoke.toml", output)
        self.assertRegex(output, r"opencl-pocl-cpu  \d+ pass\n(Left out: .*\n)?(NOTE: .*\n)*OK")
        self.assertEqual(sorted(prefix.rglob("*")), before)

    def test_no_program_needs_more_than_the_c_library(self):
        prefix = self.install()
        for program in [prefix / "bin/vclcheck", *prefix.glob("libexec/vclcheck/*")]:
            needed = {line.split()[1].split(".")[0] for line in self.call("objdump", "-p", program).splitlines() if "NEEDED" in line}
            extra = {name for name in needed - {"libc", "libm"} if not name.startswith("ld-")}
            self.assertEqual(extra, set(), program)

    def test_a_node_without_the_opencl_loader_has_no_device_and_no_crash(self):
        del self.env["VCLCHECK_WORKER_DIR"]
        for name in "libOpenCL.so.1", "libOpenCL.so":
            self.write(f"lib/{name}", "This is no library, and hides the real one.")
        output = self.vclcheck("devices", "--backend", "opencl", code=77, LD_LIBRARY_PATH=str(self.folder / "lib"))
        self.assertIn("loader (libOpenCL.so.1) is not installed", output)

    def test_both_packages_hold_a_working_tree(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packages")
        del self.env["VCLCHECK_WORKER_DIR"]
        self.call("dpkg-deb", "--extract", *self.folder.glob("packages/*.deb"), "deb")
        shutil.unpack_archive(*self.folder.glob("packages/*.tar.gz"), self.folder / "tar")
        for program in (self.folder / "deb/usr/bin/vclcheck", *self.folder.glob("tar/*/bin/vclcheck")):
            self.assertIn("\nOK", self.call(program, "run", "--label", "smoke", "--backend", "openmp"))
        [tree] = self.folder.glob("tar/*")
        for program in [tree / "bin/vclcheck", *tree.glob("libexec/vclcheck/*")]:
            needs = re.findall(r"GLIBC_(\S+)", self.call("objdump", "-p", program))
            self.assertLessEqual(max(tuple(map(int, need.split("."))) for need in needs), (2, 34), program)
        self.assertIn("libc6 (>= 2.34)", self.call("dpkg-deb", "--field", *self.folder.glob("packages/*.deb"), "Depends"))
        for name in ("doc/vclcheck/NOTICES.md", "man/man1/vclcheck.1", "bash-completion/completions/vclcheck"):
            self.assertGreater((tree / "share" / name).stat().st_size, 1000)

    def test_find_package(self):
        self.use_from_outside("find_package(vclcheck 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={self.install()}")

    def test_the_judge_and_its_matcher_from_another_project(self):
        prefix = self.install()
        self.assertNotIn("boost", "".join(header.read_text() for header in prefix.glob("include/vclcheck/*")))
        self.assertNotIn("boost", self.call("nm", "-DC", "--defined-only", prefix / "lib/libvclcheck_judge.so"))
        self.call("cmake", "-G", "Ninja", "-S", SOURCE / "examples/gtest", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "b")
        self.assertIn("PASSED  ] 3 tests", self.call("b/products"))

    def test_fetch_content(self):
        shutil.copytree(SOURCE, self.folder / "origin", ignore=shutil.ignore_patterns(".git", "build", "stage", "vclcheck-out"))
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "All"]):
            self.call(*git, *command)
        lines = f'include(FetchContent)\nFetchContent_Declare(vclcheck GIT_REPOSITORY "{(self.folder / "origin").as_uri()}" GIT_TAG main)\n'
        launcher = self.write("launcher", REUSE_OBJECTS.format(build=BUILD))
        launcher.chmod(0o755)
        self.use_from_outside(lines + "FetchContent_MakeAvailable(vclcheck)", "-DVCLCHECK_BACKENDS=", f"-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}")
