#!/usr/bin/env python3
"""Scores vclcheck on real bugs of released libraries. docs/real-bugs.md describes the method."""

import argparse
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from bugs import SETS, Bug, load
from releases import Installation, Trouble, install
from running import Harness, Result

RED = ("fail", "flaky", "crash", "error", "timeout")
SHOWN_CASES = 3


@dataclass(frozen=True)
class Score:
    cases: int
    finding: list[str]
    red_on_fixed: list[Result]
    unexplained: list[Result]
    hunted: list[str] | None


def direct_call(bug: Bug, release: Installation, name: str) -> str:
    command = [str(release.python or sys.executable), str(bug.file_of_calls), name, str(release.blas or "")]
    done = subprocess.run(command, env=release.environment, capture_output=True, text=True)
    if done.returncode > 0:
        raise Trouble(f"the direct call could not be made:\n{done.stderr}")
    return "wrong" if done.returncode < 0 else done.stdout.split()[-1]


def shows(bug: Bug, result: Result) -> bool:
    """Two releases may differ by other bugs too, which `status` and `where` keep out."""
    statuses = [bug.status] if bug.status else RED
    return result["status"] in statuses and bug.where.items() <= result["parameters"].items()


def finding_cases(bug: Bug, on_faulty: list[Result], on_fixed: list[Result]) -> list[str]:
    passing = {result["case"] for result in on_fixed if result["status"] == "pass"}
    return [result["case"] for result in on_faulty if shows(bug, result) and result["case"] in passing]


def without_explanation(bug: Bug, fixed: Installation, red: list[Result]) -> list[Result]:
    """A red result is explained by a shipped finding, or by a further direct call that is wrong on the fixed release."""
    globs = [glob for name, globs in bug.further.items() if direct_call(bug, fixed, name) == "wrong" for glob in globs]
    return [result for result in red if not result.get("finding") and not any(fnmatchcase(result["case"], glob) for glob in globs)]


def score(bug: Bug, options: argparse.Namespace) -> Score:
    faulty, fixed = (install(bug, release, options.cache.resolve()) for release in (bug.faulty, bug.fixed))
    if (calls := (direct_call(bug, faulty, bug.name), direct_call(bug, fixed, bug.name))) != ("wrong", "right"):
        raise Trouble(f"the direct call is {calls[0]} on the faulty release, and {calls[1]} on the fixed one")
    with tempfile.TemporaryDirectory() as scratch:
        harness = Harness(options.prefix.resolve(), Path(scratch), bug)
        on_faulty, on_fixed = harness.shipped(faulty), harness.shipped(fixed)
        hunted = None
        if options.hunt:
            files = harness.hunt(faulty, options.hunt)
            hunted = finding_cases(bug, harness.run(faulty, *files), harness.run(fixed, *files)) if files else []
    ran = [result for result in on_fixed if result["status"] != "skip"]
    red = [result for result in ran if result["status"] in RED]
    return Score(len(ran), finding_cases(bug, on_faulty, on_fixed), red, without_explanation(bug, fixed, red), hunted)


def describe(bug: Bug, found: Score, seconds: float) -> None:
    red = found.red_on_fixed
    fixed = f"has {len(red)} red, of which {len(found.unexplained)} are unexplained" if red else "is clear"
    verdict = f"found by {len(found.finding)}" if found.finding else "MISSED by all"
    print(f"{bug.name}: {verdict} of {found.cases} cases; the fixed release {fixed} ({seconds:.0f} s)")
    for heading, cases in ("finds it", found.finding), ("unexplained on the fixed release", [result["case"] for result in found.unexplained]):
        for case in cases[:SHOWN_CASES]:
            print(f"    {heading}: {case}")
    if found.hunted is not None:
        print(f"    the hunt finds it: {found.hunted[0]}" if found.hunted else "    the hunt MISSED it")


def score_set(bugs: list[Bug], options: argparse.Namespace) -> tuple[str, bool]:
    """Gives the set's summary, and whether all its bugs could be scored."""
    scores = []
    for bug in bugs:
        named, start = bug.set_name != "aside" or options.reveal, time.monotonic()
        try:
            scores.append(score(bug, options))
            if named:
                describe(bug, scores[-1], time.monotonic() - start)
        except Trouble as trouble:
            print(f"{bug.name}: NOT SCORED, as {trouble}" if named else "A held-aside bug was NOT SCORED. --reveal says why.")
        sys.stdout.flush()
    summary = f"{len(scores)} of {len(bugs)} bugs are confirmed and scored. The shipped cases find {sum(bool(each.finding) for each in scores)}"
    clear = sum(not each.red_on_fixed for each in scores)
    explained = sum(not each.unexplained for each in scores)
    summary += f". The fixed releases of {clear} are clear, and those of {explained} are clear but for confirmed further defects."
    if options.hunt:
        summary += f" A hunt of {options.hunt:g} s finds {sum(bool(each.hunted) for each in scores)}."
    return summary, len(scores) == len(bugs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="a build folder or an install prefix")
    parser.add_argument("--set", choices=[*SETS, "all"], default="all", help="which bugs to score (default all)")
    parser.add_argument("--only", action="append", metavar="NAME", help="only this bug; may be repeated")
    parser.add_argument("--hunt", type=float, metavar="SECONDS", help="also hunt for so long on each faulty release")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/vclcheck-real-bugs", metavar="DIR", help="where the releases go")
    parser.add_argument("--reveal", action="store_true", help="name the held-aside bugs too, and not only their totals")
    options = parser.parse_args()
    if not (options.prefix / "bin/vclcheck").exists():
        parser.error(f"{options.prefix} has no bin/vclcheck")
    sets = {name: [bug for bug in load(name) if not options.only or bug.name in options.only] for name in SETS if options.set in (name, "all")}
    if unknown := set(options.only or []) - {bug.name for bugs in sets.values() for bug in bugs}:
        parser.error(f"the set has no bug named {', '.join(sorted(unknown))}")
    outcomes = {name: score_set(bugs, options) for name, bugs in sets.items() if bugs}
    print()
    for name, (summary, _) in outcomes.items():
        print(f"{name}: {summary}")
    return 0 if all(complete for _, complete in outcomes.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
