"""Runs vclcheck on one release, with the cases that concern one bug."""

import json
import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bugs import HERE, Bug
from releases import Installation, Trouble
from selection import filters_for

Result = dict[str, Any]
CASE_TIMEOUT_SECONDS = "30"


@dataclass(frozen=True)
class Harness:
    prefix: Path
    scratch: Path
    bug: Bug

    def shipped(self, release: Installation) -> list[Result]:
        # A library file selects its operations and types by itself.
        filters = filters_for(self.prefix, self.bug) if release.blas else []
        return self.run(release, *(word for glob in filters for word in ("--filter", glob)))

    def hunt(self, release: Installation, seconds: float) -> list[str]:
        """Gives the case files of the failures."""
        ops = [self.bug.formula] if self.bug.formula else self.bug.ops
        printed = self.start(release, "hunt", "--duration", str(seconds), *(word for op in ops for word in ("--op", op)))
        return sorted(set(re.findall(r"^Found: (.*\.toml)$", printed, re.MULTILINE)))

    def run(self, release: Installation, *arguments: str) -> list[Result]:
        report = self.scratch / "results.json"
        report.unlink(missing_ok=True)
        printed = self.start(release, "run", "--max-reproducers", "0", "--json", str(report), *arguments)
        if not report.exists() or not (written := json.loads(report.read_text()))["complete"] or written["problems"]:
            raise Trouble(f"vclcheck did not finish:\n{printed[-2000:]}")
        return [result for result in written["results"] if result["op"] in self.bug.ops and result["type"] in self.bug.types]

    def start(self, release: Installation, *arguments: str) -> str:
        library = f"blas={release.blas}" if release.blas else self.library_file()
        options = ["--library", library, "--no-known-issues", "--timeout", CASE_TIMEOUT_SECONDS, "--out", str(self.scratch)]
        command = [str(self.prefix / "bin/vclcheck"), *arguments, *options]
        done = subprocess.run(command, env=release.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        if done.returncode not in (0, 1, 77):
            raise Trouble(f"vclcheck ended with {done.returncode}:\n{done.stdout[-2000:]}")
        return done.stdout

    def library_file(self) -> str:
        bug = self.bug
        further_keys = tomllib.loads((HERE / "adapters.toml").read_text())[str(bug.adapter)]
        command = ["python", str(HERE / "adapters.py"), bug.adapter, *([bug.formula] if bug.formula else [])]
        lines = [f'name = "{bug.adapter}"']
        for op in bug.ops:
            what = f'formula = "{bug.formula}"' if bug.formula else f'op = "{op}"'
            lines += ["[[program]]", what, f"type = {json.dumps(bug.types)}", f"command = {json.dumps(command)}", "stays_alive = true"]
            lines.append(further_keys[op])
        path = self.scratch / f"{bug.adapter}.library.toml"
        path.write_text("\n".join(lines) + "\n")
        return str(path)
