"""`report`, `compare` and JUnit."""

import json
from xml.etree import ElementTree

from support import NASTY, ProgramTest


class Reports(ProgramTest):
    def save(self, name, results, **device):
        """A result file with only the fields of the contract. A result is a status or an error."""
        device = {"id": "cuda-a", "backend": "cuda", "name": "A", "vendor": "V", "driver": "1"} | device
        rows = [{"case": case, "device": device["id"], "op": "gemm", "type": "f32", "ratio": 1, "limit": 16, "reason": "", "reproducer": None,
                 "status": value if isinstance(value, str) else "pass", "rel_error": None if isinstance(value, str) else value}
                for case, value in results.items()]
        self.write(name, json.dumps({"format": 1, "devices": [device], "results": rows}))

    def changes(self, code):
        self.vclcheck("compare", "old", "new", "--json", "changes.json", code=code)
        return [(change["kind"], change["case"] or change["device"]) for change in self.read_json("changes.json")["changes"]]

    def test_compare_lists_each_kind_of_change_across_a_driver_update(self):
        self.save("old/r.json", {"breaks": "pass", "worse": "fail", "same": "fail", "fixed": "fail", "skips": "pass", "gone": "pass", "grows": 1e-7, "noise": 1e-9})
        self.save("new/r.json", {"breaks": "fail", "worse": "crash", "same": "fail", "fixed": "pass", "skips": "skip", "grows": 1e-5, "noise": 1e-7}, driver="2")
        self.assertEqual(self.changes(1), [
            ("New failures", "breaks"), ("New failures", "worse"), ("Passes that became skips or inconclusive", "skips"),
            ("Vanished cases", "gone"), ("Errors that grew tenfold and still pass", "grows"), ("Fixes", "fixed")])

    def test_fixes_and_old_failures_are_no_regression(self):
        self.save("old/r.json", {"a": "fail", "b": "fail"}, host="ci-1")
        self.save("new/r.json", {"a": "pass", "b": "fail", "c": "pass"}, host="ci-2", id="cuda-a-moved")
        self.assertEqual(self.changes(0), [("Fixes", "a")])

    def test_a_vanished_node_is_not_mistaken_for_its_twin(self):
        for name, host in [("old/1.json", "n1"), ("old/2.json", "n2"), ("new/2.json", "n2")]:
            self.save(name, {"a": "pass"}, host=host)
        self.assertEqual(self.changes(1), [("Vanished devices", "cuda-a@n1")])

    def test_report_keeps_machines_apart_and_its_output_reads_back(self):
        self.save("1.json", {"a": "pass"}, host="n1")
        self.save("2.json", {"a": "fail"}, host="n2")
        output = self.vclcheck("report", "1.json", "2.json", "--json", "all.json", code=1)
        self.assertRegex(output, "cuda-a@n1 +1 pass\ncuda-a@n2 +1 fail")
        self.assertEqual(self.vclcheck("report", "all.json", code=1), output)

    def test_a_run_that_is_found_twice_counts_once(self):
        self.run_sizes([1, 2], code=1, FAKE_FAULTS="2=nan")
        self.vclcheck("report", ".", "--json", "merged.json", code=1)
        self.assertEqual(self.read_json("merged.json"), self.report)

    def test_merged_files_that_share_a_run_count_it_once(self):
        for n in (1, 2, 4):
            self.run_sizes([n])
            self.write(f"{n}.json", json.dumps(self.report))
        self.vclcheck("report", "1.json", "2.json", "--json", "first.json")
        self.vclcheck("report", "2.json", "4.json", "--json", "second.json")
        self.vclcheck("report", "first.json", "second.json", "--json", "all.json")
        merged = self.read_json("all.json")
        self.assertEqual([result["size"] for result in merged["results"]], [1, 2, 4])
        self.assertEqual(len(merged["runs"]), 3)

    def test_other_files_are_refused(self):
        for text, message in [("{", "no result file"), ("[]", "no result file"), ('{"format": 2}', "format 2")]:
            self.assertIn(message, self.vclcheck("report", self.write("x.json", text), code=2))

    def test_junit_counts_each_kind_and_keeps_text_as_text(self):
        self.run_sizes([1, 2, 4, 2**20], "--junit", "r.xml", code=1, FAKE_FAULTS="2=wrong,4=crash", FAKE_MEMORY="100000", FAKE_NAME=NASTY)
        [suite] = ElementTree.parse(self.folder / "r.xml").getroot()
        self.assertEqual([suite.get(key) for key in ("name", "tests", "failures", "errors", "skipped")], ["opencl-fake-1", "4", "1", "1", "1"])
        self.assertIn("last words <b>&", suite.find(".//error").text)
