#!/usr/bin/env python3
"""Repeats the draw of the held-aside third, and says whether aside.toml holds it. It names no bug."""

import random
import sys

from bugs import SETS, load

SEED = 20261231


def main() -> int:
    bugs = [bug for name in SETS for bug in load(name)]
    candidates = sorted(bug.name for bug in bugs if not bug.known_beforehand)
    drawn = set(random.Random(SEED).sample(candidates, len(bugs) // 3))
    same = drawn == {bug.name for bug in load("aside")}
    print(f"The seed {SEED} draws {len(drawn)} of {len(candidates)} candidates among {len(bugs)} bugs.")
    print("aside.toml holds them." if same else "aside.toml holds others.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
