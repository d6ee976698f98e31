"""Missing shards, and result files that have lost something."""

import json
from collections import Counter
from xml.etree import ElementTree

from support import SOURCE, ProgramTest, roundtrips


class Completeness(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("t.toml", roundtrips(range(1, 21)))

    def shard(self, name, part, *arguments, **options):
        self.vclcheck("run", "t.toml", "--shard", part, "--json", name, *arguments, **options)

    def journal(self, out="out"):
        self.vclcheck("run", "t.toml", "--out", out, "--json", "whole.json")
        [journal] = self.folder.glob(f"{out}/*/results.jsonl")
        return journal

    def assert_incomplete(self, words, *paths):
        """Returns the number of results that are left."""
        output = self.vclcheck("report", *paths, "--json", "m.json", "--junit", "m.xml", code=1)
        self.assertRegex(output, f"INCOMPLETE: .*{words}")
        merged = self.read_json("m.json")
        self.assertFalse(merged["complete"])
        self.assertRegex(" ".join(gap["message"] for gap in merged["missing"]), words)
        self.assertRegex(ElementTree.parse(self.folder / "m.xml").find(".//error").get("message"), words)
        self.assertEqual(self.vclcheck("report", "m.json", code=1), output)
        return len(merged["results"])

    def test_shards_are_complete_only_together_also_in_steps_and_across_hosts(self):
        for i in (1, 2, 3):
            self.shard(f"{i}.json", f"{i}/3")
        third = self.read_json("3.json")
        third["runs"][0]["host"] = third["devices"][0]["host"] = "elsewhere"
        self.write("3.json", json.dumps(third))
        self.assert_incomplete("shards 2/3, 3/3 of seed 1 are missing", "1.json")
        self.assert_incomplete("shard 3/3 of seed 1 is missing", "1.json", "2.json", "1.json")
        self.vclcheck("report", "m.json", "3.json", "--json", "m.json")
        merged = self.read_json("m.json")
        self.assertEqual((merged["complete"], merged["missing"], len(merged["results"])), (True, [], 20))

    def test_a_shard_of_another_run_or_without_a_device_does_not_stand_in(self):
        self.shard("1.json", "1/2")
        for arguments in (["2/2", "--seed", "2"], ["2/3"], ["2/2", "--filter", "*.n1*"]):
            self.shard("2.json", *arguments)
            self.assert_incomplete("shard 2/2 of seed 1 is missing", "1.json", "2.json")
        self.shard("2.json", "2/2", code=77, FAKE_CARDS="")
        self.assert_incomplete("shard 2/2 of seed 1 is missing", "1.json", "2.json")

    def test_a_shard_may_be_compared_with_the_same_shard(self):
        self.shard("old.json", "1/2")
        self.shard("new.json", "1/2")
        self.shard("all.json", "1/1")
        self.assertIn("the old results are incomplete", self.vclcheck("compare", "old.json", "new.json"))
        self.assertIn("shard 2/2 of seed 1 is missing", self.vclcheck("compare", "all.json", "new.json", code=1))

    def test_a_journal_that_lost_lines_is_incomplete_and_keeps_the_rest(self):
        journal = self.journal()
        lines = journal.read_text().splitlines(keepends=True)
        for kept, words, left in [(lines[:5] + lines[7:], "lost 2 of its 20 results", 18),
                                  (lines[:-2] + lines[-1:], "lost 1 of its 20 results", 19),
                                  (lines[:-3], "has no last line", 18),
                                  (lines[:5] + ["\0\0{x\n"] + lines[6:], "line 6 is garbled", 19)]:
            with self.subTest(words):
                journal.write_text("".join(kept))
                self.assertEqual(self.assert_incomplete(words, "out"), left)

    def test_a_result_file_that_was_cut_is_incomplete(self):
        self.journal()
        text = (self.folder / "whole.json").read_text()
        report = json.loads(text)
        for damaged in (json.dumps(report | {"results": report["results"][:17]}), "\n".join(text.splitlines()[:-4])[:-9]):
            self.assertEqual(self.assert_incomplete("lost 3 of its 20 results", self.write("cut.json", damaged)), 17)

    def test_a_whole_copy_makes_up_for_a_damaged_one(self):
        journal = self.journal()
        journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:9]))
        for paths in (["out", "whole.json"], ["whole.json", "out"]):
            self.assertIn("20 pass\nOK", self.vclcheck("report", *paths))

    def test_an_unreadable_journal_is_named_and_the_rest_is_reported(self):
        self.journal()
        for content in ("", "garbage\n"):
            self.write("out/killed/results.jsonl", content)
            self.assertEqual(self.assert_incomplete("out/killed/results.jsonl", "out"), 20)
        self.assertIn("out/killed/results.jsonl", self.vclcheck("report", "out/killed", code=2))

    def test_files_of_the_first_release_open_whole(self):
        for name in ("results.json", "results.jsonl"):
            self.vclcheck("report", SOURCE / "tests/program/released" / name, "--json", "m.json", code=1)
            merged = self.read_json("m.json")
            self.assertTrue(merged["complete"])
            self.assertEqual(Counter(result["status"] for result in merged["results"]), {"pass": 13, "xfail": 1, "fail": 1})
            self.assertEqual({result["digits"] for result in merged["results"]}, {None})
