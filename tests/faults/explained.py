#!/usr/bin/env python3
"""Plants random mutants as faults of PoCL's optimiser, and holds what `vclcheck explain` says against the truth."""

import concurrent.futures
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import poses
from blind import Verdict, options_and_kernels, tried
from opencl_source import Program
from survey import Survey
from trial import Trial


@dataclass
class Account:
    id: str
    names_kernel: bool
    blame: str
    exits: tuple[int, ...]  # Of repro.c, with the fault and without.
    evidence: list[str]


def explained(build: Path, survey: Survey, verdict: Verdict) -> Account:
    pose, case = verdict.evidence.split(": ")
    kernel, trial = verdict.kernel, Trial(build, survey, verdict.kernel)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trial.plant(verdict.mutant, folder)
        (folder / f"{kernel.name}.cl").write_text(verdict.mutant)
        function = Program(kernel.text).functions[kernel.name]
        clean = os.environ | poses.environment(build, pose, layers=("swapper",))
        faulty = clean | {"SWAPPER_CHANGES": name, "SWAPPER_ORIGINAL": "".join(kernel.text[function.start : function.end].split())}
        run = subprocess.run([*trial.command("explain", [case]), "--timeout=20", "--repeat=2", f"--out={folder}/out", f"--json={folder}/said.json"],
                             check=False, env=faulty, capture_output=True, text=True)
        if run.returncode != 0:
            return Account(verdict.id, False, "unknown", (), [run.stdout + run.stderr])
        said = json.loads((folder / "said.json").read_text())
        exits: tuple[int, ...] = ()
        if said["repro"]:
            subprocess.run(["cc", said["repro"], "-lOpenCL", "-lm", "-o", folder / "repro"], check=True)
            exits = tuple(subprocess.run([folder / "repro"], check=False, env=env, capture_output=True).returncode for env in (faulty, clean))
        return Account(verdict.id, said["kernel"] == kernel.name, said["blame"], exits, [said["case"], *said["evidence"]])


def main() -> int:
    options, survey, kernels = options_and_kernels(__doc__, 40)

    def account_of(place: int) -> Account:
        """Draws until the suite kills a mutant on PoCL with its optimiser."""
        for number in range(place, sys.maxsize, options.count):
            verdict = tried(options.build, survey, kernels, options.seed, number, simulates=False)
            if verdict.evidence.partition(":")[0] in ("cpu", *poses.VENDORS):
                break
        return explained(options.build, survey, verdict)

    accounts = []
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for account in pool.map(account_of, range(options.count)):
            accounts.append(account)
            print(f"{account.id} | {'named' if account.names_kernel else 'NOT NAMED'} | {account.blame} | repro.c exits with {account.exits}", flush=True)
            if (account.names_kernel, account.blame, account.exits) != (True, "driver", (1, 0)):
                print("".join(f"    {line}\n" for line in account.evidence), end="", flush=True)
    named, blames = sum(account.names_kernel for account in accounts), [account.blame for account in accounts]
    programs = [account.exits for account in accounts if account.exits]
    print(f"named {named} of {len(accounts)} kernels; blamed the driver {blames.count('driver')} times, nobody {blames.count('unknown')} "
          f"times and the library {blames.count('library')} times; {programs.count((1, 0))} of {len(programs)} programs exit with 1 and 0")
    return 0 if named >= 0.9 * len(accounts) and "library" not in blames and set(programs) == {(1, 0)} else 1


if __name__ == "__main__":
    sys.exit(main())
