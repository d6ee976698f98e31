"""The loop of a [[program]] that stays alive."""

import inspect
import json
import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import in_type
from ._checking import Convert, Skip, outputs_in
from ._entries import keyword_of


def setting_in(value: Any) -> Any:
    """JSON has no complex numbers, and none that are not finite. Only a norm's kind is a word that looks like those."""
    if isinstance(value, dict):
        return complex(float(value["re"]), float(value["im"]))
    return float(value) if value in ("nan", "-nan", "inf", "-inf") else value


def answer(function: Callable[..., Any], convert: Convert | None, folder: Path) -> None:
    case = json.loads((folder / "case.json").read_text())
    arguments = {name: value if name == "kind" else setting_in(value) for name, value in case.items()}
    for path in folder.glob("*.npy"):
        array = in_type(np.load(path), case.get(f"types.{path.stem}", case["type"]))
        arguments[keyword_of(path.stem)] = array if convert is None else convert(array)
    parameters = inspect.signature(function).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    returned = function(**{name: value for name, value in arguments.items() if takes_all or name in parameters})
    names = list(returned) if isinstance(returned, Mapping) else ["result"]
    for name, output in zip(names, outputs_in(returned, names)):
        (folder / f"{name}.npy").write_bytes(output.npy())


def serve(function: Callable[..., Any], /, *, convert: Convert | None = None) -> None:
    """The whole of a program whose library file has `stays_alive = true`. It calls `function` as `check` does."""
    for line in sys.stdin:
        try:
            answer(function, convert, Path(line.rstrip("\n")))
            word = "done"
        except Skip:
            word = "skip"
        except Exception:
            traceback.print_exc()
            word = "error"
        print(f"vclcheck: {word}", flush=True)
