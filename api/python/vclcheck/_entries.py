"""Describes a Python function as a library file would describe a program."""

import inspect
import json
import os
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._judging import Operation
from .lib import _core


def toml(value: Any) -> str:
    if isinstance(value, np.generic):
        return toml(value.item())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{toml(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(map(toml, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def keyword_of(name: str) -> str:
    """A sparse operand comes as a_starts, a_columns and a_values."""
    return name.replace(".", "_")


def names_taken(function: Callable[..., Any], operands: list[str], settings: list[str]) -> list[str] | None:
    """None, if it takes any."""
    known = {keyword_of(name): name for name in operands + settings if name != "result"}
    usage = f"the function gets its arguments by these names: {', '.join(known)}"
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        raise TypeError(f"{usage}; wrap it in a lambda that names them") from None
    for each in parameters:
        is_needed = each.default is each.empty and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
        if is_needed and (each.name not in known or each.kind is each.POSITIONAL_ONLY):
            raise TypeError(f"{usage}; it needs {each.name!r}")
    if any(each.kind is each.VAR_KEYWORD for each in parameters):
        return None
    taken = [known[each.name] for each in parameters if each.name in known]
    if not set(taken) & set(operands):
        raise TypeError(f"{usage}; it takes none of the operands")
    return taken


class Entry:
    """The function's cases, and the names that it is called with."""

    def __init__(self, function: Callable[..., Any], operation: Operation, seed: int, keys: dict[str, Any]) -> None:
        word = os.fspath(operation)
        if _core.is_formula(word):
            names = list(dict.fromkeys(re.findall(r"(?<![\w.])[A-Za-z_]\w*(?!\w|\s*[(=])", word)))
            settings = [name for name in names if name in keys.get("scalars", {}) or name in ("alpha", "beta", "epsilon")]
            operands = [name for name in names if name not in settings]
        else:
            operands, settings = _core.names_of(word)
        self.taken = names_taken(function, operands, settings)
        self.settings = settings if self.taken is None else [name for name in settings if name in self.taken]
        keys = keys | {"formula" if _core.is_formula(word) else "op": word, "command": ["function"], "args": self.taken or settings}
        text = "[[program]]\n" + "".join(f"{toml(key)} = {toml(value)}\n" for key, value in keys.items())
        try:
            self.cases = _core.Cases(text, seed)
        except ValueError as error:
            raise ValueError(re.sub(r"^function\.library\.toml:\d+: ", "", str(error))) from None
        if not self.cases.all:
            raise ValueError(f"no case of {word} fits the function, its types and its `where`")
