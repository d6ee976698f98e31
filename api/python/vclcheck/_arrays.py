"""Arrays of any library, on their way to the judge and to a user's function."""

from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

from .lib import _core

# The types that NumPy lacks are ml_dtypes'.
SHORT_TYPES = {"bf16": "bfloat16", "e4m3": "float8_e4m3fn", "e5m2": "float8_e5m2"}
TYPES = {name: short for short, name in SHORT_TYPES.items()} | {
    "float16": "f16", "float32": "f32", "float64": "f64", "complex64": "c32", "complex128": "c64",
    "int8": "i8", "int32": "i32", "int64": "i64", "uint32": "u32",
}
WIDENED = ("bool", "uint8", "int16", "uint16")
DLPACK_CPU = 1


def from_numpy(array: npt.NDArray[Any]) -> _core.HostArray:
    """NumPy's DLPack exports neither ml_dtypes' types nor, in older releases, a broadcast array."""
    if isinstance(array, np.ma.MaskedArray):
        raise TypeError("a masked array is ambiguous; use its filled()")
    if array.dtype.name in WIDENED:
        array = array.astype(np.int32)
    if array.dtype.name not in TYPES:
        raise TypeError(f"vclcheck has no such type; it has {', '.join(TYPES)}")
    if not array.dtype.isnative or any(stride % array.itemsize for stride in array.strides):
        array = array.astype(array.dtype.newbyteorder("="), order="C")
    return _core.HostArray(np.asarray(array).view(f"V{array.itemsize}"), TYPES[array.dtype.name])


def from_any(array: Any) -> _core.HostArray:
    if hasattr(array, "resolve_conj"):  # PyTorch exports no tensor with a gradient or a lazy sign.
        array = array.detach().resolve_conj().resolve_neg().cpu()
    elif hasattr(array, "__cuda_array_interface__") and hasattr(array, "get"):  # CuPy's DLPack does not copy to the host.
        array = array.get()
    if isinstance(array, np.ndarray | np.generic) or not hasattr(array, "__dlpack__"):
        return from_numpy(np.asanyarray(array))
    if str(getattr(array, "dtype", "")).rpartition(".")[2] in WIDENED:
        return from_numpy(np.asarray(array))
    if array.__dlpack_device__()[0] == DLPACK_CPU:
        return _core.HostArray(array.__dlpack__())
    return _core.HostArray(array.__dlpack__(dl_device=(DLPACK_CPU, 0)))


def on_host(name: str, array: Any) -> _core.HostArray:
    try:
        return from_any(array)
    except (TypeError, BufferError) as error:
        kind = f"{type(array).__name__} of {array.dtype}" if hasattr(array, "dtype") else type(array).__name__
        raise TypeError(f"{name} cannot be judged as {kind}: {error}") from None


def in_type(array: npt.NDArray[Any], type_name: str) -> npt.NDArray[Any]:
    """For values that came in float, because a .npy file cannot hold their type."""
    if type_name not in SHORT_TYPES or array.dtype != np.float32:
        return array
    import ml_dtypes

    return array.astype(getattr(ml_dtypes, SHORT_TYPES[type_name]))


def to_torch(device: Any = "cuda") -> Callable[[npt.NDArray[Any]], Any]:
    """A `convert` for `check`, which gives PyTorch tensors on that device. Unlike `torch.from_numpy`, it takes bf16."""
    import torch

    def convert(array: npt.NDArray[Any]) -> Any:
        if array.dtype.name in SHORT_TYPES.values():
            return torch.from_numpy(array.astype(np.float32)).to(device).to(getattr(torch, array.dtype.name))
        return torch.from_numpy(array).to(device)

    return convert
