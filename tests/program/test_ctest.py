"""Discovery, labels and the table, through the real ctest."""

import contextlib
import http.server
import json
import re
import subprocess
import threading
from pathlib import Path
from xml.etree import ElementTree

from support import NASTY, PROGRAM, SOURCE, ProgramTest, roundtrips, wait_until


class CTest(ProgramTest):
    fake_backends = ("opencl", "cuda")

    def setUp(self):
        super().setUp()
        self.write("cases/group/t.toml", 'labels = ["mine", "not-cuda"]\n' + roundtrips([1, 2]))
        self.vclcheck("ctest", "init", "cases")

    def listed_tests(self, *arguments, **env):
        listed = json.loads(self.call("ctest", "--show-only=json-v1", *arguments, **env))["tests"]
        return {test["name"]: {p["name"]: p["value"] for p in test["properties"]} for test in listed
                if test["name"] not in ("a case passed", "labels that select nothing here")}

    def test_a_backend_label_selects_exactly_its_backend(self):
        self.assertEqual(list(self.listed_tests("-L", "opencl")), ["opencl-fake-1/group/t"])
        self.assertEqual(list(self.listed_tests("-L", "cuda", FAKE_CARDS="ab")), ["cuda-fake-1/group/t", "cuda-fake-2/group/t"])
        self.assertEqual(self.listed_tests()["opencl-fake-1/group/t"]["LABELS"], ["group", "mine", "not-cu", "nvidia", "opencl", "opencl-fake-1", "vclcheck"])

    def test_a_card_is_locked_across_backends_and_a_cpu_declares_its_processors(self):
        tests = self.listed_tests(FAKE_CARDS="ac")
        self.assertEqual(tests["opencl-fake-1/group/t"]["RESOURCE_LOCK"], tests["cuda-fake-1/group/t"]["RESOURCE_LOCK"])
        self.assertEqual(tests["cuda-fake-2/group/t"].get("PROCESSORS", 1), int(self.call("nproc")))
        self.call("ctest", "-j16", FAKE_FAULTS="2=needs-card-alone")

    def test_the_table_follows_a_run_and_shows_only_that_run(self):
        self.assertRegex(self.call("ctest"), r"(?s)roundtrip +2 +\| +0.*cuda-fake-1 +2 pass")
        output = self.call("ctest", "-L", "opencl")
        self.assertIn("opencl-fake-1  2 pass", output)
        self.assertNotIn("cuda-fake-1", output)
        self.assertNotIn("roundtrip", self.call("ctest", "-N"))

    def test_a_backend_with_no_device_is_one_skipped_test_that_says_why(self):
        self.assertRegex(self.call("ctest"), "openmp: no device: this build has no openmp worker .*Skipped")

    def test_a_call_in_which_no_case_passes_is_red(self):
        for label, env in [("openmp", {}), ("opencl", {"FAKE_CARDS": ""}), ("opencl", {"FAKE_MEMORY": "1"}), ("intel", {}), ("clblast", {})]:
            with self.subTest(label, **env):
                self.assertIn("no case passed", self.call("ctest", "-L", label, code=8, **env))

    def test_a_vendors_label_selects_its_cards_and_not_its_processors(self):
        self.assertEqual(list(self.listed_tests("-L", "amd", FAKE_CARDS="ac", FAKE_NAME="AuthenticAMD")), ["opencl-fake-1/group/t", "cuda-fake-1/group/t"])

    def test_the_tests_of_a_call_share_their_workers_and_leave_none(self):
        self.write("cases/u.toml", roundtrips([3]))
        self.write("cases/v.toml", roundtrips([4]))
        self.call("ctest", "-L", "opencl")
        listings, servers = 2 + 1, 1
        self.assertEqual((len((self.folder / "pids").read_text().split()), self.living_workers()), (listings + servers, []))
        (self.folder / "pids").unlink()
        self.call("ctest", "-L", "opencl", VCLCHECK_WORKERS="3")
        spares = 2
        self.assertEqual((len((self.folder / "pids").read_text().split()), self.living_workers()), (listings + 3 + spares, []))
        for workers in "13":
            self.assertIn("cuda-fake-1    4 pass", self.call("ctest", FAKE_EXCLUSIVE="1", VCLCHECK_WORKERS=workers))
        output = self.call("ctest", "-L", "opencl", "--output-on-failure", code=8, FAKE_FAULTS="1=leaves-crash")
        self.assertRegex(output, "(?s)SIGSEGV.*passed alone.*the cases of earlier tests.*3 pass, 1 flaky")

    def test_a_killed_ctest_leaves_no_worker(self):
        self.write("cases/u.toml", roundtrips([3]))
        with subprocess.Popen(["ctest", "-L", "opencl"], cwd=self.folder, env=self.env | {"FAKE_FAULTS": "3=hang"}, stdout=subprocess.DEVNULL) as ctest:
            wait_until((self.folder / "hanging").exists)
            ctest.kill()

        def still_runs(process):
            with contextlib.suppress(OSError):
                return bytes(self.folder) in (process / "cmdline").read_bytes()

        wait_until(lambda: not any(map(still_runs, Path("/proc").glob("[0-9]*"))) and not self.living_workers(), seconds=20)

    def test_a_new_file_runs_at_once_and_is_red_if_its_expect_is_wrong(self):
        self.write("cases/new.toml", '[[case]]\nname="c"\nop="roundtrip"\nx=[1, 2]\nexpect=[1, 3]')
        self.assertIn("result[1] is 2, but `expect` says 3", self.call("ctest", "-L", "opencl", code=8))

    def test_a_bad_file_is_a_failing_test_beside_the_others(self):
        self.write("cases/bad.toml", "[[case]]\nnmae = 1")
        output = self.call("ctest", "-L", "opencl", "--output-on-failure", code=8)
        self.assertIn("bad.toml:2: nmae: unknown key; did you mean 'name'?", output)
        self.assertIn("opencl-fake-1  2 pass", output)

    def test_requirements_and_broken_discovery_turn_ctest_red(self):
        self.call("ctest", VCLCHECK_REQUIRE="opencl,cuda,f64", VCLCHECK_EXPECT_DEVICES="2")
        self.call("ctest", "-L", "openmp", code=8, VCLCHECK_REQUIRE="openmp")
        for env in [{"VCLCHECK_EXPECT_DEVICES": "3"}, {"VCLCHECK_EXPECT_DEVICES": "opencl=2"}, {"VCLCHECK_SEED": "x"},
                    {"VCLCHECK_REQUIRE": "f64", "FAKE_NO_FP64": "1"}, {"FAKE_START": "list-crash"}]:
            self.call("ctest", "-L", "opencl", code=8, **env)

    def test_large_cases_need_asking_for(self):
        self.write("cases/big.toml", 'labels = ["large"]\n' + roundtrips([9]))
        self.assertEqual(self.listed_tests("-L", "large"), {})
        self.assertIn("opencl-fake-1  1 pass", self.call("ctest", "-L", "large", VCLCHECK_LARGE="1"))

    def test_names_stay_text_in_cmake(self):
        self.write(f"cases/{NASTY.replace('/', '')}.toml", f"labels = [{json.dumps(NASTY)}]\n" + roundtrips([4]))
        self.assertIn("opencl-fake-1  3 pass", self.call("ctest", "-L", "opencl", FAKE_NAME=NASTY))
        self.assertEqual(list(self.folder.rglob("pwned")), [])

    def test_init_keeps_its_hands_off_another_projects_files(self):
        self.write("other/CTestTestfile.cmake", "theirs")
        self.vclcheck("ctest", "init", cwd="other", code=2)
        self.assertEqual((self.folder / "other/CTestTestfile.cmake").read_text(), "theirs")

    def test_the_dashboard_submits_the_errors_as_measurements(self):
        uploads = {}

        class CDash(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_PUT(self):
                uploads[re.search(r"_(\w+)\.xml", self.path)[1].split("_")[-1]] = self.rfile.read(int(self.headers["Content-Length"]))
                body = b"<cdash><status>OK</status><message></message></cdash>"
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), CDash)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        command = ["ctest", "-S", SOURCE / "ctest_scripts/dashboard.cmake", f"-DPROGRAM={PROGRAM}", "-DCASES=cases", "-DLABEL=opencl"]
        self.call(*command)
        self.assertEqual(uploads, {})
        url = f"-DSUBMIT_URL=http://127.0.0.1:{server.server_port}/submit.php?project=vclcheck"
        self.call(*command, url, code=255, FAKE_FAULTS="2=wrong", no_proxy="127.0.0.1")
        test = ElementTree.fromstring(uploads["Test"]).find("Testing/Test")
        measurements = {m.get("name"): m.findtext("Value") for m in test.iter("NamedMeasurement")}
        self.assertEqual((test.get("Status"), measurements["fail"]), ("failed", "1"))
        self.assertTrue(0 < float(measurements["rel_error roundtrip f32"]) < 2e-7)
