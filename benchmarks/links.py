#!/usr/bin/env python3
"""Times the default suite on this machine, over ssh on loopback, and with 50 ms added to each round trip."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/faults"))
import loopback


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="for `vclcheck run`")
    options = parser.parse_args()
    program = options.build.resolve() / "bin/vclcheck"
    kernels = {"POCL_CACHE_DIR": os.environ.get("POCL_CACHE_DIR", f"{Path.home()}/.cache/pocl/kcache")}
    with tempfile.TemporaryDirectory() as scratch, loopback.server(Path(scratch), 0.05, kernels):
        variables = os.environ | kernels | {"PATH": f"{scratch}/bin:{os.environ['PATH']}"}
        subprocess.run([program, "devices", "--on", "ssh://direct"], env=variables, check=True)
        seconds = []
        for title, where in ("here", "here"), ("over ssh", "ssh://direct"), ("with 50 ms more", "ssh://wired"):
            start = time.perf_counter()
            subprocess.run([program, "run", "--on", where, *options.arguments], cwd=scratch, env=variables, check=True, stdout=subprocess.DEVNULL)
            seconds.append(time.perf_counter() - start)
            print(f"{title}: {seconds[-1]:.1f} s, {seconds[-1] / seconds[0]:.2f} times", flush=True)


if __name__ == "__main__":
    main()
