"""Direct calls for the defects that structure, magnitude and huge increments bring out in a BLAS or a LAPACK."""

from collections.abc import Callable
from ctypes import CDLL, c_float
from typing import Any

import numpy as np
from arrays import NAN, Findings, Values, at, before_a_protected_page, floats, loss_of_orthogonality, some_random, survives, untouched

Call = Callable[..., Any]
LENGTH = 1 << 16
ONE, ZERO = np.ones(1, np.complex128), np.zeros(1, np.complex128)


def room() -> Values:
    return np.zeros(2 * LENGTH)


def of_the_blas(library: CDLL, call: Call) -> Findings:
    x = np.array([1, complex(NAN, 1), complex(1, NAN), 2j], np.complex64)
    call("cscal", 4, np.zeros(1, x.dtype), x, 1)
    yield "cscal by 0 of 1, NaN + i, 1 + NaN i, 2i keeps two NaN", np.isnan(x).sum(), 2

    def upper_product() -> None:
        a, x, y = (before_a_protected_page(count, np.complex128) for count in (9, 3, 3))
        call("zhemv", b"U", 3, ONE, a, 3, x, 1, ZERO, y, 1)

    yield "an upper zhemv of order 3, with its operands before protected pages, returns", survives(upper_product), True

    def product_of_six_rows() -> None:
        call("zgemv", b"N", 6, 3, ONE, np.ones(18, ONE.dtype), 6, before_a_protected_page(3, np.complex128), 1, ZERO, room(), 1)

    yield "zgemv 6x3, with x before a protected page, returns", survives(product_of_six_rows), True

    step = (5 << 29) // 8
    far: Values = untouched(9 * step, np.complex64)
    one = np.ones(1, np.complex64)
    if hasattr(library, "cblas_cdotu_sub"):
        x = before_a_protected_page(17, np.complex64)
        yield ("cdotu of 9 values with an increment of 2, before a protected page, returns",
               survives(lambda: library.cblas_cdotu_sub(9, at(x), 2, at(x), 2, at(one))), True)
    yield ("sger with an increment of -5 * 2^26 returns",
           survives(lambda: call("sger", 9, 9, floats(1), far, -step, floats(*range(9)), 1, np.zeros(81, np.float32), 9)), True)
    far.view(np.float32)[::step] = 1
    yield ("strmv with an increment of 5 * 2^26 returns",
           survives(lambda: call("strmv", b"L", b"N", b"N", 9, np.ones(81, np.float32), 9, far, step)), True)


