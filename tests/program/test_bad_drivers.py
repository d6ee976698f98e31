"""Crashes, hangs, wrong results and known issues, on a deliberately faulty worker."""

import shutil
from pathlib import Path

from support import PROGRAM, ProgramTest, roundtrips, wait_until

# Smaller cases all go to one worker.
SHARED = 40_000


class BadDrivers(ProgramTest):
    def test_each_fault_costs_one_case(self):
        for fault, status, reason in [
            ("crash", "crash", "SIGSEGV"), ("orphan", "crash", "SIGSEGV"), ("exit", "crash", "exited with code 0"),
            ("garbage", "crash", "corrupt"), ("hang", "timeout", "no answer within 2 s"), ("flood", "timeout", "no answer"),
            ("error", "error", "CL_OUT_OF_RESOURCES"), ("wrong", "fail", "result[0] is"), ("nan", "fail", "nan"),
            ("dropped", "fail", "987654"), ("overrun", "fail", "guard around result"), ("changes-input", "fail", "the input x was changed"),
        ]:
            with self.subTest(fault):
                results = self.run_sizes([1, 2, 4], "--timeout", "2", code=1, FAKE_FAULTS=f"2={fault}")
                self.assert_statuses(results, f"pass {status} pass")
                self.assertIn(reason, results[1]["reason"])
                self.assertLess(len(results[1].get("output", "")), 10000)
                wait_until(lambda: not self.living_workers())

    def test_what_the_driver_printed_is_kept_and_stays_text(self):
        [result] = self.run_sizes([2], code=1, FAKE_FAULTS="2=crash")
        self.assertIn("last words <b>&", result["output"])
        self.assertIn("| last words <b>&", self.output)
        self.assertNotIn("\x1b", self.output)

    def test_three_timeouts_in_a_row_give_the_device_up(self):
        faults = ",".join(f"{n}=hang" for n in (1, 2, 4, 5, 6))
        results = self.run_sizes(range(1, 9), "--timeout", "1", code=1, FAKE_FAULTS=faults)
        self.assert_statuses(results, "timeout timeout pass timeout timeout timeout skip skip")
        self.assertIn("not run", results[-1]["reason"])
        self.assertIn("given up", self.report["problems"][0])

    def test_three_failed_restarts_give_the_device_up(self):
        self.assert_statuses(self.run_sizes(range(1, 6), code=1, FAKE_START="serve-crash"), "crash crash crash skip skip")

    def test_a_crash_or_hang_in_discovery_is_red(self):
        for fault, message in [("crash", "SIGSEGV"), ("hang", "no answer")]:
            self.run_sizes([1], "--timeout", "1", code=1, FAKE_START=f"list-{fault}")
            self.assertIn(message, self.report["problems"][0])
        self.vclcheck("devices", code=1, FAKE_START="list-crash")

    def test_no_pass_is_believed_if_the_canary_passes(self):
        self.assert_statuses(self.run_sizes([1, 2], code=1, FAKE_START="repairs-canary"), "error skip")
        self.assertIn("canary", self.report["problems"][0])

    def test_bench_and_try_also_name_a_device_that_was_given_up(self):
        for command in (["bench", self.write("t.toml", roundtrips([1]))], ["try", "inverse", self.write("a.csv", "2,0\n0,2\n")]):
            self.assertIn("PROBLEM: opencl-fake-1 was given up", self.vclcheck(*command, code=1, FAKE_START="repairs-canary", FAKE_OFFER="inverse"))

    def test_a_result_that_is_right_alone_is_flaky_and_names_its_predecessors(self):
        results = self.run_sizes([1, 2, 4], code=1, FAKE_FAULTS="4=wrong-after-others")
        self.assert_statuses(results, "pass pass flaky")
        self.assertIn("t/c/f32.n2.x-uniform t/c/f32.n1.x-uniform", results[2]["reason"])

    def test_damage_that_strikes_a_later_case_stays_red_and_names_the_culprit(self):
        self.write("k.toml", '[[issue]]\ncase="*.n6.*"\nstatus=["fail", "flaky"]\nreason="a race"\n')
        for fault, symptom, arguments in [("crash", "SIGSEGV", ["--known-issues", "k.toml"]), ("error", "CL_OUT_OF_RESOURCES", []), ("wrong", "result[0] is", [])]:
            results = self.run_sizes([1, 2, 4, 5, 6, 7], *arguments, code=1, FAKE_FAULTS=f"4=leaves-{fault}")
            self.assert_statuses(results, "pass pass pass pass flaky pass")
            for words in (symptom, "passed alone", "culprit is t/c/f32.n4.x-uniform:", "first: t/c/f32.n5.x-uniform t/c/f32.n4"):
                self.assertIn(words, results[4]["reason"])

    def test_a_case_that_inherits_a_crash_shows_its_own_fault(self):
        results = self.run_sizes([1, 2, 4], code=1, FAKE_FAULTS="1=leaves-crash,4=wrong")
        self.assert_statuses(results, "pass pass fail")
        self.assertIn("SIGSEGV", results[2]["reason"])
        self.write("k.toml", '[[issue]]\ncase="*.n4.*"\nstatus="fail"\nreason="why"\n')
        self.assert_statuses(self.run_sizes([1, 2, 4], "--known-issues", "k.toml", code=1, FAKE_FAULTS="1=leaves-crash,4=wrong"), "pass pass flaky")

    def test_devices_on_an_exclusive_card_work_in_shifts(self):
        cards = {"FAKE_CARDS": "aaab", "FAKE_EXCLUSIVE": "1"}
        results = self.run_sizes(range(1, 200), **cards)
        self.assertEqual(([result["status"] for result in results], self.report["complete"]), (["pass"] * 4 * 199, True))
        self.assertEqual(len({(result["device"], result["case"]) for result in results}), 4 * 199)
        self.assertEqual(len((self.folder / "pids").read_text().split()), 1 + 3 + 2 + 4)  # Listing, two trials, the run.
        self.assertEqual(self.vclcheck("bench", self.write("t.toml", roundtrips([1, 2])), **cards).count(" pass "), 8)
        self.assert_statuses(self.run_sizes([1], "--fail-fast", code=1, FAKE_FAULTS="1=wrong", FAKE_CARDS="aa", FAKE_EXCLUSIVE="1"), "fail")

    def test_repeat_finds_an_intermittent_fault(self):
        self.run_sizes([4], FAKE_FAULTS="4=wrong-on-fifth-run")
        for fault, status, wrong, reason in (("wrong-on-fifth-run", "flaky", 1, "only in run 5 of 10"), ("wrong", "fail", 10, "10 of 10 runs went wrong")):
            [result] = self.run_sizes([4], "--repeat", "10", code=1, FAKE_FAULTS="4=" + fault)
            self.assertEqual((result["status"], result["runs"], result["wrong_runs"]), (status, 10, wrong))
            self.assertIn(reason, result["reason"])

    def test_a_case_that_may_crash_has_a_worker_of_its_own(self):
        self.write("k.toml", '[[issue]]\ncase="*.n2.*"\nstatus="crash"\nreason="why"\n')
        results = self.run_sizes([1, 2, 3], "--known-issues", "k.toml", "--timeout", 1, code=1, FAKE_FAULTS="2=crash,3=hang", FAKE_CARDS="c")
        self.assertRegex(results[2]["reason"], r"the latest first: \S*n1\.\S*$")

    def test_on_a_card_such_cases_share_a_second_worker_whose_damage_turns_none_red(self):
        self.write("k.toml", '[[issue]]\ncase=["*.n2.*", "*.n3.*", "*.n4.*"]\nstatus="crash"\nsignal="SIGBUS"\nmay_pass=true\nreason="why"\n')
        self.assert_statuses(self.run_sizes(range(1, 6), "--known-issues", "k.toml"), "pass pass pass pass pass")
        self.assertEqual(len((self.folder / "pids").read_text().split()), 1 + 2)
        for env in ({"FAKE_FAULTS": "2=leaves-crash"}, {"FAKE_EXCLUSIVE": "1"}):
            self.assert_statuses(self.run_sizes(range(1, 6), "--known-issues", "k.toml", **env), "pass pass pass pass pass")
        self.assert_statuses(self.run_sizes(range(1, 6), "--known-issues", "k.toml", code=1, FAKE_FAULTS="4=crash"), "pass pass pass crash pass")

    def test_a_case_that_was_sent_ahead_is_not_blamed_for_the_one_before_it(self):
        faults = {20: ("wrong", "fail"), 21: ("hang", "timeout"), 23: ("crash", "crash"), 25: ("wrong", "fail")}
        for workers, least in (0, 0), (3, 0), (3, SHARED):
            planted = ",".join(f"{least + n}={fault}" for n, (fault, _) in faults.items())
            results = self.run_sizes(range(least + 1, least + 40), "--timeout", 2, "--workers", workers, code=1, FAKE_FAULTS=planted)
            self.assertEqual({r["size"] - least: r["status"] for r in results if r["status"] != "pass"}, {n: each[1] for n, each in faults.items()})

    def test_several_workers_share_a_card_and_each_fault_stays_with_its_case(self):
        for least, fault, status in (SHARED, "wrong", "fail"), (SHARED, "crash", "crash"), (SHARED, "error", "error"), (0, "hang", "timeout"):
            sizes, faulty = range(least + 1, least + 40), least + 20
            results = self.run_sizes(sizes, "--timeout", 1, "--workers", 3, code=1, FAKE_FAULTS=f"{sizes[0]}=needs-card-alone,{faulty}={fault}")
            self.assertEqual([(r["size"], r["status"]) for r in results], [(n, status if n == faulty else "pass") for n in sizes])
        self.assertEqual(self.living_workers(), [])

    def test_a_hang_says_that_other_cases_ran_beside_it(self):
        # The slow cases give a busy host the time to start the workers, and to prepare what is sent ahead.
        faults = "5=slow,10=slow,15=slow,17=slow,20=hang"
        results = self.run_sizes(range(1, 40), "--timeout", 2, "--workers", 3, code=1, FAKE_FAULTS=faults)
        self.assertIn("other cases ran beside it", results[19]["reason"])

    def test_a_large_case_starts_first_and_runs_late_beside_others(self):
        large = 17_000_000
        self.describe_machine(free_mib=65536)
        for workers, place in (3, 6), (1, 0):
            results = self.run_sizes([large, *range(1, 9)], "--workers", workers, code=1, FAKE_FAULTS="7=wrong")
            self.assertEqual([r["size"] for r in results].index(large), place)
            self.assertEqual([r["size"] for r in results if r["status"] != "pass"], [7])
            self.assertEqual(len(results), 9)

    def test_further_workers_start_although_the_first_case_is_skipped(self):
        self.write("k.toml", '[[issue]]\ncase="*.n1.*"\nrun=false\nreason="hangs the machine"\n')
        self.assert_statuses(self.run_sizes(range(1, 4), "--workers", 3, "--known-issues", "k.toml"), "skip pass pass")
        self.assertEqual(len((self.folder / "pids").read_text().split()), 1 + 3)

    def test_further_workers_return_after_a_failure(self):
        def started(cases):
            self.run_sizes(range(1, cases), "--workers", 3, code=1, FAKE_FAULTS="5=crash")
            return len((self.folder / "pids").read_text().split())

        without_return = started(30)
        self.assertEqual(started(120) - without_return, without_return + 2)
        self.assertEqual(self.living_workers(), [])

    def test_a_card_gets_several_cases_at_a_time_only_if_it_allows_that(self):
        sizes = range(SHARED + 1, SHARED + 5)
        slow = {"FAKE_FAULTS": ",".join(f"{n}=needs-card-alone" for n in (*sizes, 1, 2, 3, 4))}
        self.assertIn("flaky", [r["status"] for r in self.run_sizes(sizes, "--workers", 3, code=1, **slow)])
        self.assert_statuses(self.run_sizes(range(1, 5), "--workers", 3, **slow), "pass pass pass pass")
        for workers, env in ((1, {}), (3, {"FAKE_EXCLUSIVE": "1"}), (3, {"FAKE_CARDS": "c"})):
            self.assert_statuses(self.run_sizes(sizes, "--workers", workers, **slow, **env), "pass pass pass pass")

    def test_known_issues(self):
        self.write("k.toml", '[[issue]]\ncase="*.n2.*"\ndriver="1.*"\nstatus="fail"\nreason="why"\n'
                             '[[issue]]\ncase="*.n4.*"\nrun=false\nreason="hangs the machine"\n')
        for fault, arguments, env, code, statuses in [
            ("wrong", [], {}, 77, "xfail skip"), ("crash", [], {}, 1, "crash skip"), ("", [], {}, 0, "xpass skip"),
            ("", ["--strict-xpass"], {}, 1, "xpass skip"), ("wrong", [], {"FAKE_DRIVER": "2.0"}, 1, "fail skip"),
            ("wrong", ["--no-known-issues"], {}, 1, "fail error"),
        ]:
            results = self.run_sizes([2, 4], "--known-issues", "k.toml", *arguments, code=code, FAKE_FAULTS=f"2={fault},4=error", **env)
            self.assert_statuses(results, statuses)

    def test_a_known_issue_says_whether_its_cases_may_pass(self):
        for keys, status in [('status="fail"', "xpass"), ('status="fail"\nmay_pass=true', "pass"), ('status=["fail", "flaky"]', "pass")]:
            self.write("k.toml", f'[[issue]]\ncase="*"\nreason="why"\n{keys}')
            self.assert_statuses(self.run_sizes([1], "--known-issues", "k.toml"), status)

    def test_a_result_that_was_never_written_needs_an_entry_that_says_so(self):
        for keys, code, status in [("", 1, "fail"), ('flaw="unwritten"', 0, "xfail")]:
            self.write("k.toml", f'[[issue]]\ncase="*.n2.*"\nstatus="fail"\nreason="why"\n{keys}')
            results = self.run_sizes([1, 2], "--known-issues", "k.toml", code=code, FAKE_FAULTS="2=dropped")
            self.assert_statuses(results, "pass " + status)
            self.assertEqual(results[1]["flaw"], "unwritten")

    def test_a_reproducer_works_elsewhere_with_the_same_inputs(self):
        self.write("t.toml", roundtrips([100], 'view = "range"').replace('"c"', '"it\'s \\"c\\""'))
        [result] = self.results("t.toml", "--seed", "9", code=1, FAKE_FAULTS="100=wrong")
        self.assertIn("FAIL", self.call("sh", "-c", result["command"], code=1, cwd="workers", FAKE_FAULTS="100=wrong"))
        moved = Path(shutil.move(result["reproducer"], self.folder / "moved"))
        (self.folder / "t.toml").unlink()
        self.assertEqual(sorted(path.name for path in moved.iterdir()),
                         ["README.txt", "actual.npy", "case.toml", "device.json", "expected.npy", "request.bin", "x.npy"])
        self.assertEqual((moved / "expected.npy").read_bytes(), (moved / "x.npy").read_bytes())
        self.assertNotEqual((moved / "actual.npy").read_bytes(), (moved / "x.npy").read_bytes())
        [command] = [line for line in (moved / "README.txt").read_text().splitlines() if "vclcheck run" in line]
        path = f"{PROGRAM.parent}:{self.env['PATH']}"
        self.call("sh", "-c", command + " --json ../again.json", code=1, cwd=moved, FAKE_FAULTS="100=wrong", PATH=path)
        [again] = self.read_json("again.json")["results"]
        self.assertEqual((again["input_hash"], again["reason"]), (result["input_hash"], result["reason"]))

    def test_reproducers_are_capped(self):
        results = self.run_sizes([1, 2, 4], "--max-reproducers", "2", code=1, FAKE_FAULTS="1=wrong,2=crash,4=wrong")
        self.assertEqual([result["reproducer"] is not None for result in results], [True, True, False])
