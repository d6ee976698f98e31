from collections.abc import Callable
from typing import Literal, overload

Setting = bool | int | float | str | complex

version: str

class HostArray:
    @overload
    def __init__(self, capsule: object, /) -> None: ...
    @overload
    def __init__(self, buffer: object, type: str, /) -> None: ...
    def npy(self) -> bytes: ...

class Judgement:
    status: Literal["pass", "fail", "inconclusive"]
    reason: str
    type: str
    ratio: float
    limit: float
    rel_error: float
    digits: float

class Case:
    id: str
    parameters: dict[str, Setting]
    def type_of(self, operand: str, /) -> str: ...

class Trial:
    misfit: str
    operands: dict[str, bytes]
    outputs: list[str]
    def judge(self, outputs: list[HostArray], /) -> Judgement: ...

class Cases:
    all: list[Case]
    def __init__(self, entry: str, seed: int, /) -> None: ...
    def trial(self, case: Case, /) -> Trial: ...
    def smallest(self, case: Case, still_fails: Callable[[Case], bool], /) -> Case: ...

def judge(operation: str, result: HostArray, operands: dict[str, HostArray], settings: dict[str, Setting], /) -> Judgement: ...
def is_formula(word: str, /) -> bool: ...
def names_of(operation: str, /) -> tuple[list[str], list[str]]: ...
