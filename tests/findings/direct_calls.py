#!/usr/bin/env python3
"""Shows the defects of docs/library-findings.md by calling each library directly, with nothing of vclcheck.

usage: direct_calls.py blas PATH | clblast [PLATFORM-NAME] | cublas | package NAME

Each line is "wrong" or "right", the call, and what it gave.
"""

import ctypes
import importlib
import sys
from collections.abc import Callable
from ctypes import CDLL, byref, c_double, c_float, c_int, c_size_t, c_void_p
from typing import Any

import cusolver_calls
import lapack_calls
import numpy as np
from arrays import INF, NAN, Findings, Values, at, before_a_protected_page, floats, survives


def blas(path: str) -> Findings:
    library = CDLL(path)

    def call(name: str, *arguments: int | bytes | Values, gives: Any = None) -> Any:
        routine = getattr(library, f"{name}_", None) or getattr(library, f"scipy_{name}_")
        routine.restype = gives
        return routine(*(byref(c_int(a)) if isinstance(a, int) else a if isinstance(a, bytes) else at(a) for a in arguments))

    def sgemm(beta: float, c: Values) -> Values:
        call("sgemm", b"N", b"N", 2, 2, 2, floats(1), floats(1, 1, 1, 1), 2, floats(1, 1, 1, 1), 2, floats(beta), c, 2)
        return c

    yield "sgemm 2x2x2 with C before a protected page returns", survives(lambda: sgemm(1, before_a_protected_page(4))), True
    yield "sgemm with beta = NaN", sgemm(NAN, floats(1, 1, 1, 1)), [NAN] * 4
    ones, c = np.ones(25, np.float32), np.zeros(25, np.float32)
    call("sgemm", b"N", b"N", 5, 5, 5, floats(INF), ones, 5, ones, 5, floats(0), c, 5)
    yield "NaNs of sgemm 5x5x5 of ones with alpha = inf", np.isnan(c).sum(), 0
    yield "dnrm2 of 3, 4 with increment -1", call("dnrm2", 2, np.array([3.0, 4.0]), -1, gives=c_double), 5
    yield "dnrm2 of inf, inf", call("dnrm2", 2, np.array([INF, INF]), 1, gives=c_double), INF
    yield "dnrm2 of 1, inf, 2, -inf", call("dnrm2", 4, np.array([1, INF, 2, -INF]), 1, gives=c_double), INF
    yield "dnrm2 of inf, NaN is not finite", np.isfinite(call("dnrm2", 2, np.array([INF, NAN]), 1, gives=c_double)), False
    y = np.zeros(1, np.complex128)
    call("zgemv", b"N", 1, 1, np.ones(1, y.dtype), np.array([complex(INF, 1)]), 1, np.ones(1, y.dtype), 1, np.zeros(1, y.dtype), y, 1)
    yield f"zgemv of inf + i, which gives {y[0]}, is not finite", np.isfinite(y[0]), False
    yield "scasum of 0, 1, ..., 29", call("scasum", 15, floats(*range(30)), 1, gives=c_float), 435
    for alpha, x in (0, floats(NAN)), (NAN, floats(1)):
        call("sscal", 1, floats(alpha), x, 1)
        yield f"sscal by {alpha} of {'NaN' if alpha == 0 else 1}", x, NAN
    yield from lapack_calls.of_the_blas(library, call)
    if hasattr(library, "dgetrf_") or hasattr(library, "scipy_dgetrf_"):
        a = np.array([2e-310, 1e-310, 0, 1])
        call("dgetrf", 2, 2, a, 2, np.zeros(2, np.int32), 0)
        yield "l21 of dgetrf of [[2e-310, 0], [1e-310, 1]]", a[1], 0.5
        a = (np.eye(5) + 1) * 1e-310
        call("dgetrf", 5, 5, a, 5, np.zeros(5, np.int32), 0)
        yield "l21 of dgetrf of (I + ones) 1e-310, of order 5", a[0, 1], 0.5
        yield from lapack_calls.of_the_drivers(call)


