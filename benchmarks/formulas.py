#!/usr/bin/env python3
"""Times the judging of a formula, from Python and as a whole `vclcheck judge`, beside NumPy's evaluation of it in double."""

import argparse
import functools
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import vclcheck

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/formulas"))
from in_numpy import evaluated
from served import CASES

SHAPES: list[tuple[str, dict[str, tuple[int, ...]]]] = [
    ("layer_norm", {"x": (4096, 4096), "weight": (4096,), "bias": (4096,)}),
    ("attention", dict.fromkeys(("query", "key", "value"), (8, 1024, 64))),
    ("attention", dict.fromkeys(("query", "key", "value"), (32, 1024, 64))),
]


def median_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure(program: Path, op: str, kind: str, shapes: dict[str, tuple[int, ...]], folder: Path) -> None:
    definition = tomllib.loads((CASES / f"{op}.op.toml").read_text())
    formula, scalars = definition["formula"], definition["scalars"]
    operands = {name: np.random.default_rng(i).standard_normal(shape).astype(kind) for i, (name, shape) in enumerate(shapes.items())}
    result = evaluated(formula, scalars, operands, np.dtype(kind).type)
    in_process = median_seconds(functools.partial(vclcheck.assert_correct, op, result, **operands))
    for name, values in (operands | {"result": result}).items():
        np.save(folder / name, values)
    command = [str(program), "judge", op, *(f"{name}.npy" for name in shapes), "--result", "result.npy"]
    judging = median_seconds(functools.partial(subprocess.run, command, cwd=folder, check=True, stdout=subprocess.DEVNULL))
    peak = int(subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=folder, check=True, capture_output=True).stderr) / 1024
    # NumPy is spared the mask that a causal attention needs.
    formula = formula.replace("where(causal, where(tril(ones_like(scores)), scores, -inf), scores)", "scores")
    doubles = {name: values.astype(float) for name, values in operands.items()}
    numpy = median_seconds(lambda: evaluated(formula, scalars, doubles, np.float64))
    size = "x".join(map(str, next(iter(shapes.values()))))
    print(f"{op} {size} in {kind}: NumPy {numpy:.3f} s; from Python {in_process / numpy:.1f} times; "
          f"the command {judging / numpy:.1f} times and {peak:.0f} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--type", default="float32", choices=["float16", "float32", "float64"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for op, shapes in SHAPES:
            measure(options.build.resolve() / "bin/vclcheck", op, options.type, shapes, Path(scratch))


if __name__ == "__main__":
    main()
