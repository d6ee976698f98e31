"""A user's OpenCL kernels on PoCL: the examples are green, and typical mistakes are red."""

import shutil

from support import BUILD, SOURCE, ProgramTest

POCL = ("--device", "opencl-pocl-cpu")
PRODUCTS = SOURCE / "cases/matrix/products.toml"


class OwnKernels(ProgramTest):
    fake_backends = ()

    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "examples/gemm", self.folder / "mine")
        self.library = ("--library", "mine/tiled.library.toml", *POCL)

    def change(self, name, old, new):
        text = (self.folder / "mine" / name).read_text()
        self.assertIn(old, text)
        self.write(f"mine/{name}", text.replace(old, new))

    def small_products(self, code):
        return self.results(PRODUCTS, "--filter", "*/f32.*", *self.library, code=code)

    def test_the_examples_pass_every_shipped_case_that_fits(self):
        for example, least in ("gemm/tiled", 100), ("covariance/covariance", 50):
            results = self.results("--library", SOURCE / f"examples/{example}.library.toml", *POCL, "--exclude-label", "huge")
            self.assertEqual({result["status"] for result in results}, {"pass", "skip"})
            self.assertGreater(sum(result["status"] == "pass" for result in results), least)
            self.assertRegex(self.output, r"\n  \d+ skip, which do not fit \w+: \d+ (gemm|inverse) .*\n")

    def test_typical_mistakes_are_red_and_blamed_on_the_kernel(self):
        source = (self.folder / "mine/product.cl").read_text()
        for mistake, old, new in (
            ("no edge check", "if (row < m && col < n)", "if (row < m)"),
            ("no edge check in a tile", "start + y < k && col < n ?", "col < n ?"),
            ("a wrong leading dimension", "row * lda", "row * k"),
            # As long as one is left, PoCL adds barriers of its own around the inner loop.
            ("no barriers", "barrier(CLK_LOCAL_MEM_FENCE);", ""),
            ("reads the old output", "beta == 0 ? 0 : beta", "beta"),
            ("adds to the old output", "= alpha * sum + old", "+= alpha * sum + old"),
            ("a short accumulator", "sum += a_tile[y][i] * b_tile[i][x]",
             "sum = as_float(as_int(sum + a_tile[y][i] * b_tile[i][x]) + 64 & ~127)"),
        ):
            with self.subTest(mistake):
                self.write("mine/product.cl", source)
                self.change("product.cl", old, new)
                self.vclcheck("run", "--filter", "*/f32.*", "--fail-fast", *self.library, "--json", "r.json", code=1)
                red = self.read_json("r.json")["results"][-1]
                self.assertEqual(red["library"], "tiled")
                self.assertIn("kernel product in product.cl: ", red["reason"])

    def test_a_build_error_shows_the_log_once(self):
        self.change("product.cl", "REAL sum = 0;", "REAL sum = nothing;")
        results = self.small_products(code=1)
        self.assertEqual(self.output.count("undeclared identifier 'nothing'"), 1, self.output)
        self.assertIn(".cl:16:", self.output)
        self.assertNotIn("pass", {result["status"] for result in results})

    def test_arguments_that_do_not_match_are_refused_with_both_lists(self):
        text = (self.folder / "mine/tiled.library.toml").read_text()
        for old, new in ('"a.ld", ', ""), ('"alpha", "a"', '"a", "alpha"'), ("{type} -DTILE=8", "double -DTILE=8"):
            self.write("mine/tiled.library.toml", text.replace(old, new))
            output = self.vclcheck("run", PRODUCTS, "--filter", "*/f32.*", *self.library, code=2)
            self.assertRegex(output, r"tiled.library.toml:3: args: .*\n.*\(int m, int n, int k, float.*\n.*product\(int m, int n")
            self.assertEqual(output.count("PROBLEM"), 1)

    def test_column_major_kernels_and_local_memory_as_an_argument(self):
        self.write("k.cl", """__kernel void rows(int m, int n, __global float* a, __global float* x, __global float* y,
                                                 __local float* parts) {
          const int lane = get_local_id(0), row = get_global_id(1);
          parts[lane] = 0;
          for (int j = lane; j < n; j += 2) parts[lane] += a[row + j * m] * x[j];
          barrier(CLK_LOCAL_MEM_FENCE);
          if (lane == 0) y[row] = parts[0] + parts[1];
        }""")
        entry = """[[kernel]]\nop = "gemv"\ntype = "f32"\nsource = "k.cl"\nentry = "rows"
                args = ["m", "n", "a", "x", "result", "local[2]"]\nglobal = [2, "m"]\nlocal = [2, 1]\n"""
        for layout, code in ("col", 0), ("row", 1):
            self.write("k.library.toml", f'{entry}layout = "{layout}"')
            self.results(PRODUCTS, "--library", "k.library.toml", *POCL, "--fail-fast", code=code)

    def test_a_red_result_shrinks_and_its_reproducer_follows_the_fix(self):
        self.change("product.cl", "row * lda", "row * m")
        output = self.vclcheck("shrink", PRODUCTS, *self.library)
        [case] = self.folder.glob("vclcheck-out/shrunk-*/case.toml")
        [result] = self.results(case, *self.library, code=1)
        self.assertLessEqual(result["size"], 3, output)
        self.change("product.cl", "row * m", "row * lda")
        self.assert_statuses(self.results(case, *self.library), "pass")

    def test_a_hunt_draws_only_sizes_that_fit(self):
        self.change("tiled.library.toml", 'entry = "product"', 'entry = "product"\nwhere = { m = { multiple_of = 256 }, n = { multiple_of = 64 }, k = 96 }')
        self.vclcheck("hunt", *self.library, "--cases", 12, "--duration", 600, "--json", "h.json")
        self.assertEqual([result["status"] for result in self.read_json("h.json")["results"]], ["pass"] * 12)

    def test_bench_times_it_beside_a_library(self):
        case = self.write("t.toml", "[[case]]\nname='c'\nop='gemm'\ntype='f32'\nn=16\na={gen='uniform'}\nb={gen='uniform'}")
        self.vclcheck("bench", case, "--library", "viennacl", *self.library, "--runs", "2", "--json", "b.json")
        timed = {result["library"]: result["timing"]["median_seconds"] > 0 for result in self.read_json("b.json")["results"]}
        self.assertEqual(timed, {"viennacl": True, "tiled": True})

    def test_another_projects_ctest_runs_it(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.write("mine/CMakeLists.txt", (SOURCE / "examples/CMakeLists.txt").read_text().split("vclcheck_add_cases")[0]
                   + "vclcheck_add_cases(LIBRARY tiled.library.toml)")
        self.call("cmake", "-S", "mine", "-B", "b", f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}")
        ctest = ("ctest", "--test-dir", "b", "-L", "tiled", "-R", "pocl-cpu/smoke")
        self.assertIn("tiled:opencl-pocl-cpu/smoke", self.call(*ctest))
        self.assertNotIn("vector/", self.call("ctest", "--test-dir", "b", "-N"))
        self.change("product.cl", "sum +=", "sum -=")
        self.assertIn("kernel product in product.cl", self.call(*ctest, code=8))