def clblast(platform_name: str = "") -> Findings:
    cl, library = CDLL("libOpenCL.so.1"), CDLL("libclblast.so.1")
    cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = c_void_p
    platforms, device, name = (c_void_p * 8)(), c_void_p(), ctypes.create_string_buffer(256)
    cl.clGetPlatformIDs(8, platforms, None)
    for platform in [each for each in platforms if each]:
        cl.clGetPlatformInfo(c_void_p(platform), 0x0902, c_size_t(256), name, None)  # CL_PLATFORM_NAME
        if platform_name in name.value.decode():
            cl.clGetDeviceIDs(c_void_p(platform), c_size_t(0xFFFFFFFF), 1, byref(device), None)
    context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
    queue = c_void_p(cl.clCreateCommandQueue(context, device, c_size_t(0), None))

    def call(routine: str, result: Values, *arguments: int | float | c_int | Values) -> Values:
        buffers = {id(a): c_void_p(cl.clCreateBuffer(context, c_size_t(33), c_size_t(a.nbytes), at(a), None))  # Copied, writable.
                   for a in arguments if isinstance(a, np.ndarray)}
        passed = [buffers[id(a)] if id(a) in buffers else c_size_t(a) if isinstance(a, int) else c_float(a) if isinstance(a, float) else a
                  for a in arguments]
        assert getattr(library, f"CLBlast{routine}")(*passed, byref(queue), None) == 0
        cl.clEnqueueReadBuffer(queue, buffers[id(result)], 1, c_size_t(0), c_size_t(result.nbytes), at(result), 0, None, None)
        return result

    index, y = np.zeros(2, np.uint32), floats(NAN)
    row_major, plain = c_int(101), c_int(111)
    for routine, last in ("iSamax", 9), ("iSmax", 9), ("iSmin", -9):
        yield f"{routine} of 1, 2, {last} with stride 2", call(routine, index, 3, index, 0, floats(1, 0, 2, 0, last), 0, 2)[0], 2
    yield "iCamax of 1, 9i", call("iCamax", index, 2, index, 0, floats(1, 0, 0, 9), 0, 1)[0], 1
    yield "Sgemv over NaN with beta = 0", call("Sgemv", y, row_major, plain, 1, 1, 1.0, floats(2), 0, 1, floats(3), 0, 1, 0.0, y, 0, 1), 6
    y = floats(NAN)
    yield "Ssymv over NaN with beta = 0", call("Ssymv", y, row_major, c_int(122), 1, 1.0, floats(2), 0, 1, floats(3), 0, 1, 0.0, y, 0, 1), 6
    x, lower, stored = floats(1e-30, 0), c_int(122), c_int(131)
    yield "Ctrsv of 1e-30 over itself", call("Ctrsv", x, row_major, lower, plain, stored, 1, x.copy(), 0, 1, x, 0, 1)[0], 1
    yield "Snrm2 of 3e30, 4e30", call("Snrm2", y, 2, y, 0, floats(3e30, 4e30), 0, 1), 5e30

    tuned = dict(GEMMK=1, KREG=16, KWG=1, KWI=1, MDIMA=16, MDIMC=16, MWG=64, NDIMB=4, NDIMC=4, NWG=32, SA=0, SB=0, STRM=0, STRN=0, VWM=1, VWN=8)
    for kernel, values in (b"Xgemm", tuned), (b"GemmRoutine", {"XGEMM_MIN_INDIRECT_SIZE": 0}):
        names = (ctypes.c_char_p * len(values))(*(key.encode() for key in values))
        assert library.CLBlastOverrideParameters(device, kernel, 32, c_size_t(len(values)), names, (c_size_t * len(values))(*values.values())) == 0
    a, b, c = np.random.default_rng(1).integers(-9, 10, (3, 64, 64)).astype(np.float32)
    call("Sgemm", c, row_major, plain, plain, 64, 64, 64, 1.0, a, 0, 64, b, 0, 64, 0.0, c, 0, 64)
    yield "wrong elements of a tuned Sgemm, n = 64", np.count_nonzero(c != a @ b), 0