def of_the_drivers(call: Call) -> Findings:
    info = np.zeros(1, np.int32)
    yield "slange of a 3x3 of 4e15", call("slange", b"F", 3, 3, np.full(9, 4e15, np.float32), 3, room(), gives=c_float), 1.2e16
    yield "slange of the row 8e-20, 8e-20, 8e-20, 8e-20", call("slange", b"F", 1, 4, floats(*[8e-20] * 4), 1, room(), gives=c_float), 1.6e-19
    yield "slange of the row inf, 1, -inf", call("slange", b"F", 1, 3, floats(np.inf, 1, -np.inf), 1, room(), gives=c_float), np.inf

    def jacobi_fails(a: Values) -> bool:
        a[::3] = 0
        values = np.zeros(19)
        call("zgesvj", b"G", b"N", b"N", 19, 19, a, 19, values, 0, room(), 19, room(), LENGTH, room(), LENGTH, info)
        return bool(info[0] != 0 or np.isnan(values).any())

    yield "zgesvj fails for so many of 100 matrices with zero rows", sum(map(jacobi_fails, some_random((19, 19), np.complex128))), 0

    a = np.array([3e-41 + 1e-41j, 4e-41], np.complex64)
    call("cgeqrf", 2, 1, a, 2, room(), room(), LENGTH, info)
    yield "cgeqrf of 3e-41 + 1e-41 i over 4e-41 is finite", np.isfinite(a).all(), True

    def misses_singular_values(a: Values) -> bool:
        tiny, values = np.asfortranarray(np.ldexp(a, -1035)), np.zeros(5)
        right = np.linalg.svd(np.ldexp(tiny, 1035), compute_uv=False)
        call("dgesvd", b"S", b"S", 5, 5, tiny, 5, values, room(), 5, room(), 5, room(), LENGTH, info)
        return not np.allclose(np.ldexp(values, 1035), right, atol=1e-6)

    yield "dgesvd is wrong for so many of 100 denormal 5x5", sum(map(misses_singular_values, some_random((5, 5), np.float64))), 0

    def loses_vectors(start: Values) -> bool:
        normal, spread = start[:, 0].astype(float), 1 + np.ldexp(start[:, 1].astype(float), -21)
        q = np.eye(9) - 2 * np.outer(normal, normal) / (normal @ normal)
        a, z = np.ldexp(q * np.tile([1, -1, 0.5], 3) * spread @ q.T, -94).astype(np.float32), np.zeros((9, 9), np.float32)
        call("ssyevr", b"V", b"A", b"L", 9, a, 9, ZERO, ZERO, 1, 9, ZERO, room(), room(), z, 9, room(), room(), LENGTH, room(), LENGTH, info)
        return loss_of_orthogonality(z) > 1e-3

    yield "ssyevr loses orthogonality for so many of 100 tiny 9x9 with clusters", sum(map(loses_vectors, some_random((9, 9), np.float32))), 0

    def geev_fails(a: Values) -> bool:
        call("dgeev", b"N", b"N", len(a), a, len(a), room(), room(), room(), 1, room(), 1, room(), LENGTH, info)
        return bool(info[0] != 0)

    def never_converges(noise: Values) -> bool:
        a = np.ldexp(0.875 + np.ldexp(noise, -26), -511)
        a[1::3] = a[::3]
        return geev_fails(a)

    yield "dgeev fails for so many of 100 constant matrices of order 20", sum(geev_fails(np.full((20, 20), v)) for v in np.linspace(0.5, 1, 100)), 0
    upper = np.diag([0.7592857888733757, 0.00039782031878825123], 1)
    yield "dgeev fails for a skew tridiagonal 3x3", geev_fails(np.asfortranarray(upper - upper.T)), False

    yield "dgeev fails for so many of 100 nearly constant matrices near 1e-154", sum(map(never_converges, some_random((30, 30), np.float64))), 0

    def has_residual(start: Values, balancing: bytes) -> bool:
        a = np.triu(np.ldexp(start[0], -(abs(start[1]) * 1e6 % 500).astype(int)), -1)
        real, imaginary, v = np.zeros(9), np.zeros(9), np.zeros((9, 9), order="F")
        call("dgeevx", balancing, b"N", b"V", b"N", 9, np.asfortranarray(a), 9, real, imaginary, room(), 9, v, 9,
             room(), room(), room(), room(), room(), room(), room(), LENGTH, room(), info)
        return bool(np.abs(a @ v - v * real)[:, imaginary == 0].max() > 1e-12 * np.abs(a).max())

    for balancing, how in (b"B", "with dgeev's balancing"), (b"N", "without balancing"):
        wrong = sum(has_residual(start, balancing) for start in some_random((2, 9, 9), np.float64))
        yield f"dgeevx {how} leaves a residual for so many of 100 Hessenberg matrices with far scales", wrong, 0

    a = np.diag(floats(*[1e-39] * 9))
    call("spotrf", b"L", 9, a, 9, info)
    yield "spotrf of 1e-39 times the identity of order 9 is finite", np.isfinite(a).all(), True

    def solves_wrongly(start: Values) -> bool:
        a = np.ldexp(start.imag, 507) * 1j
        a[0] = 2.0 ** 512
        b = a * 0.5j
        call("zgels", b"N", 40, 1, 1, a, 40, b, 40, room(), LENGTH, info)
        return not np.isclose(b[0, 0], 0.5j)

    yield "zgels is wrong for so many of 100 columns near 1e154", sum(map(solves_wrongly, some_random((40, 1), np.complex128))), 0
