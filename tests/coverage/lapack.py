#!/usr/bin/env python3
"""Measures how much of the reference BLAS and LAPACK the shipped cases reach."""

import argparse
import json
import os
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
# What backends/libraries/blas calls. A name that a type lacks is passed over.
STEMS = """axpy copy dot dotu dotc gemm gemv ger geru gerc nrm2 asum rot scal swap symm symv hemm hemv syrk syr2k herk her2k
    trmm trmv trsm trsv lange getrf getri getrs potrf potri potrs sytrf sytri sysv hetrf hetri hesv geqrf gesvd gesdd gesvj
    syev syevd syevr heev heevd heevr gels gelsd gelss gelsy""".split()
ROUTINES = [letter + stem for stem in STEMS for letter in "sdcz"]
ROUTINES += "isamax idamax icamax izamax scasum dzasum scnrm2 dznrm2 csrot zdrot sgeev dgeev".split()
MODULES = ["la_constants", "la_xisnan"]


def build(source: Path, folder: Path) -> Path:
    """Compiles those routines and all that they can call into one shared object."""
    files = {file.stem: file for part in ("INSTALL", "SRC", "BLAS/SRC") for file in (source / part).glob("*.[fF]*")}
    files["dlamc3"], files["slamc3"] = files["dlamch"], files["slamch"]

    def compiled(file: Path) -> Path:
        target = folder / f"{file.stem}.o"
        if not target.exists():
            subprocess.run(["gfortran", "-c", "-O0", "-fPIC", "-frecursive", "--coverage", file, "-o", target], cwd=folder, check=True)
        return target

    objects = [compiled(files[name]) for name in MODULES]
    wanted = {*ROUTINES, "ilaver"}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        while new := list(pool.map(compiled, {files[name] for name in wanted & files.keys() if folder / f"{files[name].stem}.o" not in objects})):
            objects += new
            wanted = {word.removesuffix("_") for word in subprocess.check_output(["nm", "-uj", *new], text=True).split()}
    library = folder / "libcovered.so"
    subprocess.run(["g++", "-c", "-fPIC", HERE / "keep_counts.cpp", "-o", folder / "keep_counts.obj"], check=True)
    (folder / "objects").write_text("\n".join(map(str, [*objects, folder / "keep_counts.obj"])))
    subprocess.run(["gfortran", "-shared", "--coverage", f"@{folder / 'objects'}", "-o", library], check=True)
    return library


def counts_in(folder: Path) -> dict[str, Counter[str]]:
    """For each routine, its lines and branches, and how many of them were reached."""
    found: dict[str, Counter[str]] = {}
    notes = sorted(file.name for file in folder.glob("*.gcno"))
    printed = subprocess.run(["gcov", "--branch-probabilities", "--json-format", "--stdout", *notes], cwd=folder, capture_output=True, check=True)
    for report in printed.stdout.splitlines():
        for file in json.loads(report)["files"]:
            count = found.setdefault(Path(file["file"]).stem, Counter())
            for line in file["lines"]:
                count.update(lines=1, lines_reached=int(line["count"] > 0), branches=len(line["branches"]),
                             branches_reached=sum(branch["count"] > 0 for branch in line["branches"]))
    return found


def show(title: str, counts: list[Counter[str]]) -> None:
    total = sum(counts, Counter[str]())
    shares = [f"{total[f'{kind}_reached'] / total[kind]:.1%} of {total[kind]:,} {kind}" for kind in ("lines", "branches")]
    print(f"{title}: {len(counts)} files, {', '.join(shares)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, or the prefix of an installation")
    parser.add_argument("source", type=Path, help="what `apt-get source lapack` unpacks; the objects go into it")
    parser.add_argument("--missed", type=int, default=20, help="how many of the files with the most lines left to list")
    options = parser.parse_args()
    folder = options.source.resolve() / "covered"
    folder.mkdir(exist_ok=True)
    library = build(options.source.resolve(), folder)
    for old in folder.glob("*.gcda"):
        old.unlink()
    subprocess.run([options.build / "bin/vclcheck", "run", f"--library=blas={library}", "--out", folder / "out"],
                   env={**os.environ, "LD_PRELOAD": str(library)}, stdout=subprocess.DEVNULL, check=False)
    counts = counts_in(folder)
    show("All that can be called", list(counts.values()))
    show("Those that were entered", [count for count in counts.values() if count["lines_reached"] > 0])
    for name, count in sorted(counts.items(), key=lambda item: item[1]["lines_reached"] - item[1]["lines"])[: options.missed]:
        print(f"  {name}: {count['lines_reached']} of {count['lines']} lines")


if __name__ == "__main__":
    main()
