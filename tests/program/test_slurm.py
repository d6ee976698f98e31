"""The job-array script, on a private one-node Slurm that talks only over loopback."""

import getpass
import socket
import subprocess
import tempfile

from support import PROGRAM, SOURCE, ProgramTest, roundtrips, wait_until


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Slurm(ProgramTest):
    def setUp(self):
        super().setUp()
        state = self.enterContext(tempfile.TemporaryDirectory())
        settings = {
            "ClusterName": "test", "SlurmctldHost": "localhost(127.0.0.1)", "SlurmctldPort": free_port(), "SlurmdPort": free_port(),
            "SlurmUser": getpass.getuser(), "SlurmdUser": getpass.getuser(), "AuthType": "auth/munge", "AuthInfo": f"socket={state}/munge",
            "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny", "ProctrackType": "proctrack/pgid", "TaskPlugin": "task/none",
            "StateSaveLocation": state, "SlurmdSpoolDir": state, "SlurmctldPidFile": f"{state}/c.pid", "SlurmdPidFile": f"{state}/d.pid",
            "ReturnToService": 2, "MpiDefault": "none", "SchedulerParameters": "sched_interval=1,batch_sched_delay=0",
        }
        lines = [f"{key}={value}" for key, value in settings.items()]
        lines += ["NodeName=up NodeHostname=localhost NodeAddr=127.0.0.1",
                  f"NodeName=down NodeHostname=nowhere NodeAddr=127.0.0.1 Port={free_port()} State=DOWN",
                  "PartitionName=all Nodes=ALL Default=YES"]
        self.env["SLURM_CONF"] = str(self.write("slurm.conf", "\n".join(lines) + "\n"))
        self.env["PATH"] = f"{PROGRAM.parent}:{self.env['PATH']}:/usr/sbin"
        self.call("mungekey", "--create", f"--keyfile={state}/key")
        munge_files = [f"--{option}={state}/{name}" for option, name in
                       [("socket", "munge"), ("key-file", "key"), ("pid-file", "m.pid"), ("seed-file", "seed")]]
        for daemon in (["munged", "--foreground", "--force", *munge_files], ["slurmctld", "-D"], ["slurmd", "-D", "-N", "up"]):
            process = subprocess.Popen(daemon, env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            self.addCleanup(process.wait)
            self.addCleanup(process.terminate)
        wait_until(lambda: "idle" in subprocess.run(["sinfo", "-n", "up"], env=self.env, capture_output=True, text=True).stdout)

    def test_results_are_gathered_and_a_failure_or_a_silent_node_is_red(self):
        script = SOURCE / "ctest_scripts/slurm.sh"
        self.write("my cases.toml", roundtrips([1, 2]))
        self.assertIn("opencl-fake-2  2 pass", self.call(script, "good", "up", "my cases.toml", FAKE_CARDS="ab"))
        self.assertEqual(len(self.read_json("good/results.json")["results"]), 4)
        self.assertIn("1 pass, 1 fail", self.call(script, "bad", "up", "my cases.toml", code=1, FAKE_FAULTS="2=wrong"))
        output = self.call(script, "half", "up,down", "my cases.toml", code=1, VCLCHECK_SLURM_WAIT="120")
        self.assertIn("2 pass", output)
        self.assertIn("down checked nothing", output)
        self.assertTrue(output.endswith("1 of 2 nodes OK; not OK: down\n"), output)

    def test_a_soak_is_gathered_too(self):
        del self.env["VCLCHECK_WORKER_DIR"]
        if not (PROGRAM.parents[1] / "libexec/vclcheck/vclcheck-worker-openmp").exists():
            self.skipTest("the OpenMP worker was not built")
        output = self.call(SOURCE / "ctest_scripts/slurm.sh", "burn", "up", "soak", "--duration", 1, "--memory", "16MiB", "--backend", "openmp")
        self.assertRegex(output, r"(?s)soak/gemm/f64 +pass.*1 of 1 nodes OK")
        self.assertGreater(self.read_json("burn/results.json")["results"][0]["soak"]["operations"], 0)
