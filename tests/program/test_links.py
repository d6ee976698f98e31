"""Workers behind a link, on machines that host files and a stand-in for adb describe."""

import json
import signal
import sys

from support import NASTY, ProgramTest, roundtrips, wait_until

# Runs its arguments, and passes their output on, changed as its first argument says.
MEDDLER = """
import glob, os, subprocess, sys, time
how, relay = sys.argv[1], subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE)
while piece := os.read(relay.stdout.fileno(), 1 << 20):
    if how == "older":
        piece = piece.replace(b"VCLINK07", b"VCLINK04")
    # The desk must have the answer before the hanging case.
    if os.path.exists("hanging") and any("/f32.n2." in open(path).read() for path in glob.glob(f"{how}/*/results.jsonl")):
        os.remove("hanging")
        time.sleep(600 if how == "mute" else 0)
        piece = piece[:8] + b"a job prints this" + piece[8:] if how == "garble" else os._exit(255)
    os.write(1, piece)
"""
ADB = """#!/bin/sh
[ "$1 $3 $4" = "-s shell -T" ] && [ $# = 5 ] || exit 64
[ "$2" = "$SERIAL" ] || { echo "adb: device '$2' not found" >&2; exit 1; }
printf '%s\\n' "$5" >> "$FAKE_FOLDER/adb.log"
TMPDIR="$FAKE_FOLDER/the phone" exec sh -c "$5"
"""


