#!/usr/bin/env python3
"""How many one-token mutants of the shipped formulas do the shipped f32 cases catch?"""

import argparse
import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from in_numpy import evaluated
from served import CASES, Bench, Values

ALIKE = [["+", "-", "*", "/", "@", "**"], ["sum", "mean", "max", "min"], ["abs", "sqrt", "exp", "log", "tanh", "erf", "tril", "ones_like", ""],
         ["maximum", "minimum"], ["True", "False"], [".T", ""], ["0", "1", "2", "0.5"], ["inf", "0", "1"]]


def mutants_of(definition: dict[str, Any]) -> Iterator[str]:
    formula = definition["formula"]
    variables = [*definition["operands"], *definition.get("scalars", {}), *re.findall(r"^(\w+) =", formula, re.MULTILINE)]
    for token in re.finditer(r"\.T\b|[\d.]*\d|\w+|\*\*|\S", formula):
        group = [word for words in [*ALIKE, variables] if token[0] in words for word in words]
        yield from (formula[: token.start()] + other + formula[token.end() :] for other in group if other != token[0])
        if token[0] == "-" and formula[token.end()] != " ":
            yield formula[: token.start()] + formula[token.end() :]


def on_a_normal_input(formula: str, definition: dict[str, Any], kind: type[Any]) -> Values:
    sizes, values = {"m": 48, "n": 256, "k": 64, "v": 64}, np.random.default_rng(1)
    operands = {name: values.standard_normal([sizes[size] for size in shape], np.float32) for name, shape in definition["operands"].items()}
    return evaluated(formula, definition.get("scalars", {}), operands, kind)


def is_valid(mutant: str, definition: dict[str, Any]) -> bool:
    """One that Python refuses, or that gives another shape, needs no judge."""
    try:
        return on_a_normal_input(mutant, definition, np.float32).shape == on_a_normal_input(definition["formula"], definition, np.float32).shape
    except Exception:
        return False


def fate_of(mutant: str, definition: dict[str, Any], bench: Bench) -> str:
    """A mutant changes the result if it is caught, or if it does so in double on the input of any case."""
    differs = False

    def function(case: dict[str, Any], operands: dict[str, Values]) -> Values | None:
        nonlocal differs
        right = evaluated(definition["formula"], case, operands, np.float64)
        try:
            in_double = evaluated(mutant, case, operands, np.float64).reshape(right.shape)
        except Exception:
            return None
        differs |= not np.allclose(in_double, right, 1e-9, 1e-9 * abs(right[np.isfinite(right)]).max())
        return evaluated(mutant, case, operands).reshape(right.shape)

    name = definition["name"]
    library = bench.library([(f'op = "{name}"\ntype = "f32"\nargs = {list(definition.get("scalars", []))}', function)])
    file = CASES / f"{name.removeprefix('log_').replace('_', '-')}.toml"
    results = bench.results(file, "--library", library, "--filter", "*/f32.*", "--fail-fast")
    return "caught" if any(result["status"] == "fail" for result in results) else "missed" if differs else "equivalent"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    definitions = [tomllib.loads(path.read_text()) for path in sorted(CASES.glob("*.op.toml"))]
    valid = [(mutant, each) for each in definitions for mutant in mutants_of(each) if is_valid(mutant, each)]
    bench, changing, caught, by_tolerances = Bench(options.build / "bin/vclcheck"), 0, 0, 0
    drawn = random.Random(options.seed).sample(valid, min(options.count, len(valid)))
    for mutant, definition in drawn:
        fate = fate_of(mutant, definition, bench)
        if fate != "caught":
            print(f"{fate}: {definition['name']}: {set(mutant.splitlines()) - set(definition['formula'].splitlines())}", flush=True)
        right = on_a_normal_input(definition["formula"], definition, np.float64).astype(np.float32)
        # The defaults of torch.testing.assert_close for float.
        is_close = np.allclose(on_a_normal_input(mutant, definition, np.float32), right, rtol=1.3e-6, atol=1e-5)
        changing, caught, by_tolerances = changing + (fate != "equivalent"), caught + (fate == "caught"), by_tolerances + (fate != "equivalent" and not is_close)
    print(f"{len(drawn)} of {len(valid)} valid mutants were drawn, and {changing} change the result")
    print(f"the cases catch {caught} ({caught / changing:.1%}); assert_close's tolerances on one normal input catch {by_tolerances} ({by_tolerances / changing:.1%})")
    raise SystemExit(caught < 0.97 * changing)


if __name__ == "__main__":
    main()