def cublas() -> Findings:
    cuda, solver, handle = CDLL("libcudart.so.13"), CDLL("libcusolver.so.12"), c_void_p()
    library, blas_handle = CDLL("libcublas.so.13"), c_void_p()
    assert solver.cusolverDnCreate(byref(handle)) == 0 and library.cublasCreate_v2(byref(blas_handle)) == 0
    assert library.cublasSetPointerMode_v2(blas_handle, 1) == 0  # Scalars lie on the device.

    def call(routine: Any, result: Values, *arguments: object) -> Values:
        copies = {id(a): c_void_p() for a in arguments if isinstance(a, np.ndarray)}
        for a in arguments:
            if isinstance(a, np.ndarray):
                cuda.cudaMalloc(byref(copies[id(a)]), c_size_t(a.nbytes))
                cuda.cudaMemcpy(copies[id(a)], at(a), c_size_t(a.nbytes), 1)  # To the device.
        assert routine(*(copies.get(id(a), a) for a in arguments)) == 0
        cuda.cudaMemcpy(at(result), copies[id(result)], c_size_t(result.nbytes), 2)  # To the host.
        return result

    a = np.array([2e-310, 1e-310, 0, 1])
    call(solver.cusolverDnDgetrf, a, handle, 2, 2, a, 2, np.zeros(1 << 20), np.zeros(2, np.int32), np.zeros(1, np.int32))
    yield "l21 of cusolverDnDgetrf of [[2e-310, 0], [1e-310, 1]]", a[1], 0.5

    def complexes(*values: complex) -> Values:
        return np.array(values, np.complex128)

    def norm(routine: str, x: Values) -> Values:
        result = np.zeros(1, x.real.dtype)
        return call(getattr(library, f"cublas{routine}_v2"), result, blas_handle, len(x), x, 1, result)

    yield "Dznrm2 of 1e-309", norm("Dznrm2", complexes(1e-309)), 1e-309
    yield "Dnrm2 of 4e-316", norm("Dnrm2", np.array([4e-316])), 4e-316
    yield "Snrm2 of 3e-42", norm("Snrm2", floats(3e-42)), np.float32(3e-42)
    yield "Scnrm2 of 3e-42i", norm("Scnrm2", np.array([3e-42j], np.complex64)), np.float32(3e-42)
    yield "Scnrm2 of 1e-40 + 1e30i", norm("Scnrm2", np.array([1e-40 + 1e30j], np.complex64)), 1e30
    yield "Dznrm2 of 3e-311 + 3e175i", norm("Dznrm2", complexes(3e-311 + 3e175j)), 3e175
    yield "Snrm2 of inf, NaN is not finite", np.isfinite(norm("Snrm2", floats(INF, NAN))), False

    # Each of these multiplies by 1 + 0i, as the reference BLAS does, and so spreads a NaN to both parts.
    y = complexes(0)
    call(library.cublasZgemv_v2, y, blas_handle, 0, 1, 1, complexes(1), complexes(complex(INF, 1)), 1, complexes(1), 1, complexes(0), y, 1)
    yield f"Zgemv of inf + i, which gives {y[0]}, is not finite", np.isfinite(y[0]), False
    call(library.cublasZhemv_v2, y, blas_handle, 0, 1, complexes(1), complexes(2), 1, complexes(1e308 + 1j), 1, complexes(0), y, 1)
    yield f"Zhemv of 2 and 1e308 + i, which gives {y[0]}, is not finite", np.isfinite(y[0]), False
    x = complexes(1e200)
    call(library.cublasZdotc_v2, y, blas_handle, 1, x, 1, x, 1, y)
    yield f"Zdotc of 1e200 with itself, which gives {y[0]}, is not finite", np.isfinite(y[0]), False
    for operation in 1, 2:
        call(library.cublasZgeam, y, blas_handle, operation, 0, 1, 1, complexes(1), complexes(complex(1, NAN)), 1, complexes(0), y, 1, y, 1)
        yield f"Zgeam {'-TC'[operation]} of 1 + NaN i, which gives {y[0]}, is not finite", np.isfinite(y[0]), False

    work, info = np.zeros(1 << 20), np.zeros(1, np.int32)
    a = (5e-28 / (1 + np.add.outer(range(7), range(7)))).astype(np.float32)
    call(solver.cusolverDnSsyevd, a, handle, 1, 0, 7, a, 7, np.zeros(7, np.float32), work, 1 << 18, info)
    yield "Ssyevd of 5e-28 times Hilbert's matrix of order 7 is orthogonal to 1e-5", abs(a @ a.T - np.eye(7)).max() < 1e-5, True

    def singular_values(a: Values) -> Values:
        routine, (m, n) = solver.cusolverDnSgesvd if a.itemsize == 4 else solver.cusolverDnDgesvd, a.shape
        values, u, vt, everything = np.zeros(n, a.dtype), np.zeros(m * m, a.dtype), np.zeros(n * n, a.dtype), ord("A")
        return call(routine, values, handle, everything, everything, m, n, a.T.copy(), m, values, u, m, vt, n, work, 1 << 18, values.copy(), info)

    def share_of_largest(a: Values, exponent: int, kind: type[Any]) -> object:
        scaled = np.ldexp(a, exponent).astype(kind)
        return np.ldexp(float(singular_values(scaled)[0]), -exponent) / np.linalg.norm(np.ldexp(scaled.astype(float), -exponent), 2)

    for name, kind, exponent in ("Sgesvd", np.float32, -130), ("Dgesvd", np.float64, -1026):
        yield f"{name} of 2^{exponent} times ones, 6x2, over its singular value", share_of_largest(np.ones((6, 2)), exponent, kind), 1
    for name, kind, exponent in ("Sgesvd", np.float32, 127), ("Dgesvd", np.float64, 1023):
        yield f"{name} of 2^{exponent} times [[1, 1], [1, -1]], over its singular value", share_of_largest(np.array([[1.0, 1], [1, -1]]), exponent, kind), 1
    a = np.full((129, 129), 1.7 + 1.19j, np.complex64)
    call(solver.cusolverDnCgetrf, a, handle, 129, 129, a, 129, work, np.zeros(129, np.int32), info)
    yield "Cgetrf of a constant matrix of order 129 is finite", np.isfinite(a).all(), True
    a = np.full((39, 39), -1.9490628022799998e291 * (1 + 1j))
    call(solver.cusolverDnZgetrf, a, handle, 39, 39, a, 39, work, np.zeros(39, np.int32), info)
    yield "Zgetrf of a constant matrix of order 39, near 1e291, is finite", np.isfinite(a).all(), True
    yield from cusolver_calls.of_the_blas(call, cuda, library, blas_handle)
    yield from cusolver_calls.of_the_drivers(call, solver, handle)


