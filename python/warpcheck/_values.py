"""A call's arguments as Python's numbers and NumPy's arrays, and a model's results."""

import ctypes
import importlib
import math
import struct
from typing import Any

import numpy
from numpy.typing import NDArray

from ._declaration import CheckError, Parameter
from ._native import TYPE_NAMES, Argument

_CODES = dict(zip(TYPE_NAMES, "BiIqQfdbhHeH", strict=True))  # of struct and NumPy alike
_WRITABLE = 0x200
_memory = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int)(
    ("PyMemoryView_FromMemory", ctypes.pythonapi)
)


def dtype_name(type_name: str) -> str:
    """What NumPy, CuPy and PyTorch call the type."""
    special = {"bf16": "bfloat16", "bool": "bool"}
    return special.get(type_name) or numpy.dtype(_CODES[type_name]).name


def type_of(parameter: Parameter, argument: Argument) -> str:
    return "bool" if parameter.type == "bool" else TYPE_NAMES[argument.type]


def shape_of(parameter: Parameter, argument: Argument) -> tuple[int, ...]:
    return tuple(argument.extents[: len(parameter.extents or ())])


def number(parameter: Parameter, argument: Argument) -> Any:
    value = struct.unpack_from(
        _CODES[TYPE_NAMES[argument.type]], argument.bits.to_bytes(8, "little")
    )[0]
    return bool(value) if parameter.type == "bool" else value


def view(parameter: Parameter, argument: Argument) -> NDArray[Any]:
    """A dense array in the host's memory, without a copy. bf16 comes as its bits."""
    dtype = numpy.dtype("?" if parameter.type == "bool" else _CODES[TYPE_NAMES[argument.type]])
    shape = shape_of(parameter, argument)
    size = math.prod(shape) * dtype.itemsize
    return numpy.ndarray(shape, dtype, _memory(argument.data, size, _WRITABLE) if size else None)


def for_model(parameter: Parameter, argument: Argument, library: str, copy: bool) -> Any:
    """With `copy`, the array may have the subject's type, and is left as it is."""
    if parameter.extents is None:
        return number(parameter, argument)
    array = view(parameter, argument)
    if copy:
        if TYPE_NAMES[argument.type] == "bf16":
            array = numpy.asarray(array.astype(numpy.uint32) << numpy.uint32(16)).view(
                numpy.float32
            )
        array = array.astype(numpy.float64 if array.dtype.kind == "f" else array.dtype)
    return importlib.import_module("torch").from_numpy(array) if library == "torch" else array


def as_tuple(result: Any) -> tuple[Any, ...]:
    return tuple(result) if isinstance(result, (tuple, list)) else (result,)


def model_results(result: Any) -> list[NDArray[Any]]:
    arrays = []
    for item in as_tuple(result):
        if hasattr(item, "detach"):
            item = item.detach().cpu()
            item = item.double() if item.is_floating_point() else item
            item = item.numpy()
        arrays.append(numpy.asarray(item))
        if arrays[-1].dtype.kind not in "biuf":
            raise CheckError(f"the model returned {item!r:.60}, which is no array of real numbers")
    return arrays


def shapes_agree(got: tuple[int, ...], wanted: tuple[int, ...]) -> bool:
    """One number may come with an axis or without."""
    return got == wanted or {got, wanted} == {(), (1,)}
