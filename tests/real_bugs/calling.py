"""What the direct calls share. They use nothing of vclcheck.

A file of direct calls has a function for each bug, which returns whether the result is right. A BLAS is called through ctypes
alone, because NumPy would load a second one.
"""

import ctypes
import mmap
import sys
from collections.abc import Callable, Iterable, Mapping
from ctypes import CDLL, byref, c_double, c_float, c_int, c_size_t, c_void_p
from typing import Any


def floats(values: Iterable[float]) -> Any:
    listed = list(values)
    return (c_float * len(listed))(*listed)


def doubles(values: Iterable[float]) -> Any:
    listed = list(values)
    return (c_double * len(listed))(*listed)


def before_a_protected_page(array: Any) -> Any:
    copy = type(array).from_buffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), mmap.PAGESIZE - ctypes.sizeof(array))
    copy[:] = array
    CDLL(None).mprotect(c_void_p(ctypes.addressof(copy) + ctypes.sizeof(copy)), c_size_t(mmap.PAGESIZE), 0)
    return copy


def library() -> CDLL:
    return CDLL(sys.argv[2])


def call(name: str, *arguments: object, gives: Any = None) -> Any:
    routine = getattr(library(), f"{name}_")
    routine.restype = gives
    lengths = [c_size_t(len(each)) for each in arguments if isinstance(each, bytes)]  # Fortran's hidden arguments.
    return routine(*(byref(c_int(each)) if isinstance(each, int) else each for each in arguments), *lengths)


def answer(functions: Mapping[str, Callable[[], object]]) -> None:
    print("right" if functions[sys.argv[1].replace("-", "_")]() else "wrong")
