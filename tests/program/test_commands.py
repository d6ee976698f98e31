"""The contract: commands, selection, exit codes and the result file."""

import re

from support import ProgramTest, roundtrips


class Commands(ProgramTest):
    def test_a_pass_is_exit_0_with_the_fields_of_the_contract(self):
        [result] = self.run_sizes([4], "--seed", "7")
        expected = {"case": "t/c/f32.n4.x-uniform", "device": "opencl-fake-1", "op": "roundtrip", "type": "f32",
                    "status": "pass", "rel_error": 0, "ratio": 0, "limit": 0, "reason": "", "reproducer": None}
        self.assertEqual({key: result[key] for key in expected}, expected)
        self.assertEqual((self.report["format"], self.report["runs"][0]["seed"]), (1, 7))
        self.assertEqual(self.report["devices"][0]["driver"], "1.0")
        self.assertNotEqual(result["input_hash"], self.run_sizes([4], "--seed", "8")[0]["input_hash"])

    def test_nothing_checked_is_exit_77(self):
        self.assertEqual(self.run_sizes([4], code=77, FAKE_CARDS=""), [])
        self.assertIn("opencl: no device: the fake has no card", self.output)
        self.write("d.toml", roundtrips([4]).replace("f32", "f64"))
        [result] = self.results("d.toml", code=77, FAKE_NO_FP64="1")
        self.assertEqual((result["status"], result["reason"]), ("skip", "the device has no fp64"))

    def test_bad_usage_is_exit_2(self):
        self.write("t.toml", roundtrips([4]))
        for arguments in ("--device nope", "--filter nope", "--label nope", "--backend metal", "--seed -1",
                          "--timeout 0", "--timeout nan", "--shard 3/2", "--shard 0/2", "--require tpu", "--repeat 0",
                          "--expect-devices x", "--json no/folder.json", "--known-issues none.toml", "--what",
                          "missing.toml", "--out t.toml"):
            with self.subTest(arguments):
                output = self.vclcheck("run", "t.toml", *arguments.split(), code=2)
                self.assertTrue(any(word in output for word in arguments.split()), output)
        self.vclcheck(code=2)

    def test_a_case_beyond_the_memory_is_a_skip_with_the_numbers(self):
        results = self.run_sizes([4, 2**20], FAKE_MEMORY=str(2**21))
        self.assert_statuses(results, "pass skip")
        self.assertIn("needs 4.0 MiB, and it allows 2.0 MiB", results[1]["reason"])

    def test_requirements_turn_a_run_red(self):
        self.run_sizes([4], "--require", "opencl,f64", "--expect-devices", "2", FAKE_CARDS="ab")
        for arguments, message in [("--require cuda", "cuda is required"), ("--require f64", "has no fp64"),
                                   ("--expect-devices 2", "expected 2 devices, but found 1"),
                                   ("--expect-devices cuda=1", "expected 1 cuda devices")]:
            self.run_sizes([4], *arguments.split(), code=1, FAKE_NO_FP64="1")
            self.assertIn(message, self.report["problems"][0])

    def test_selection_by_device_filter_and_label(self):
        self.write("t.toml", roundtrips([1, 2], 'labels = ["x"]\n') + roundtrips([3]).replace('"c"', '"d"'))
        results = self.results("--label", "x", "--device", "*-2", "--filter", "*.n2.*", "t.toml", FAKE_CARDS="ab")
        self.assertEqual([(r["case"], r["device"]) for r in results], [("t/c/f32.n2.x-uniform", "opencl-fake-2")])

    def test_ids_do_not_depend_on_the_working_directory(self):
        self.write("cases/sub/t.toml", roundtrips([1]))
        self.write("cases/known-issues.toml", "")
        for cwd, path in [(".", "cases"), ("cases", "."), ("cases/sub", "t.toml"), ("cases/sub", "../sub/")]:
            self.assertEqual(self.vclcheck("list", path, cwd=cwd), "sub/t/c/f32.n1.x-uniform\n")

    def test_files_of_one_name_get_different_ids(self):
        for folder in "ab":
            self.write(f"mine/{folder}/t.toml", roundtrips([1]))
        self.assertEqual(re.findall("(?m)^(.*)/c/", self.vclcheck("list", "mine")), ["a/t", "b/t"])

    def test_large_cases_are_left_out_unless_asked_for(self):
        self.assertNotIn("\nlarge/", self.vclcheck("list"))
        self.assertIn("large/gemm-exact/f64.row.m4096", self.vclcheck("list", "--label", "large"))

    def test_shards_split_a_run_without_overlap(self):
        self.write("t.toml", roundtrips(range(1, 100)))
        shards = [self.vclcheck("list", "t.toml", "--shard", f"{i}/3").split() for i in (1, 2, 3)]
        self.assertEqual(sorted(sum(shards, [])), sorted(self.vclcheck("list", "t.toml").split()))
        self.assertGreater(min(map(len, shards)), 20)

    def test_a_matrix_file_is_found_beside_its_case_file_and_its_faults_are_located(self):
        self.write("d/t.toml", '[[case]]\nname="c"\nop="roundtrip"\nx={file="v.csv"}\nexpect=[1, 2]')
        self.write("d/v.csv", "1\n2\n")
        self.assert_statuses(self.results("d"), "pass pass")
        self.write("d/v.csv", "1\n2x\n")
        self.assertIn("d/t.toml:4: x.file: d/v.csv:2: column 1", self.vclcheck("list", "d", code=2))

    def test_devices_says_why_a_backend_has_none(self):
        output = self.vclcheck("devices", "--json", "d.json")
        self.assertRegex(output, "opencl-fake-1 .* 1.0 +yes")
        self.assertIn("cuda: no device: this build has no cuda worker", output)
        self.assertTrue(self.read_json("d.json")["devices"][0]["fp64"])

    def test_bench_times_only_what_passes(self):
        self.write("t.toml", roundtrips([1000, 5]))
        self.vclcheck("bench", "t.toml", "--runs", "4", "--json", "b.json", code=1, FAKE_FAULTS="5=wrong")
        good, bad = self.read_json("b.json")["results"]
        expected = {"runs": 4, "median_seconds": 0.5, "compile_seconds": 2.5, "upload_seconds": 0.25, "gb_per_second": 16e-6}
        self.assertEqual({key: good["timing"][key] for key in expected}, expected)
        self.assertEqual((bad["status"], bad["timing"]), ("fail", None))

    def test_devices_work_at_the_same_time_unless_they_share_a_card(self):
        self.run_sizes([4], "--timeout", "30", FAKE_CARDS="ab", FAKE_FAULTS="4=meets-other-card")
        self.run_sizes([4], FAKE_CARDS="aa", FAKE_FAULTS="4=needs-card-alone")

    def test_one_worker_serves_all_cases(self):
        self.run_sizes(range(1, 200))
        self.assertEqual(len((self.folder / "pids").read_text().split()), 2)  # The other one lists.
