"""Lets vclcheck check Python functions without starting Python for each case."""

import json
import os
import subprocess
import tempfile
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

CASES = Path(__file__).resolve().parents[2] / "cases/formulas"
Values = npt.NDArray[Any]
Function = Callable[[dict[str, Any], dict[str, Values]], Values | None]  # From the case and its operands. None declines.


class Bench:
    """A scratch folder whose library's programs hand each case to a function of this process."""

    def __init__(self, program: Path) -> None:
        self.program = program.resolve()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.functions: list[Function] = []
        for pipe in "ask", "answer":
            os.mkfifo(self.folder / pipe)
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self) -> None:
        while True:
            number, name = (self.folder / "ask").read_text().rstrip("\n").split(" ", 1)
            try:
                folder = Path(name)
                operands = {path.stem: np.load(path) for path in folder.glob("*.npy")}
                result = self.functions[int(number)](json.loads((folder / "case.json").read_text()), operands)
                if result is not None:
                    np.save(folder / "result.npy", result)
                code = 77 if result is None else 0
            except Exception:
                traceback.print_exc()
                code = 1
            (self.folder / "answer").write_text(f"{code}\n")

    def library(self, entries: list[tuple[str, Function]]) -> Path:
        """Each entry is the keys of a [[program]] but its command, and its function."""
        self.functions = [function for _, function in entries]
        relay = 'echo "$0 $1" > ask; read code < answer; exit $code'
        path = self.folder / "served.library.toml"
        path.write_text("".join(f"[[program]]\n{keys}\ncommand = ['sh', '-c', '{relay}', '{i}']\n" for i, (keys, _) in enumerate(entries)))
        return path

    def results(self, *arguments: object) -> list[dict[str, Any]]:
        report = self.folder / "results.json"
        report.unlink(missing_ok=True)
        command = [self.program, "run", *arguments, "--json", report]
        run = subprocess.run([str(word) for word in command], cwd=self.folder, capture_output=True, text=True)
        if run.returncode not in (0, 1, 77):
            raise RuntimeError(run.stdout + run.stderr)
        results: list[dict[str, Any]] = json.loads(report.read_text())["results"]
        return results


def show(title: str, results: list[dict[str, Any]]) -> bool:
    """Prints the counts and each red result, and says whether there is none."""
    statuses = [result["status"] for result in results]
    worst = max((r["ratio"] / r["limit"] for r in results if r["status"] == "pass" and r["limit"]), default=0)
    counts = ", ".join(f"{statuses.count(status)} {status}" for status in sorted(set(statuses)))
    print(f"{title}: {counts}; the worst pass used {worst:.2f} of its bound", flush=True)
    red = [result for result in results if result["status"] not in ("pass", "skip", "inconclusive", "xfail")]
    for result in red:
        print(f"  {result['case']}: {result['reason']}")
    return not red
