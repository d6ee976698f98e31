#!/usr/bin/env python3
"""Runs a command with PoCL or Oclgrind as the only OpenCL driver, posing as a vendor's GPU."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

VENDORS = ("amd", "nvidia", "intel")
UNOPTIMISED = "unoptimised"  # For the kernels that PoCL gets wrong when it optimises.
OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")


def environment(build: Path, pose: str, oclgrind: bool = False, layers: tuple[str, ...] = ()) -> dict[str, str]:
    """`pose` is a vendor, UNOPTIMISED or "cpu". No GPU driver is loaded, so no fault can hang a card."""
    # LD_PRELOAD splits at spaces, so the folder goes on the search path.
    search_path = [str(build / "tests"), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    return {
        "LD_LIBRARY_PATH": ":".join(search_path),
        "LD_PRELOAD": " ".join(f"libvclcheck_{layer}.so" for layer in (*layers, "poser")),
        "OCL_ICD_VENDORS": str(OCLGRIND) if oclgrind else "/etc/OpenCL/vendors/pocl.icd",
        "POCL_DEVICES": "pthread",
        "POSE_VENDOR": "amd" if pose == UNOPTIMISED else pose if pose in VENDORS else "",
        "POCL_EXTRA_BUILD_FLAGS": "-cl-opt-disable" if pose == UNOPTIMISED else "",
        # Optimised code has instructions that Oclgrind lacks, and loads that look like races.
        **({"OCLGRIND_DATA_RACES": "1", "OCLGRIND_LOCAL_MEM_SIZE": "65536", "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable"} if oclgrind else {}),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oclgrind", action="store_true", help="and look for races and invalid accesses")
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("vendor", choices=VENDORS)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    posed = environment(options.build.resolve(), options.vendor, options.oclgrind)
    return subprocess.run(options.command, env=os.environ | posed, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
