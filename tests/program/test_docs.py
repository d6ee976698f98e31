"""The manual's examples run, and its generated parts are current."""

import re
import sys
import tomllib

from support import BUILD, SOURCE, ProgramTest, roundtrips

PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *sorted(SOURCE.glob("docs/*.md"))]


def blocks(language):
    return [block for page in PAGES for block in re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text())]


class Docs(ProgramTest):
    fake_backends = ()

    def test_the_example_cases_pass(self):
        self.write("stiffness.csv", blocks("csv")[0])
        examples = [block for block in blocks("toml") if "[[case]]" in block]
        for number, example in enumerate(examples):
            self.write(f"example-{number}.toml", example)
        results = self.results(".", "--device", "opencl-pocl-cpu", "--device", "openmp-cpu")
        self.assertEqual({result["status"] for result in results}, {"pass"})
        self.assertEqual(len({result["case"].split("/")[0] for result in results}), len(examples))

    def test_the_newcomers_way_from_a_kernel_to_a_green_ctest(self):
        page = (SOURCE / "docs/own-kernel.md").read_text()
        kernel, library, run, shrink, cmake = re.findall(r"(?s)```\w+\n(.*?)```", page)
        self.write("product.cl", kernel)
        self.write("mine.library.toml", library)
        self.vclcheck(*run.split()[1:], "--device", "opencl-pocl-cpu", code=1)
        self.assertIn("m = 2\n", self.vclcheck(*shrink.split()[1:], "--device", "opencl-pocl-cpu"))
        self.write("product.cl", kernel.replace(*re.search(r"Change `(.*)` to `(.*)`", page).groups()))
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n" + cmake)
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        self.call("cmake", "-B", "b", f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}")
        self.assertRegex(self.call("ctest", "--test-dir", "b", "-R", "pocl-cpu"), r"mine:opencl-pocl-cpu +\d+ pass")

    def test_the_python_examples_pass(self):
        examples = re.findall(r"(?s)```python\n(.*?)```", (SOURCE / "docs/python.md").read_text())
        self.assertEqual(self.call(sys.executable, "-B", self.write("examples.py", "".join(examples)), PYTHONPATH=str(BUILD / "python")).split()[0], "pass")

    def test_the_example_known_issues_are_valid(self):
        [example] = [block for block in blocks("toml") if "[[issue]]" in block]
        self.results(self.write("t.toml", roundtrips([1])), "--backend", "openmp", "--known-issues", self.write("k", example))

    def test_the_table_of_operations_is_current(self):
        self.assertTrue((SOURCE / "docs/operations.md").read_text().endswith(self.vclcheck("ops", "--markdown")),
                        "end docs/operations.md with the output of `vclcheck ops --markdown`")

    def test_every_defect_is_among_the_findings(self):
        findings = (SOURCE / "docs/findings.md").read_text()
        for case in tomllib.loads((SOURCE / "cases/defects.toml").read_text())["case"]:
            self.assertIn(f"`{case['name']}`", findings)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https:)([^)#]+)", re.sub("`.*?`", "", page.read_text())):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")
