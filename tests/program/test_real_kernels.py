"""Kernels as people write them: fitted cases, any arguments, and faults that leave a result right."""

import re
import shutil

from support import SOURCE, ProgramTest

POCL = ("--device", "opencl-pocl-cpu")
EXAMPLES = SOURCE / "examples/kernels"
SMALL = ("--exclude-label", "huge")
SCALE = """[[kernel]]
formula = "2 * x"
operands = { x = ["n"] }
type = "f32"
source = "k.cl"
entry = "k"
global = ["n"]
local = [8]
"""
ONE_CASE = "[[case]]\nname = 'c'\nformula = '2 * x'\noperands = { x = ['n'] }\ntype = 'f32'\nn = [13]\nx = { gen = 'uniform' }"


class RealKernels(ProgramTest):
    fake_backends = ()

    def changed_example(self, name, old, new):
        source = (EXAMPLES / f"{name}.cl").read_text()
        self.assertIn(old, source)
        self.write(f"{name}.cl", source.replace(old, new, 1))
        return "--library", shutil.copy(EXAMPLES / f"{name}.library.toml", self.folder), *POCL

    def first_red(self, *arguments):
        return self.results(*arguments, "--fail-fast", code=1)[-1]

    def run_scale(self, source, keys, **options):
        self.write("k.cl", source)
        self.write("k.library.toml", SCALE + keys)
        return self.results(self.write("t.toml", ONE_CASE), "--library", "k.library.toml", *POCL, **options)

    def test_each_example_is_short_and_passes_many_cases(self):
        for library in sorted(EXAMPLES.glob("*.library.toml")):
            with self.subTest(library.name):
                self.assertLessEqual(len(library.read_text().splitlines()), 15)
                results = self.results("--library", library, *POCL, *SMALL)
                self.assertGreaterEqual(sum(result["status"] == "pass" for result in results), 20)
                self.assertEqual(len({result["op"] for result in results}), 1)
                self.assertRegex(self.output, r"\nCovered\n(.*\n){2}.*\d+ also ran under Oclgrind\n")

    def test_cases_are_fitted_to_whole_tiles_and_keep_their_sizes_apart(self):
        library = self.changed_example("register_tiles", "ITEMS) * k + start", "ITEMS) * n + start")
        text = (self.folder / "register_tiles.library.toml").read_text()
        self.write("register_tiles.library.toml", re.sub(r"multiple_of = \d+", "multiple_of = 256", text))
        sizes = re.findall(r"\.([mnk])(\d+)", self.first_red(*library, *SMALL)["case"])
        self.assertTrue(all(int(size) % 256 == 0 for _, size in sizes), sizes)
        self.assertGreater(len({size for _, size in sizes}), 1)

    def test_a_missing_barrier_is_red_with_its_line(self):
        red = self.first_red(*self.changed_example("register_tiles", "    }\n    barrier(CLK_LOCAL_MEM_FENCE);\n  }", "    }\n  }"), *SMALL)
        self.assertEqual(red["flaw"], "hazard")
        self.assertRegex(red["reason"], r"(?s)Oclgrind finds: .*race.*line \d+.* of register_tiles.cl")

    def test_a_stray_read_is_red_even_if_nothing_uses_it(self):
        body = "int i = get_global_id(0); float own = x[i]; if (i < n) y[i] = 2 * own;"
        source = f"kernel void k(int n, global float* x, global float* y) {{\n{body}\n}}"
        [red] = self.run_scale(source, "args = ['n', 'x', 'result']", code=1)
        self.assertRegex(red["reason"], r"(?s)Invalid read.*line 2")
        [unseen] = self.run_scale(source, "args = ['n', 'x', 'result']\nsanitize = false")
        self.assertIn("sanitize = false", unseen["unchecked"])

    def test_without_the_sanitizer_the_verdict_says_what_was_not_checked(self):
        (self.folder / "bin").mkdir()
        (self.folder / "bin/ld").symlink_to(shutil.which("ld"))
        self.results("--library", EXAMPLES / "csr.library.toml", *POCL, *SMALL, PATH=str(self.folder / "bin"))
        self.assertIn("nothing looked for races and stray reads, as Oclgrind is not installed", self.output)

    def test_a_guard_that_goes_into_a_maximum_is_noticed(self):
        library = self.changed_example("three_passes", "j < n; j += step) top", "j <= n; j += step) top")
        self.write("three_passes.library.toml", (EXAMPLES / "three_passes.library.toml").read_text() + "sanitize = false")
        results = self.results(*library, "--filter", "*.m1.*", *SMALL, code=1)
        self.assertIn("fail", {result["status"] for result in results})

    def test_an_index_that_overflows_is_red_only_in_a_huge_case(self):
        for old, new in ("ulong i = get_global_id(0);", "ulong i = (float)get_global_id(0);"), ("x[i] * y[i]", "*(global float*)((global char*)x + (int)(4 * i)) * y[i]"):
            with self.subTest(new):
                library = self.changed_example("two_launches", old, new)
                self.results(*library, *SMALL)
                self.assertIn("-huge/", self.first_red(*library, "--label", "huge")["case"])

    def test_numbers_take_the_kernels_types(self):
        source = """typedef ushort count;
        typedef struct { char a; double b; int c; } settings;
        kernel void k(ulong n, char minus, count three, float share, settings s, int2 pair, global int* none, global float* x, global float* y) {
          const bool all = minus == -5 && three == 3 && share == 1.0f / 13 && s.a == 1 && s.b == 0.5 && s.c == n && pair.y == 26 && !none;
          if (get_global_id(0) < n) y[get_global_id(0)] += all ? 2 * x[get_global_id(0)] : 0;
        }"""
        args = "args = ['n', -5, 3, '1.0 / n', ['i8(1)', 'f64(0.5)', 'n'], [0, '2 * n'], 'null', 'x', 'result']\n"
        self.assert_statuses(self.run_scale(source, args + "zeroed = ['result']"), "pass")
        self.assert_statuses(self.run_scale(source, args, code=1), "fail")
        self.write("k.library.toml", SCALE + args.replace("f64", "f32"))
        self.assertIn("has 12 bytes, but the kernel's has 24", self.vclcheck("run", "t.toml", "--library", "k.library.toml", *POCL, code=2))

    def test_scratch_is_poisoned_and_guarded(self):
        for old, new in ("i < count", "i <= count"), ("partial[get_group_id(0)]", "partial[get_group_id(0) + 1]"):
            self.assertEqual(self.first_red(*self.changed_example("two_launches", old, new), *SMALL)["status"], "fail")

    def test_init_writes_a_file_that_runs_once_its_gaps_are_filled(self):
        shutil.copy(EXAMPLES / "csr.cl", self.folder)
        self.vclcheck("init", "csr.cl")
        text = (self.folder / "csr.library.toml").read_text()
        self.assertIn("exists already", self.vclcheck("init", "csr.cl", code=2))
        self.assertIn("still to be filled in", self.vclcheck("run", "--library", "csr.library.toml", code=2))
        self.write("csr.library.toml", text.replace('["?"]', '["m * 4"]').replace("# local", "local"))
        self.results("--library", "csr.library.toml", *POCL, *SMALL)
