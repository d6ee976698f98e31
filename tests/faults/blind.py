#!/usr/bin/env python3
"""Draws one-token mutants of the OpenCL kernels at random, and counts those that the default suite catches."""

import argparse
import collections
import concurrent.futures
import fnmatch
import hashlib
import os
import random
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

import poses
from operators import edits_of
from survey import Kernel, Survey
from trial import BREAKDOWN, RACE, SURVIVED, UNBUILDABLE, WRONG, Trial

LABELS = tomllib.loads((Path(__file__).parent / "survivors.toml").read_text())


@dataclass
class Verdict:
    id: str
    operator: str
    change: str
    outcome: str
    evidence: str
    kernel: Kernel
    mutant: str

    def label(self) -> str:
        return next((label for label, ids in LABELS.items() if self.id in ids), "unclassified")


def tried(build: Path, survey: Survey, kernels: list[Kernel], seed: int, number: int, simulates: bool = True) -> Verdict:
    """Draws a name, then a variant, an operator and a place, each evenly, until the mutant compiles."""
    draw = random.Random(f"{seed}/{number}")
    while True:
        name = draw.choice(sorted({kernel.name for kernel in kernels}))
        kernel = draw.choice([kernel for kernel in kernels if kernel.name == name])
        for _ in range(10 if (edits := edits_of(kernel.text)) else 0):
            operator = draw.choice(sorted(edits))
            edit = draw.choice(edits[operator])
            mutant = edit.applied_to(kernel.text)
            outcome, evidence = Trial(build, survey, kernel).outcome(mutant, simulates)
            if outcome != UNBUILDABLE:
                digest = hashlib.sha256("".join(mutant.split()).encode()).hexdigest()[:6]
                return Verdict(f"{name}-{digest}", operator, edit.shown_in(kernel.text), outcome, evidence, kernel, mutant)


def summary(verdicts: list[Verdict]) -> tuple[str, float]:
    outcomes = collections.Counter(verdict.outcome for verdict in verdicts)
    labels = collections.Counter(verdict.label() for verdict in verdicts if verdict.outcome == SURVIVED)
    caught = len(verdicts) - labels.total()
    harmful = len(verdicts) - labels["equivalent"] - labels["valid"]
    rate = caught / max(harmful, 1)
    lines = [f"{outcome}: {outcomes[outcome]}" for outcome in (WRONG, BREAKDOWN, RACE)]
    lines += [f"survived, {label}: {count}" for label, count in sorted(labels.items())]
    return "\n".join([*lines, f"caught {caught} of {len(verdicts)} mutants, and of the {harmful} not known to be harmless: {rate:.1%}"]), rate


def options_and_kernels(description: str, count: int) -> tuple[argparse.Namespace, Survey, list[Kernel]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("build", type=lambda name: Path(name).resolve(), help="the build folder")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=count, help="how many mutants")
    parser.add_argument("--kernel", default="*", help="a glob for the kernels' names")
    parser.add_argument("--poses", default=",".join(("cpu", *poses.VENDORS)), help="as which devices PoCL runs (default %(default)s)")
    parser.add_argument("--cases", nargs="+", default=[], help="shipped case files, in place of the default suite")
    parser.add_argument("--survey", type=Path, help="a folder that keeps the runs without a fault, for as long as the cases stay the same")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        survey = Survey(options.build, (options.survey or Path(scratch)).resolve(), options.poses.split(","), options.cases)
    print(survey.coverage(), flush=True)
    kernels = [kernel for kernel in survey.judged if fnmatch.fnmatchcase(kernel.name, options.kernel)]
    if not kernels:
        parser.error("no such kernel was launched")
    return options, survey, kernels


def main() -> int:
    options, survey, kernels = options_and_kernels(__doc__, 200)
    verdicts = []
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for verdict in pool.map(lambda number: tried(options.build, survey, kernels, options.seed, number), range(options.count)):
            verdicts.append(verdict)
            detail = verdict.label() if verdict.outcome == SURVIVED else verdict.evidence
            print(f"{verdict.outcome} | {verdict.id} | {verdict.operator} | {verdict.change} | {detail}", flush=True)
    text, rate = summary(verdicts)
    print(text)
    return 0 if rate >= 0.95 else 1


if __name__ == "__main__":
    sys.exit(main())
