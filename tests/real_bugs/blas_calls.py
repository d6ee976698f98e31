"""The direct calls for the bugs of shared libraries in development.toml.

usage: blas_calls.py NAME BLAS, with the bug's environment
"""

import math
import random
from ctypes import c_double, c_float, c_int

from calling import answer, before_a_protected_page, call, doubles, floats, library


def openblas_frobenius_norm() -> bool:
    return math.isclose(call("slange", b"F", 3, 3, floats([4e15] * 9), 3, floats([0]), gives=c_float), 1.2e16, rel_tol=1e-5)


def openblas_complex_asum() -> bool:
    return bool(call("scasum", 15, floats(range(30)), 1, gives=c_float) == 435)


def openblas_backward_norm() -> bool:
    return bool(call("dnrm2", 2, doubles([3, 4]), -1, gives=c_double) == 5)


def openblas_cooper_lake_dgemm() -> bool:
    n = 200
    counting, c = doubles(range(n * n)), doubles([0] * n * n)
    identity = doubles(row == column for row in range(n) for column in range(n))
    call("dgemm", b"N", b"N", n, n, n, doubles([1]), counting, n, identity, n, doubles([0]), c, n)
    return list(c) == list(counting)


def openblas_zhemv_reads_past_y() -> bool:
    n = 4
    y = before_a_protected_page(doubles([0, 0] * n))
    call("zhemv", b"L", n, doubles([1, 0]), doubles([1, 0] * n * n), n, doubles([1, 0] * n), 1, doubles([0, 0]), y, 1)
    return list(y) == [n, 0] * n


def openblas_zscal_of_large_values() -> bool:
    x = doubles([1e300, 1])
    call("zscal", 1, doubles([0, 2]), x, 1)
    return list(x) == [-2, 2e300]


def openblas_complex_zero_times_nan() -> bool:
    x = floats([math.nan, 0])
    call("cscal", 1, floats([0, 0]), x, 1)
    return math.isnan(x[0])


def openblas_small_trsv_crash() -> bool:
    n = 49
    x = doubles(range(1, n + 1))
    call("dtrsv", b"L", b"N", b"N", n, doubles([1] * n * n), n, x, 1)
    return list(x) == [1] * n


def openblas_transposed_sgemv() -> bool:
    n = 24
    y = floats([0] * n)
    call("sgemv", b"T", 2, n, floats([1]), floats(range(2 * n)), 2, floats([1, 1]), 1, floats([0]), y, 1)
    return list(y) == [4 * column + 1 for column in range(n)]


def openblas_small_gemv_crash() -> bool:
    n = 5
    y = doubles([0] * n)
    call("dgemv", b"N", n, n, doubles([1]), doubles([1] * n * n), n, doubles([1] * n), 1, doubles([0]), y, 1)
    return list(y) == [n] * n


def openblas_more_threads_crash() -> bool:
    n = 300
    ones, c = doubles([1] * n * n), doubles([0] * n * n)
    library().openblas_set_num_threads(8)
    call("dgemm", b"N", b"N", n, n, n, doubles([1]), ones, n, ones, n, doubles([0]), c, n)
    return set(c) == {n}


def openblas_geev_block_underflow() -> bool:
    p, q, r = map(float.fromhex, ("0x1.f916d32df0e1dp-2", "0x1.82807624514d9p-8", "0x1.0d94d89578784p-7"))
    a = doubles([0, -p, 0, 0, p, 0, -q, 0, 0, math.nextafter(q, 1), 0, -r, 0, 0, r, 0])
    real, imaginary = doubles([0] * 4), doubles([0] * 4)
    call("dgeev", b"N", b"V", 4, a, 4, real, imaginary, doubles([0]), 1, doubles([0] * 16), 4, doubles([0] * 400), 400, 0)
    return math.isclose(math.hypot(*imaginary), math.sqrt(2) * math.hypot(p, q, r))  # The Frobenius norm, as the matrix is normal.


def openblas_denormal_pivot() -> bool:
    triangle = [1e-310, 0, 1, 1]
    a = doubles(triangle)
    call("dgetrf", 2, 2, a, 2, (c_int * 2)(), 0)
    return list(a) == triangle


def openblas_zgemv_reads_past_x() -> bool:
    m, n = 2, 3
    x, y = before_a_protected_page(doubles([1, 0] * n)), doubles([0, 0] * m)
    call("zgemv", b"N", m, n, doubles([1, 0]), doubles([1, 0] * m * n), m, x, 1, doubles([0, 0]), y, 1)
    return list(y) == [n, 0] * m


def blis_sgemm_reads_past_c() -> bool:
    c = before_a_protected_page(floats([1] * 4))
    call("sgemm", b"N", b"N", 2, 2, 2, floats([1]), floats([1] * 4), 2, floats([1] * 4), 2, floats([1]), c, 2)
    return list(c) == [3] * 4


def blis_sgemm_reads_past_b() -> bool:
    m, n, k = 32, 7, 3
    b, c = before_a_protected_page(floats([1] * k * n)), floats([0] * m * n)
    call("sgemm", b"T", b"N", m, n, k, floats([1]), floats([1] * k * m), k, b, k, floats([0]), c, m)
    return set(c) == {k}


def blis_norm_of_infinities() -> bool:
    return bool(call("dnrm2", 2, doubles([math.inf] * 2), 1, gives=c_double) == math.inf)


def mkl_tall_gesvd() -> bool:
    m, n, draws = 200, 17, random.Random(1)
    a = [draws.randint(-9, 9) for _ in range(m * n)]
    s, u, vt, size = floats([0] * n), floats([0] * m * n), floats([0] * n * n), floats([0])
    call("sgesvd", b"S", b"S", m, n, floats(a), m, s, u, m, vt, n, size, -1, 0)
    call("sgesvd", b"S", b"S", m, n, floats(a), m, s, u, m, vt, n, floats([0] * int(size[0])), int(size[0]), 0)
    product = (sum(u[i + k * m] * s[k] * vt[k + j * n] for k in range(n)) for j in range(n) for i in range(m))
    return all(abs(got - right) < 0.01 for got, right in zip(product, a))


if __name__ == "__main__":
    answer(globals())
