#!/usr/bin/env python3
"""Draws one-token mutants of the kernels in examples/kernels, and counts those that a default `vclcheck run` finds."""

import argparse
import collections
import concurrent.futures
import hashlib
import itertools
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from opencl_source import Program
from operators import Edit, edits_of

KERNELS = Path(__file__).resolve().parents[2] / "examples/kernels"
LABELS = tomllib.loads((Path(__file__).parent / "survivors.toml").read_text())
SURVIVED, UNBUILDABLE = "survived", "unbuildable"


def outcome_of(program: Path, source: Path, text: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / source.name).write_text(text)
        library = shutil.copy(source.with_suffix(".library.toml"), folder)
        command = [program, "run", "--library", library, "--device", "opencl-pocl*", "--fail-fast", "--timeout", "30", "--json", "r.json"]
        if subprocess.run(command, cwd=folder, capture_output=True).returncode == 0:
            return SURVIVED
        last = json.loads((folder / "r.json").read_text())["results"][-1]
    return UNBUILDABLE if "does not compile" in last["reason"] else "sanitizer" if last.get("flaw") == "hazard" else str(last["status"])


def drawn(seed: int, texts: dict[Path, str]) -> Iterator[tuple[Path, Edit]]:
    """Draws a kernel, an operator and a place, each evenly, and no mutant twice."""
    draw = random.Random(seed)
    left = {source: list(edits_of(text).values()) for source, text in texts.items()}
    while sources := [source for source in left if any(left[source])]:
        source = draw.choice(sources)
        edits = draw.choice([edits for edits in left[source] if edits])
        yield source, edits.pop(draw.randrange(len(edits)))


def tried(program: Path, source: Path, text: str, edit: Edit) -> tuple[str, str, str]:
    mutant = edit.applied_to(text)
    name = f"{source.stem}-{hashlib.sha256(''.join(mutant.split()).encode()).hexdigest()[:6]}"
    return outcome_of(program, source, mutant), name, edit.shown_in(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()
    program = options.build.resolve() / "bin/vclcheck"
    texts = {source: Program(source.read_text()).text for source in sorted(KERNELS.glob("*.cl"))}
    for source, text in texts.items():
        if outcome_of(program, source, text) != SURVIVED:
            sys.exit(f"{source.name} is red without a mutation, so its mutants would prove nothing.")
    counts: collections.Counter[str] = collections.Counter()
    mutants = drawn(options.seed, texts)
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        # Each round replaces those of the last that did not compile.
        while batch := list(itertools.islice(mutants, options.count - counts.total())):
            for outcome, name, change in pool.map(lambda each: tried(program, each[0], texts[each[0]], each[1]), batch):
                if outcome == SURVIVED:
                    outcome = next((label for label, names in LABELS.items() if name in names), "unclassified")
                if outcome != UNBUILDABLE:
                    counts[outcome] += 1
                    print(f"{outcome} | {name} | {change}", flush=True)
    harmful = counts.total() - counts["equivalent"] - counts["valid"]
    caught = harmful - counts["missed"] - counts["unclassified"]
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    print(f"{caught} of the {harmful} mutants that are not known to be harmless are red: {caught / harmful:.1%}")
    return int(caught < 0.97 * harmful)


if __name__ == "__main__":
    sys.exit(main())
