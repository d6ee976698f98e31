"""Installs each release into a folder of its own."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bugs import Bug, Release


class Trouble(Exception):
    """What keeps a bug from being scored."""


@dataclass(frozen=True)
class Installation:
    blas: Path | None
    python: Path | None
    environment: dict[str, str]


def succeed(*command: str | Path) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise Trouble(f"{' '.join(map(str, command))} failed:\n{done.stderr}")


def install(bug: Bug, release: Release, cache: Path) -> Installation:
    folder = cache / re.sub(r"[^\w.]+", "-", " ".join(release.conda + release.pip)).strip("-")
    python, finished = folder / "bin/python", folder / "finished"
    if not finished.exists():
        if shutil.which("micromamba") is None:
            raise Trouble("micromamba is needed to install the releases")
        shutil.rmtree(folder, ignore_errors=True)
        succeed("micromamba", "create", "--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge", *release.conda)
        if release.pip:
            succeed(python, "-I", "-m", "pip", "install", "--only-binary=:all:", *release.pip)
        finished.touch()
    # The caller's Python packages must not stand in for the release's.
    environment = os.environ | {"PYTHONPATH": "", "PYTHONNOUSERSITE": "1", "PYTHONDONTWRITEBYTECODE": "1"} | bug.environment
    if bug.blas is not None:
        return Installation(folder / bug.blas, None, environment)
    return Installation(None, python, environment | {"PATH": f"{python.parent}{os.pathsep}{environment['PATH']}"})
