"""The guaranteed digits, in the result file and the table."""

import json

from support import ProgramTest, roundtrips


class Digits(ProgramTest):
    def merge(self, *results):
        rows = [{"case": f"c{i}", "device": "d", "op": "gemm", "type": "f32", "status": "pass"} | result for i, result in enumerate(results)]
        self.write("r.json", json.dumps({"format": 1, "devices": [{"id": "d"}], "results": rows}))
        self.output = self.vclcheck("report", "r.json", "--json", "m.json")
        return [(result["digits"], result.get("exact")) for result in self.read_json("m.json")["results"]]

    def test_a_run_records_them_for_all_that_was_judged(self):
        self.write("t.toml", roundtrips([1, 2**20]).replace('"f32"', '["f32", "f64"]'))
        results = self.results("t.toml", FAKE_MEMORY="100000")
        self.assertCountEqual([(r["status"], r["digits"], r.get("exact")) for r in results],
                              [("pass", 7.2, True), ("pass", 16.0, True), ("skip", None, None), ("skip", None, None)])

    def test_they_have_one_decimal_and_an_exact_check_has_those_of_its_type(self):
        exact = [{"type": name, "digits": 0, "exact": True} for name in ("c32", "f64", "i32")]
        self.assertEqual(self.merge({"digits": 5.678}, {"digits": 0.97, "status": "inconclusive"}, {"status": "skip"}, *exact),
                         [(5.7, None), (0.9, None), (None, None), (7.2, True), (16.0, True), (9.3, True)])

    def test_the_table_shows_the_fewest_of_each_operation_and_precision(self):
        self.merge({"digits": 5.1}, {"digits": 4.2, "type": "c32"}, {"digits": 13, "type": "f64"}, {"digits": 0.2, "status": "inconclusive"},
                   {"op": "copy", "digits": 7.2, "exact": True})
        self.assertIn("digits that a pass guarantees", self.output)
        self.assertRegex(self.output, r"\| +f32 +f64\n +copy .*\| +exact +\.\n +gemm .*\| +4\.2 +13\.0\n")
