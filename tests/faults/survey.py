"""Which cases launch which kernels, in a run of the default suite without any fault."""

import bisect
import collections
import itertools
import json
import math
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import poses
from opencl_source import Program


@dataclass
class Case:
    id: str
    status: str
    size: int
    launches: collections.Counter[tuple[str, str, str]] = field(default_factory=collections.Counter)  # Program, kernel, sizes.

    def launch(self) -> set[tuple[str, str]]:
        return {(program, kernel) for program, kernel, _ in self.launches}

    def work_items(self) -> int:
        return sum(count * math.prod(map(int, re.findall(r"(\d+)/", sizes))) for (_, _, sizes), count in self.launches.items())


@dataclass
class Kernel:
    """One text, in all the programs that have it."""

    name: str
    text: str
    programs: set[str] = field(default_factory=set)
    cases: dict[str, list[Case]] = field(default_factory=lambda: collections.defaultdict(list))  # By pose.


def surveyed(build: Path, folder: Path, pose: str, paths: list[str]) -> list[Case]:
    """Runs the suite, unless `folder` has such a run."""
    out, launches = folder / pose, folder / f"{pose}.launches"
    if not (folder / f"{pose}.done").exists():
        print(f"surveying the suite as {pose}", flush=True)
        shutil.rmtree(out, ignore_errors=True)
        launches.unlink(missing_ok=True)
        layer = {"SWAPPER_SOURCES": str(folder / "sources"), "SWAPPER_LAUNCHES": str(launches), "SWAPPER_OUT": str(out)}
        # The journal's size tells a launch's case only if no case is sent ahead.
        command = [str(build / "bin/vclcheck"), "run", *paths, "--backend", "opencl", "--workers", "1", "--exclude-label", "gpu", "--out", str(out)]
        run = subprocess.run(command, check=False, text=True, capture_output=True,
                             env=os.environ | poses.environment(build, pose, layers=("swapper",)) | layer)
        if run.returncode not in (0, int(pose == poses.UNOPTIMISED)):
            sys.exit(f"{run.stdout}{run.stderr}The suite is not green as {pose}, so no catch would mean anything.")
        (folder / f"{pose}.done").touch()
    lines = next(out.glob("*/results.jsonl")).read_bytes().splitlines(keepends=True)
    ends = list(itertools.accumulate(map(len, lines)))
    cases = [Case(result["case"], result["status"], result["size"]) for result in map(json.loads, lines[1:-1])]
    for line, count in collections.Counter(launches.read_text().splitlines()).items():
        journal_size, program, kernel, sizes = line.split()
        cases[bisect.bisect_left(ends, int(journal_size))].launches[program, kernel, sizes] += count
    return cases


class Survey:
    def __init__(self, build: Path, folder: Path, pose_names: list[str], paths: list[str]) -> None:
        (folder / "sources").mkdir(parents=True, exist_ok=True)
        cases = {pose: surveyed(build, folder, pose, paths) for pose in pose_names}
        # A known issue may also cover the cases beside those that show it.
        excused = sorted({f"--filter={case.id.rsplit('/', 1)[0]}/*" for case in cases[pose_names[0]]
                          if case.status in ("xfail", "skip") and not case.id.startswith("defects/")})
        if excused:
            cases[poses.UNOPTIMISED] = surveyed(build, folder, poses.UNOPTIMISED, [*paths, *excused, "--no-known-issues"])
        self.programs = {path.stem: Program(path.read_text()) for path in sorted(folder.glob("sources/*.cl"))}
        by_text: dict[tuple[str, str], Kernel] = {}
        by_place: dict[tuple[str, str], Kernel] = {}
        for key, program in self.programs.items():
            for name in program.kernels():
                text = program.cut_down_to({name})
                kernel = by_place[key, name] = by_text.setdefault((name, "".join(text.split())), Kernel(name, text))
                kernel.programs.add(key)
        for pose, each in cases.items():
            for case in each:
                for place in case.launch() & by_place.keys():
                    by_place[place].cases[pose].append(case)
        self.compiled = [by_text[key] for key in sorted(by_text)]
        self.launched = [kernel for kernel in self.compiled if kernel.cases]
        # Where every case is red by a known issue, there is no right result to change.
        self.judged = [kernel for kernel in self.launched if any(case.status == "pass" for each in kernel.cases.values() for case in each)]

    def coverage(self) -> str:
        compiled, launched = ({kernel.name for kernel in kernels} for kernels in (self.compiled, self.launched))
        return (f"launched {len(launched)} of {len(compiled)} kernel names, and {len(self.launched)} of their "
                f"{len(self.compiled)} variants by type, layout and device\nnever launched: {' '.join(sorted(compiled - launched))}\n"
                f"launched only into known issues: {' '.join(sorted(launched - {kernel.name for kernel in self.judged}))}")
