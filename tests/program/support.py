"""Runs the built program in a scratch folder, on fake workers unless a test asks for real ones."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VCLCHECK_BUILD", SOURCE / "build"))
PROGRAM = Path(os.environ.get("VCLCHECK_PROGRAM", BUILD / "bin/vclcheck"))
NASTY = "</script><img src=x onerror=alert(1)>]=]]]>${X};\"'&$(touch pwned)"


def roundtrips(sizes, extra=""):
    return f'[[case]]\nname = "c"\nop = "roundtrip"\ntype = "f32"\nn = {list(sizes)}\nx = {{ gen = "uniform" }}\n{extra}'


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


class ProgramTest(unittest.TestCase):
    fake_backends = ("opencl",)
    patience = 800

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="vclcheck test ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(("VCLCHECK_", "CTEST_"))}
        if self.fake_backends:
            (self.folder / "workers").mkdir()
            self.env |= {"VCLCHECK_WORKER_DIR": str(self.folder / "workers"), "FAKE_FOLDER": str(self.folder)}
            self.describe_machine()
        for backend in self.fake_backends:
            (self.folder / f"workers/vclcheck-worker-{backend}").symlink_to(BUILD / "tests/fake_worker")

    def describe_machine(self, free_mib=8192):
        """From now on the program sees this memory, and only the cards of `add_card`."""
        self.env["VCLCHECK_SYSTEM_ROOT"] = str(self.folder / "system")
        self.write("system/proc/meminfo", f"MemTotal: 99999999 kB\nMemAvailable: {free_mib * 1024} kB\n")

    def add_card(self, address, vendor, answers=True):
        folder = f"system/sys/bus/pci/devices/{address}"
        for name, text in {"vendor": hex(vendor), "class": "0x030000", "device": "0x1234"}.items():
            self.write(f"{folder}/{name}", text + "\n")
        (self.folder / folder / "config").write_bytes(b"\x02\x10\x34\x12" if answers else b"\xff" * 4)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def read_json(self, name):
        return json.loads((self.folder / name).read_text(), parse_constant=self.fail)

    def call(self, *command, code=0, cwd=".", **env):
        """Returns all that the command printed."""
        run = subprocess.run(
            [str(word) for word in command], cwd=self.folder / cwd, env=self.env | env,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=self.patience,
        )
        self.assertEqual(run.returncode, code, run.stdout)
        return run.stdout

    def vclcheck(self, *arguments, **options):
        return self.call(PROGRAM, *arguments, **options)

    def results(self, *arguments, **options):
        self.output = self.vclcheck("run", *arguments, "--json", self.folder / "results.json", **options)
        self.report = self.read_json("results.json")
        return self.report["results"]

    def run_sizes(self, sizes, *arguments, **options):
        return self.results(self.write("t.toml", roundtrips(sizes)), *arguments, **options)

    def assert_statuses(self, results, expected):
        self.assertEqual(" ".join(result["status"] for result in results), expected, self.output)

    def start(self, *arguments, **env):
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, env=self.env | env, stdout=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def journal_has(self, words):
        return any(words in path.read_text() for path in self.folder.glob("vclcheck-out/*/results.jsonl"))

    def recovered(self):
        self.assertIn("INCOMPLETE", self.vclcheck("report", "vclcheck-out", "--json", "r.json", code=1))
        return self.read_json("r.json")["results"]

    def living_workers(self):
        def lives(pid):
            try:
                return Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
            except OSError:
                return False

        return list(filter(lives, (self.folder / "pids").read_text().split()))
