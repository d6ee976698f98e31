"""What the direct calls share."""

import mmap
import os
from collections.abc import Callable, Iterator
from ctypes import CDLL, c_size_t, c_void_p
from typing import Any

import numpy as np
import numpy.typing as npt

Values = npt.NDArray[Any]
Findings = Iterator[tuple[str, object, object]]  # The call, what it gave, and what is right.
NAN, INF = float("nan"), float("inf")
NO_RESERVE = 0x4000


def at(values: Values) -> c_void_p:
    return c_void_p(values.ctypes.data)


def floats(*values: float) -> Values:
    return np.array(values, np.float32)


def survives(call: Callable[[], object]) -> bool:
    if (child := os.fork()) == 0:
        call()
        os._exit(0)
    return os.waitpid(child, 0)[1] == 0


def before_a_protected_page(count: int, kind: type[Any] = np.float32) -> Values:
    pages: Values = np.frombuffer(mmap.mmap(-1, 2 * mmap.PAGESIZE), kind).reshape(2, -1)
    CDLL(None).mprotect(at(pages[1]), c_size_t(mmap.PAGESIZE), 0)
    return pages[0, -count:]


def untouched(count: int, kind: type[Any]) -> Values:
    return np.frombuffer(mmap.mmap(-1, count * np.dtype(kind).itemsize, mmap.MAP_PRIVATE | NO_RESERVE), kind)


def some_random(shape: tuple[int, ...], kind: type[Any], count: int = 100) -> Iterator[Values]:
    """Column-major, with parts between -1 and 1."""
    random = np.random.default_rng(1)
    for _ in range(count):
        real, imaginary = random.uniform(-1, 1, (2, *shape))
        yield np.asfortranarray(real + 1j * imaginary if np.dtype(kind).kind == "c" else real, kind)


def loss_of_orthogonality(vectors: Values) -> float:
    return float(np.nan_to_num(abs(vectors.conj().T @ vectors - np.eye(len(vectors))).max(), nan=INF))
