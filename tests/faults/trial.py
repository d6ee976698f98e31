"""Runs the cases that launch a kernel with a mutant in its place: on PoCL, and then under Oclgrind."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import poses
from survey import Case, Kernel, Survey

WRONG, BREAKDOWN, RACE, SURVIVED, UNBUILDABLE = "wrong result", "crash or timeout", "race or invalid access", "survived", "unbuildable"
MOST_SIMULATED_TABLES = 3
MOST_SIMULATED_ITEMS = 1e6  # Beyond, Oclgrind runs only the first and the last work-group of a launch.


class Trial:
    def __init__(self, build: Path, survey: Survey, kernel: Kernel) -> None:
        self.build, self.survey, self.kernel = build, survey, kernel

    def plant(self, text: str, folder: Path) -> None:
        for program in self.kernel.programs:
            (folder / f"{program}.{self.kernel.name}.cl").write_text(text)

    def command(self, verb: str, ids: list[str]) -> list[str]:
        files = sorted({str(self.build / f"share/vclcheck/cases/{case.rsplit('/', 2)[0]}.toml") for case in ids})
        return [str(self.build / "bin/vclcheck"), verb, *files, *(f"--filter={case}" for case in ids), "--backend=opencl"]

    def run(self, text: str, pose: str, cases: list[Case], oclgrind: bool) -> tuple[str, str, set[str]]:
        """The outcome, the first red case, and Oclgrind's complaints about this kernel."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            self.plant(text, folder)
            # Oclgrind has no cache, so it gets only the kernels that will run.
            used = {place for case in cases for place in case.launch()} if oclgrind else set()
            for program in {program for program, _ in used}:
                kernels = {kernel for other, kernel in used if other == program}
                if kernels <= set(self.survey.programs[program].kernels()):
                    (folder / f"{program}.cl").write_text(self.survey.programs[program].cut_down_to(kernels))
            command = [*self.command("run", [case.id for case in cases]),
                       "--fail-fast", "--max-reproducers=0", f"--timeout={120 if oclgrind else 20}", f"--out={folder}", f"--json={folder}/results.json"]
            command += ["--no-known-issues"] if pose == poses.UNOPTIMISED else []
            layer = {"SWAPPER_CHANGES": name, "OCLGRIND_LOG": f"{folder}/log", "OCLGRIND_MAX_ERRORS": "20000"}
            is_partial = oclgrind and cases[0].work_items() > MOST_SIMULATED_ITEMS
            layer |= {"OCLGRIND_QUICK": "1"} if is_partial else {}
            run = subprocess.run(command, check=False, capture_output=True, text=True, errors="replace",
                                 env=os.environ | poses.environment(self.build, pose, oclgrind, ("swapper",)) | layer)
            if (folder / "unbuildable").exists():
                return UNBUILDABLE, "", set()
            if run.returncode not in (0, 1, 77):
                raise RuntimeError(run.stdout + run.stderr)
            log = (folder / "log").read_text(errors="replace") if (folder / "log").exists() else ""
            complaints = {" ".join(re.findall(r"(?m)^(?:Invalid \w+|\S+ data race|Work-group divergence)|At line \d+", report))
                          for report in re.split(r"\n(?=\S)", log) if re.search(rf"Kernel: +{self.kernel.name}\n", report)}
            for result in json.loads((folder / "results.json").read_text())["results"]:
                if result["status"] in ("fail", "flaky", "crash", "timeout", "error") and not is_partial:
                    return WRONG if result["ratio"] is not None or result.get("not_finite") else BREAKDOWN, result["case"], complaints
            return SURVIVED, "", complaints

    def distinct_runs(self) -> list[tuple[str, list[Case]]]:
        """A pose adds nothing where it launches the kernel as an earlier one did. Telling cases come first."""
        seen: set[tuple[str, str]] = set()
        first, later = [], []
        for pose, cases in self.kernel.cases.items():
            shapes = [{(case.id, sizes) for _, name, sizes in case.launches if name == self.kernel.name} for case in cases]
            new = sorted((case for case, shape in zip(cases, shapes) if case.status == "pass" and (shape - seen or pose == poses.UNOPTIMISED)), key=lambda c: len(c.launch()))
            seen.update(*shapes)
            first.append((pose, new[:200]))
            later += [(pose, new[start : start + 2000]) for start in range(200, len(new), 2000)]
        return [(pose, cases) for pose, cases in first + later if cases]

    def simulated_cases(self) -> tuple[str, list[Case]]:
        """As a GPU launches them: small ones from different tables, one with no padding, the one with most launches, and the largest."""
        pose = max(self.kernel.cases, key=lambda pose: sum(case.status == "pass" for case in self.kernel.cases[pose]) * (1 if pose == "cpu" else 2))
        affordable = [case for case in self.kernel.cases[pose] if case.launches.total() <= 300 and case.size < 50000 and case.status == "pass"]
        affordable.sort(key=lambda c: (c.work_items() > MOST_SIMULATED_ITEMS, c.size > 2000, c.size < 100, "view-" not in c.id, c.launches.total(), c.size))
        by_table: dict[str, Case] = {}
        for case in affordable:
            by_table.setdefault(case.id.rsplit("/", 1)[0], case)
        unpadded = [case for case in affordable if case.size % 128 == 0][:1]
        busiest = sorted((case for case in affordable if case.size <= 2000), key=lambda c: -sum(count for place, count in c.launches.items() if place[1] == self.kernel.name))[:1]
        largest = sorted((case for case in affordable if case.size <= 2000), key=lambda c: -c.size)[:1]
        chosen = [*list(by_table.values())[:MOST_SIMULATED_TABLES], *unpadded, *busiest, *largest]
        return pose, list({case.id: case for case in chosen}.values())

    def outcome(self, mutant: str, simulates: bool = True) -> tuple[str, str]:
        for pose, cases in self.distinct_runs():
            outcome, case, _ = self.run(mutant, pose, cases, oclgrind=False)
            if outcome != SURVIVED:
                return outcome, f"{pose}: {case}"
        pose, cases = self.simulated_cases()
        for simulated in cases if simulates else []:
            outcome, _, complaints = self.run(mutant, pose, [simulated], oclgrind=True)
            if outcome == UNBUILDABLE:
                return outcome, ""
            if outcome != WRONG and not complaints:
                continue
            before, _, old_complaints = self.run(self.kernel.text, pose, [simulated], oclgrind=True)
            if before == SURVIVED and outcome == WRONG:
                return WRONG, f"Oclgrind: {simulated.id}"
            if complaints - old_complaints:
                return RACE, f"{min(complaints - old_complaints)}: {simulated.id}"
        return SURVIVED, ""