class Links(ProgramTest):
    def machine(self, name, *command, file=None):
        text = f"name = {json.dumps(name)}\ncommand = {json.dumps(command or ['env'])}\nworkers = 'workers'"
        return "--on", self.write(f"{file or name}.host.toml", text)

    def meddled(self, how):
        return self.machine("far", sys.executable, str(self.write("meddler.py", MEDDLER)), how)

    def program(self, name, text):
        self.write(f"bin/{name}", text).chmod(0o755)
        self.env["PATH"] = f"{self.folder / 'bin'}:{self.env['PATH']}"

    def test_machines_work_at_the_same_time_and_end_in_one_table(self):
        machines = (*self.machine("one", "env", "FAKE_CARDS=a"), *self.machine("two", "env", "FAKE_CARDS=b"))
        results = self.run_sizes([1, 2], *machines, FAKE_FAULTS="2=meets-other-card")
        self.assert_statuses(results, "pass pass pass pass")
        self.assertEqual([device["host"] for device in self.report["devices"]], ["one", "two"])
        self.assertRegex(self.output, r"(?s)opencl-fake-1@one .*opencl-fake-1@two .*2 of 2 nodes OK")
        self.assertIn("opencl-fake-1@two", self.vclcheck("devices", *machines, "--on", "here"))
        self.assert_statuses(self.run_sizes([1], *machines, "--device", "opencl-fake-1@two"), "pass")

    def test_each_fault_costs_only_its_case_although_the_next_ones_were_sent(self):
        for fault, status, reason in (("crash", "crash", "killed by SIGSEGV"), ("hang", "timeout", "no answer"), ("wrong", "fail", ""),
                                      ("changes-input", "fail", ""), ("flood", "timeout", ""), ("garbage", "crash", "corrupt")):
            with self.subTest(fault):
                results = self.run_sizes(range(1, 8), *self.machine("far"), "--timeout", "2", FAKE_FAULTS=f"3={fault}", code=1)
                self.assert_statuses(results, f"pass pass {status} pass pass pass pass")
                self.assertIn(reason, results[2]["reason"])
                self.assertEqual("last words" in results[2].get("output", ""), fault == "crash")
                self.assertEqual(self.living_workers(), [])

    def test_what_a_login_script_prints_does_no_harm(self):
        chatter = 'printf "Welcome VCL\\0\\377"; echo again >&2; exec "$@"'
        self.assert_statuses(self.run_sizes([1, 2], *self.machine("far", "sh", "-c", chatter, "sh")), "pass pass")

    def test_a_lost_link_costs_one_case_and_is_no_crash(self):
        known = self.write("known", "[[issue]]\ncase = '*'\nstatus = 'error'\nmay_pass = true\nreason = 'no link is a known issue'")
        for how, options in ("cut", ("--known-issues", known)), ("garble", ()), ("mute", ("--timeout", 6)):
            with self.subTest(how):
                results = self.run_sizes(range(1, 6), *self.meddled(how), "--out", how, *options, FAKE_FAULTS="3=hang", code=1)
                self.assert_statuses(results, "pass pass error pass pass")
                self.assertIn("the link to far was lost", results[2]["reason"])
                wait_until(lambda: not self.living_workers())

    def test_a_machine_that_stays_away_is_given_up(self):
        gate = """[ -e gone ] && { echo "No route to host" >&2; exit 255; }; [ -e hanging ] && exit 1
            (until [ -e hanging ] && grep -q /f32.n1. vclcheck-out/*/results.jsonl; do sleep 0.1; done; touch gone; kill $$) >&- 2>&- <&- &
            exec "$@" """
        results = self.run_sizes(range(1, 8), *self.machine("far", "sh", "-c", gate, "sh"), "--workers", 1, FAKE_FAULTS="2=hang", code=1)
        self.assert_statuses(results, "pass error error error skip skip skip")
        self.assertIn("opencl-fake-1@far was given up after three tries to reach its machine", self.output)

    def test_a_machine_that_cannot_be_reached_is_red_beside_good_ones(self):
        far = self.machine("far", "sh", "-c", "echo No route to host >&2; exit 255")
        self.assert_statuses(self.run_sizes([1], *far, "--on", "here", code=1), "pass")
        self.assertIn("far cannot be used: sh exited with code 255: No route to host", self.output)
        self.vclcheck("devices", *far, code=1)
        self.assertIn("far (no case passed)", self.vclcheck("run", "t.toml", *self.machine("far", "env", "FAKE_CARDS="), "--on", "here", code=1))

    def test_another_version_is_refused_by_name(self):
        self.assertIn("it has protocol 4, and this program has protocol 7", self.vclcheck("devices", *self.meddled("older"), code=1))

    def test_no_signal_leaves_a_worker_behind(self):
        self.write("t.toml", roundtrips([1]))
        for number in signal.SIGINT, signal.SIGKILL:
            (self.folder / "hanging").unlink(missing_ok=True)
            process = self.start("run", "t.toml", *self.machine("far", "setsid", "--wait"), FAKE_FAULTS="1=hang")
            wait_until((self.folder / "hanging").exists)
            process.send_signal(number)
            wait_until(lambda: not self.living_workers(), 10)

    def test_baselines_comparisons_and_the_page_name_the_machine(self):
        def machines(bad):
            return [word for name in ("one", "two") for word in self.machine(name, "env", f"FAKE_FAULTS={'1=wrong' * (name == bad)}")]

        self.run_sizes([1, 2], *machines("one"), "--write-known-issues", "known", code=1)
        self.assertIn('host = "one"', (self.folder / "known").read_text())
        self.run_sizes([1, 2], *machines("one"), "--known-issues", "known")
        (self.folder / "results.json").rename(self.folder / "before.json")
        results = self.run_sizes([1, 2], *machines("two"), "--known-issues", "known", code=1)
        self.assert_statuses(results, "xpass pass fail pass")
        self.assertIn("opencl-fake-1@two", self.vclcheck("compare", "before.json", "results.json", code=1))
        self.assertIn("@two", self.call("sh", "-c", results[2]["command"], code=1))
        self.vclcheck("run", results[2]["reproducer"], "--on", "two.host.toml", "--html", "page.html", code=1)
        self.assertIn("opencl-fake-1@two", (self.folder / "page.html").read_text())
        self.assertIn("n = 1", self.vclcheck("shrink", "t.toml", "--on", "two.host.toml"))

    def test_ctest_reaches_every_machine(self):
        self.vclcheck("ctest", "init", self.write("t.toml", roundtrips([1, 2])), self.write("u.toml", roundtrips([3])))
        nasty = self.machine(NASTY, file="-a b'c")[1]
        output = self.call("ctest", "-L", "opencl", VCLCHECK_ON=f"here,{nasty}")
        self.assertRegex(output, r"(?s)5/5 Test.*opencl-fake-1@</script>.* 3 pass")
        self.assertEqual((self.living_workers(), list(self.folder.rglob("pwned"))), ([], []))
        for command in ("false",), ("env", "FAKE_CARDS="):
            self.assertIn("far", self.call("ctest", "-L", "opencl", VCLCHECK_ON=f"here,{self.machine('far', *command)[1]}", code=8))

    def test_adb_gets_its_workers_once(self):
        self.program("adb", ADB)
        self.env["SERIAL"] = "-a b'c:5555"
        for _ in range(2):
            self.assert_statuses(self.run_sizes([1, 2], "--on", "adb://-a b'c:5555"), "pass pass")
        self.assertEqual((self.folder / "adb.log").read_text().count("cat >"), 1)
        [worker] = self.folder.glob("the phone/vclcheck/*/*")
        self.assertEqual({path.stat().st_mode & 0o777 for path in (worker, worker.parent, worker.parents[1])}, {0o700})
        self.assertIn("device 'other' not found", self.vclcheck("devices", "--on", "adb://other", code=1))

    def test_a_machine_without_workers_is_told_how_to_get_them(self):
        self.program("adb", ADB)
        self.program("uname", '#!/bin/sh\n[ "$1" = -s ] && echo Android || echo aarch64')
        self.assertIn("cmake --preset android && cmake --build --preset android", self.vclcheck("devices", "--on", "adb://1", SERIAL="1", code=1))

    def test_bad_addresses_and_files_are_refused(self):
        for where in "board", "ssh://", "ssh://-oProxyCommand=x", "ssh://-l@a", "ssh://a:b", "ssh://a;b", "adb://", "absent.host.toml":
            self.assertIn(where, self.vclcheck("devices", f"--on={where}", code=2))
        for text, words in ("command = 'ssh a'\nworkers = 'w'", ":1: command: must be a list"), ("command = []", "workers: is missing"):
            self.assertIn(words, self.vclcheck("devices", "--on", self.write("bad.host.toml", text), code=2))
        self.assertIn("has the name same too", self.vclcheck("devices", *self.machine("same", file="a"), *self.machine("same", file="b"), code=2))
