"""The loop of a program that stays alive.

`vclcheck.serve` would do, but it is compiled for one Python, and each release brings its own.
"""

import json
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Case = dict[str, Any]  # The settings and the operands, by name.


class Skip(Exception):
    """The package has no function for this case."""


def read(folder: Path) -> Case:
    settings = json.loads((folder / "case.json").read_text())
    not_finite = {name: float(value) for name, value in settings.items() if name != "kind" and value in ("nan", "-nan", "inf", "-inf")}
    return {**settings, **not_finite, **{path.stem: np.load(path) for path in folder.glob("*.npy")}}


def serve(compute: Callable[[Case], Any]) -> None:
    for line in sys.stdin:
        folder = Path(line.rstrip("\n"))
        try:
            computed = compute(read(folder))
            for name, array in (computed if isinstance(computed, dict) else {"result": computed}).items():
                np.save(folder / f"{name}.npy", array)
            word = "done"
        except Skip:
            word = "skip"
        except Exception:
            traceback.print_exc()
            word = "error"
        print(f"vclcheck: {word}", flush=True)
