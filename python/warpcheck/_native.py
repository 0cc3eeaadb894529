"""python/bridge/bridge.h, for ctypes."""

import ctypes
from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_bool,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path

from ._declaration import CheckError

BRIDGE = "libwarpcheck-python.so"
MAX_PARAMETERS, MAX_RANK, ERROR_SIZE = 32, 4, 4096
OUTPUT, STRIDED, MEASURED, BOOL = 1, 2, 4, 8
RETURNED, RAISED, WRONG_RESULT, MISDECLARED, OUT_OF_MEMORY = range(5)
TYPE_NAMES = ("u8", "i32", "u32", "i64", "u64", "f32", "f64", "i8", "i16", "u16", "f16", "bf16")


class Argument(ctypes.Structure):
    """wc_argument"""

    _fields_ = (
        ("type", c_int),
        ("bits", c_uint64),
        ("data", c_void_p),
        ("rank", c_uint32),
        ("extents", c_uint64 * MAX_RANK),
        ("strides", c_uint64 * MAX_RANK),
    )


_ARGUMENTS = POINTER(Argument)
CALLBACKS = {
    "describe": CFUNCTYPE(c_bool, c_void_p, c_char_p, c_void_p),
    "start": CFUNCTYPE(c_bool, c_void_p),
    "compute": CFUNCTYPE(c_bool, c_void_p, c_void_p, _ARGUMENTS),
    "measure": CFUNCTYPE(c_bool, c_void_p, c_void_p, _ARGUMENTS, c_size_t, POINTER(c_int64)),
    "call": CFUNCTYPE(c_int, c_void_p, c_void_p, _ARGUMENTS, c_void_p),
    "explain": CFUNCTYPE(None, c_void_p, *[c_char_p] * 4),
}


class Callbacks(ctypes.Structure):
    _fields_ = tuple(CALLBACKS.items())


_FUNCTIONS = {
    "open": (None, POINTER(Callbacks), c_char_p, c_bool),
    "new": (c_void_p, c_void_p, c_char_p, c_char_p, c_char_p),
    "is_wanted": (c_bool, c_void_p, c_void_p),
    "has_gpu": (c_bool, c_void_p),
    "declare": (c_bool, c_void_p, c_void_p, c_char_p, c_char_p, c_void_p, c_uint32, c_uint32),
    "apply": (c_bool, c_void_p, c_void_p, c_char_p),
    "sample": (c_bool, c_void_p, c_uint64, _ARGUMENTS),
    "add": (c_bool, c_void_p, c_void_p, c_void_p, c_char_p, c_char_p, c_char_p, c_uint32),
    "extend_time": (None,),
    "dlpack": (c_void_p, _ARGUMENTS, c_uint32, c_bool, c_int),
    "allocate": (c_void_p, c_size_t, c_int, c_void_p),
    "free": (None, c_void_p, c_size_t, c_int, c_void_p),
}


class Bridge(ctypes.CDLL):
    def __init__(self, folder: Path) -> None:
        ctypes.CDLL(str(folder / "libwarpcheck.so"), ctypes.RTLD_GLOBAL)
        self.path = str(folder / BRIDGE)
        super().__init__(self.path)
        for name, (result, *parameters) in _FUNCTIONS.items():
            function = getattr(self, f"wc_python_{name}")
            function.restype, function.argtypes = result, parameters

    def require(self, name: str, *arguments: object) -> int:
        """Calls a function whose first parameter is a wc_error, and raises that."""
        error = ctypes.create_string_buffer(ERROR_SIZE)
        encoded = [encode(a) if isinstance(a, str) else a for a in arguments]
        result: int = getattr(self, f"wc_python_{name}")(error, *encoded)
        if not result:
            raise CheckError(error.value.decode(errors="replace"))
        return result


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def strings(words: list[str]) -> "ctypes.Array[c_char_p]":
    return (c_char_p * (len(words) + 1))(*map(encode, words))


def set_error(error: int, text: str) -> None:
    data = text.encode(errors="backslashreplace")[: ERROR_SIZE - 1] + b"\0"
    ctypes.memmove(error, data, len(data))
