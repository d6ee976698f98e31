"""The bugs, as the two data files describe them."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
SETS = ("development", "aside")


@dataclass(frozen=True)
class Release:
    conda: list[str]
    pip: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Bug:
    set_name: str
    name: str
    summary: str
    source: str
    faulty: Release
    fixed: Release
    ops: list[str]
    types: list[str]
    blas: str | None = None
    adapter: str | None = None
    formula: str | None = None
    environment: dict[str, str] = field(default_factory=dict)
    where: dict[str, object] = field(default_factory=dict)
    status: str | None = None
    further: dict[str, list[str]] = field(default_factory=dict)

    @property
    def file_of_calls(self) -> Path:
        if self.set_name == "aside":
            return HERE / "aside_calls.py"
        return HERE / ("blas_calls.py" if self.blas else "package_calls.py")


def load(set_name: str) -> list[Bug]:
    tables = tomllib.loads((HERE / f"{set_name}.toml").read_text())["bug"]
    return [Bug(set_name, **table | {key: Release(**table[key]) for key in ("faulty", "fixed")}) for table in tables]
