#!/usr/bin/env python3
"""Random formulas must pass on PoCL, on OpenMP, and evaluated by NumPy in float."""

import argparse
import functools
import json
import random
import re
import sys
from pathlib import Path

from in_numpy import evaluated
from served import Bench, show

Shape = tuple[str, ...]
OPERANDS: dict[str, Shape] = {
    "a": ("m", "n"), "b": ("m", "n"), "c": ("m", "k"), "d": ("k", "n"), "s": ("n", "n"), "t": ("m", "m"), "r": ("k", "k"),
    "x": ("n",), "y": ("m",), "z": ("k",),
}
GENERATORS = [
    'gen = "uniform"', 'gen = "normal"', 'gen = "normal"', 'gen = "integers"', 'gen = "uniform", low = 0.1, high = 3', 'gen = "normal", mean = 30',
    'gen = "normal", rows = "constant"', 'gen = "normal", rows = "ladder"', 'gen = "normal", deviation = 0.001', 'gen = "log_uniform", span = 1e4',
]
EXTREMES = ['gen = "special"', 'gen = "whole_range"', 'gen = "normal", rows = "masked"', 'gen = "uniform", near = "overflow"',
            'gen = "uniform", near = "underflow"', 'gen = "whole_range", part = "denormal"', 'gen = "normal", rows = "zero"']
OF_ONE = ["(-{})", "abs({})", "sqrt(abs({}))", "exp(-abs({}))", "exp({})", "log(abs({}) + 0.5)", "tanh({})", "erf({})", "({}) ** 2", "({}) ** 3",
          "(abs({}) + 0.1) ** -1.5", "maximum({}, 0)", "(0.3 * {})", "({} / 7)", "(1 - {})"]
OF_TWO = ["({} + {})", "({} - {})", "({} - {})", "({} * {})", "({} * {})", "({} / {})", "({} / (1 + abs({})))", "maximum({}, {})", "minimum({}, {})"]


class Drawer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def leaf(self, shape: Shape) -> str:
        if not shape:
            return f"{self.random.choice(['sum', 'mean', 'max', 'min'])}({self.random.choice(list(OPERANDS))})"
        fitting = [name for name, own in OPERANDS.items() if own == shape]
        return self.random.choice(fitting or [f"{name}.T" for name, own in OPERANDS.items() if own == shape[::-1]])

    def partner(self, shape: Shape, depth: int) -> str:
        """Something that broadcasts to the shape."""
        if len(shape) == 2 and self.random.random() < 0.25:
            return f"{self.random.choice(['sum', 'mean', 'max', 'min'])}({self.term(shape, depth)}, axis=-1, keepdims=True)"
        return self.term(self.random.choice([shape, shape, shape, shape[1:]]), depth)

    def term(self, shape: Shape, depth: int) -> str:
        pick, other, chance = self.random.choice, self.random.choice("mnk"), self.random.random()
        if depth == 0 or chance < 0.1:
            return self.leaf(shape)
        term = functools.partial(self.term, depth=depth - 1)
        if chance < 0.35:
            return pick(OF_ONE).format(term(shape))
        if chance < 0.65:
            return pick(OF_TWO).format(*self.random.sample([term(shape), self.partner(shape, depth - 1)], 2))
        if chance < 0.72:
            return f"where({term(shape)} {pick(['<', '>', '<=', '>=', '==', '!='])} {self.partner(shape, 0)}, {term(shape)}, {self.partner(shape, 0)})"
        if chance < 0.84:
            return f"({term((*shape[:1], other))} @ {term((other, *shape[1:]))})"
        if chance < 0.9 and shape:
            [square] = [name for name, own in OPERANDS.items() if own == (shape[0], shape[0])]
            return pick([f"solve({square}, {term(shape)})", f"(inv({square}) @ {term(shape)})"])
        if len(shape) == 2:
            return pick([f"tril({term(shape)})", f"tril({term(shape)}, -1)", f"({term(shape[::-1])}).T"])
        along = pick([f"{term((*shape, other))}, axis=-1", f"{term((other, *shape))}, axis=0"])
        return f"{pick(['sum', 'mean', 'max', 'min'])}({along})"

    def case(self, number: int) -> tuple[str, str, str]:
        """The formula, the keys that define it, and the whole case."""
        formula = self.term(self.random.choice([("m", "n"), ("m", "n"), ("m", "n"), ("n",), ()]), self.random.randint(2, 4))
        used = {name: shape for name, shape in OPERANDS.items() if re.search(rf"\b{name}\b", formula)}
        definition = f'formula = "{formula}"\noperands = {{ {", ".join(f"{name} = {json.dumps(shape)}" for name, shape in used.items())} }}\n'
        text = f'[[case]]\nname = "{number}"\n{definition}type = TYPES\n'
        for size in sorted({size for shape in used.values() for size in shape}):
            text += f"{size} = {self.random.choice([1, 2, 3, 5, 8, 17, 33, 70, 130])}\n"
        for name, shape in used.items():
            is_square = len(shape) == 2 and shape[0] == shape[1]
            choices = ['gen = "spd"', 'gen = "general"', 'gen = "uniform"', 'gen = "diag_dominant"'] if is_square else GENERATORS
            text += f"{name} = {{ {self.random.choice(EXTREMES if self.random.random() < 0.1 else choices)} }}\n"
        return formula, definition, text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", action="append", help="in place of PoCL and OpenMP")
    parser.add_argument("--keep", type=Path, help="a case file to write the formulas to")
    options = parser.parse_args()
    drawer, bench = Drawer(options.seed), Bench(options.build / "bin/vclcheck")
    drawn = [drawer.case(number) for number in range(options.count)]
    cases = "\n".join(text for _, _, text in drawn)
    path = (options.keep or bench.folder / "random.toml").resolve()
    path.write_text(cases.replace("TYPES", '["f32", "f64"]'))
    entries = [(f'{keys}type = "f32"', functools.partial(evaluated, formula)) for formula, keys, _ in drawn]
    green = [show("NumPy in f32", bench.results(path, "--filter", "*/f32*", "--library", bench.library(list(entries))))]
    green += [show(f"{device} in f32 and f64", bench.results(path, "--device", device)) for device in options.device or ["opencl-pocl*", "openmp*"]]
    sys.exit(not all(green))


if __name__ == "__main__":
    main()
