"""Direct calls for the defects that structure, magnitude and huge leading dimensions bring out in cuBLAS and cuSOLVER."""

import subprocess
import sys
from collections.abc import Callable
from ctypes import CDLL, byref, c_size_t, c_void_p
from typing import Any

import numpy as np
from arrays import Findings, Values, at, loss_of_orthogonality, some_random

LENGTH = 1 << 18
LOWER, UPPER, WITH_VECTORS = 0, 1, 1


def with_a_huge_lead(routine: str, n: int, itemsize: int) -> int:
    """Gives the runtime's status after the routine has worked on the identity. An illegal access spoils the process."""
    cuda, solver, blas = CDLL("libcudart.so.13"), CDLL("libcusolver.so.12"), CDLL("libcublas.so.13")
    handle, lead, one = c_void_p(), (5 << 29) // (n - 1) | 1, np.ones(1, np.complex64 if routine == "Ctrsm" else np.float64)

    def allocated(size: int) -> c_void_p:
        address = c_void_p()
        assert cuda.cudaMalloc(byref(address), c_size_t(size)) == 0
        return address

    def identity() -> c_void_p:
        start = allocated(((n - 1) * lead + n) * itemsize)
        for j, column in enumerate(np.eye(n, dtype=one.dtype)):
            cuda.cudaMemcpy(c_void_p((start.value or 0) + j * lead * itemsize), at(column), c_size_t(column.nbytes), 1)
        return start

    a, work, pivots, info = identity(), allocated(8 * LENGTH), allocated(4 * n), allocated(4)
    assert (blas.cublasCreate_v2 if routine == "Ctrsm" else solver.cusolverDnCreate)(byref(handle)) == 0
    if routine == "Ctrsm":
        blas.cublasCtrsm_v2(handle, 0, UPPER, 0, 0, n, n, at(one), a, lead, identity(), lead)
    elif routine == "Dgetrf":
        solver.cusolverDnDgetrf(handle, n, n, a, lead, work, pivots, info)
    else:
        solver.cusolverDnDpotrf(handle, LOWER, n, a, lead, work, LENGTH, info)
    return int(cuda.cudaDeviceSynchronize())


def of_the_drivers(call: Callable[..., Values], solver: CDLL, handle: c_void_p) -> Findings:
    work, info = np.zeros(LENGTH, np.complex128), np.zeros(1, np.int32)
    a = np.array([4.0])
    call(solver.cusolverDnDsytri, a, handle, LOWER, 1, a, 1, np.ones(1, np.int32), work, LENGTH, info)
    yield "Dsytri of 4", a[0], 0.25

    settings = c_void_p()
    solver.cusolverDnCreateGesvdjInfo(byref(settings))
    value = np.zeros(1, np.float32)
    call(solver.cusolverDnSgesvdj, value, handle, 0, 1, 1, 1, np.array([1e-40], np.float32), 1, value, work.copy(), 1, work.copy(), 1, work, LENGTH, info, settings)
    yield "Sgesvdj of 1e-40", value[0], np.float32(1e-40)
    yield ("the status of Sgesvdj_bufferSize of order 127, with offsets past 2^31",
           solver.cusolverDnSgesvdj_bufferSize(handle, WITH_VECTORS, 0, 127, 127, None, 127, None, None, 21304403, None, 21304403, at(info), settings), 0)
    solver.cusolverDnCreateSyevjInfo(byref(settings))
    a = np.array([1e-40, 2e-40, 2e-40, -1e-40], np.float32)
    yield "info of Ssyevj of a denormal 2x2", call(solver.cusolverDnSsyevj, info, handle, WITH_VECTORS, LOWER, 2, a, 2, work.copy(), work, LENGTH, info, settings)[0], 0

    def loses_vectors(routine: Any, exponent: int) -> Callable[[Values], bool]:
        def loses(start: Values) -> bool:
            start[::3] = start[:, ::3] = 0
            a = ((start + start.conj().T) * 2.0 ** exponent).astype(start.dtype)
            call(routine, a, handle, WITH_VECTORS, LOWER, len(a), a, len(a), work.copy(), work, LENGTH, info)
            return loss_of_orthogonality(a) > 1e-3
        return loses

    for name, kind, exponent in ("Ssyevd", np.float32, -52), ("Cheevd", np.complex64, -94), ("Zheevd", np.complex128, -486):
        lost = sum(map(loses_vectors(getattr(solver, f"cusolverDn{name}"), exponent), some_random((33, 33), kind, 20)))
        yield f"{name} loses orthogonality for so many of 20 singular matrices near 2^{exponent}", lost, 0
    for routine, n in ("Ctrsm", 9), ("Dgetrf", 9), ("Dpotrf", 70):
        status = subprocess.check_output([sys.executable, "-B", __file__, routine, str(n)], text=True)
        yield f"the status after {routine} of order {n}, with offsets past 2^31", int(status), 0


def of_the_blas(call: Callable[..., Values], cuda: CDLL, library: CDLL, handle: c_void_p) -> Findings:
    def solved_for_ones(a: Values) -> Values:
        (m, n), addresses, infos = a.shape, np.zeros((2, 1), np.uint64), np.zeros(1, np.int32)
        b, refusal = a.sum(axis=1), infos.copy()
        for address, values in zip(addresses, (a, b), strict=True):
            cuda.cudaMalloc(at(address), c_size_t(values.nbytes))
            cuda.cudaMemcpy(c_void_p(int(address[0])), at(values), c_size_t(values.nbytes), 1)
        routine = library.cublasCgelsBatched if a.dtype.kind == "c" else library.cublasSgelsBatched
        call(routine, infos, handle, 0, m, n, 1, addresses[0], m, addresses[1], m, at(refusal), infos, 1)
        cuda.cudaMemcpy(at(b), c_void_p(int(addresses[1, 0])), c_size_t(b.nbytes), 2)
        return np.array(b[:n].real)

    yield "CgelsBatched of a column of 2^116 with itself", solved_for_ones(np.full((40, 1), 2.0 ** 116, np.complex64)), 1
    tiny = np.ldexp(next(some_random((32, 32), np.float32)) + 17 * np.eye(32, dtype=np.float32, order="F"), -112)
    yield "SgelsBatched of a dominant 32x32 near 2^-108 is right to 1e-3", abs(solved_for_ones(tiny) - 1).max() < 1e-3, True
    a, b = np.array([1e-39], np.complex64), np.array([1e-30], np.complex64)
    yield "Ctrsm of 1e-30 over 1e-39", call(library.cublasCtrsm_v2, b, handle, 1, UPPER, 0, 0, 1, 1, np.ones(1, b.dtype), a, 1, b, 1).real, 1e9


if __name__ == "__main__":
    print(with_a_huge_lead(sys.argv[1], int(sys.argv[2]), 8))