def package(name: str) -> Findings:
    linalg = importlib.import_module(f"{name}.linalg")
    array = importlib.import_module("torch").from_numpy if name == "torch" else np.asarray
    yield "norm of the floats [[3e30, 4e30]]", float(linalg.norm(array(floats(3e30, 4e30)[None]))), 5e30
    yield "norm of the floats [[3e-30, 4e-30]]", float(linalg.norm(array(floats(3e-30, 4e-30)[None]))), 5e-30
    tiny = np.array([[2e-310, 0], [1e-310, 1e-310]])
    yield "the second part of solve([[2e-310, 0], [1e-310, 1e-310]], [2e-310, 2e-310])", float(linalg.solve(array(tiny), array(tiny.sum(axis=1)))[1]), 1
    a, b = array(np.eye(11, 27)), array(np.ones((11, 3)))
    yield "lstsq of an 11x27 identity is wrong in so many of 200 calls", sum(abs(float(linalg.lstsq(a, b)[0].sum()) - 33) > 1e-9 for _ in range(200)), 0


def main() -> None:
    libraries: dict[str, Callable[..., Findings]] = {"blas": blas, "clblast": clblast, "cublas": cublas, "package": package}
    if len(sys.argv) < 2 or sys.argv[1] not in libraries:
        sys.exit(__doc__)
    for call, got, right in libraries[sys.argv[1]](*sys.argv[2:]):
        is_right = np.allclose(np.array(got, float), np.array(right, float), atol=0, equal_nan=True)
        print(f"{'right' if is_right else 'wrong'}  {call}: {got}", flush=True)


if __name__ == "__main__":
    main()
