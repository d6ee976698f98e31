"""Selects the shipped cases of a bug's operations and types.

`--filter` sees only ids, and an id need not name its operation. So the case files must tell which tables have it.
"""

import functools
import subprocess
import tomllib
from pathlib import Path

from bugs import Bug
from releases import Trouble


@functools.cache
def ops_by_table(prefix: Path) -> dict[str, set[str]]:
    folder, tables = (prefix / "share/vclcheck/cases").resolve(), {}
    for path in folder.rglob("*.toml"):
        for table in tomllib.loads(path.read_text()).get("case", []):
            ops = table.get("op", "formula")
            tables[f"{path.relative_to(folder).with_suffix('')}/{table['name']}"] = {ops} if isinstance(ops, str) else set(ops)
    return tables


@functools.cache
def shipped_ids(prefix: Path) -> list[str]:
    done = subprocess.run([prefix / "bin/vclcheck", "list"], capture_output=True, text=True)
    if done.returncode != 0:
        raise Trouble(f"vclcheck cannot list its cases:\n{done.stderr}")
    return done.stdout.splitlines()


def filters_for(prefix: Path, bug: Bug) -> list[str]:
    """They may let other operations of a table through. Each matches some case, as vclcheck demands."""
    globs = set()
    for table, _, settings in (case.rpartition("/") for case in shipped_ids(prefix)):
        if table not in ops_by_table(prefix):
            raise Trouble(f"no case file has the table {table}")
        if ops_by_table(prefix)[table] & set(bug.ops):
            globs |= {f"{table}/*{type_name}*" for type_name in bug.types if type_name in settings}
    if not globs:
        raise Trouble("no shipped case has these operations and types")
    return sorted(globs)
