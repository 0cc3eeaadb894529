"""The libraries whose arrays a callable takes. Each is opened in a worker, before it uses CUDA."""

import ctypes
import importlib
from typing import Any, ClassVar, Protocol

import numpy

from ._declaration import Parameter
from ._native import Argument, Bridge
from ._values import dtype_name, shape_of, type_of

_DLPACK_NAME = b"dltensor"
_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class Device(Protocol):
    module: ClassVar[str]
    needs_gpu: ClassVar[bool]

    def __init__(self, bridge: Bridge, guard_allocations: bool) -> None: ...
    def synchronize(self) -> None: ...
    def use_stream(self, stream: int | None) -> None: ...
    def wrap(self, parameter: Parameter, argument: Argument) -> Any: ...
    def is_array(self, value: object) -> bool: ...
    def copy(self, to: Any, source: Any) -> None: ...


class Torch:
    module: ClassVar[str] = "torch"
    needs_gpu: ClassVar[bool] = True

    def __init__(self, bridge: Bridge, guard_allocations: bool) -> None:
        self.bridge, self.torch = bridge, importlib.import_module("torch")
        cuda = self.torch.cuda
        if guard_allocations:
            self.allocator = cuda.memory.CUDAPluggableAllocator(
                bridge.path, "wc_python_allocate", "wc_python_free"
            )
            cuda.memory.change_current_allocator(self.allocator)
        self.device = cuda.current_device()
        self.streams: dict[int | None, Any] = {None: cuda.default_stream()}

    def synchronize(self) -> None:
        self.torch.cuda.synchronize()

    def use_stream(self, stream: int | None) -> None:
        if stream not in self.streams:
            self.streams[stream] = self.torch.cuda.ExternalStream(stream)
        self.torch.cuda.set_stream(self.streams[stream])

    def wrap(self, parameter: Parameter, argument: Argument) -> Any:
        rank, is_bool = len(parameter.extents or ()), parameter.type == "bool"
        tensor = self.bridge.wc_python_dlpack(argument, rank, is_bool, self.device)
        return self.torch.from_dlpack(_capsule(tensor, _DLPACK_NAME, None))

    def is_array(self, value: object) -> bool:
        return isinstance(value, self.torch.Tensor)

    def copy(self, to: Any, source: Any) -> None:
        to.copy_(source.detach())


class CuPy:
    module: ClassVar[str] = "cupy"
    needs_gpu: ClassVar[bool] = True

    def __init__(self, bridge: Bridge, guard_allocations: bool) -> None:
        self.cupy = importlib.import_module("cupy")
        cuda = self.cupy.cuda
        if guard_allocations:
            allocator = cuda.PythonFunctionAllocator(
                lambda size, device: (
                    bridge.wc_python_allocate(size, device, cuda.get_current_stream().ptr) or 0
                ),
                lambda pointer, device: bridge.wc_python_free(
                    pointer, 0, device, cuda.get_current_stream().ptr
                ),
            )
            cuda.set_allocator(allocator.malloc)
        self.device = cuda.runtime.getDevice()
        self.streams: dict[int | None, Any] = {None: cuda.Stream.null}

    def synchronize(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()

    def use_stream(self, stream: int | None) -> None:
        if stream not in self.streams:
            self.streams[stream] = self.cupy.cuda.ExternalStream(stream)
        self.streams[stream].use()

    def wrap(self, parameter: Parameter, argument: Argument) -> Any:
        name = dtype_name(type_of(parameter, argument))
        dtype = numpy.dtype(
            importlib.import_module("ml_dtypes").bfloat16 if name == "bfloat16" else name
        )
        shape = shape_of(parameter, argument)
        strides = tuple(stride * dtype.itemsize for stride in argument.strides[: len(shape)])
        last = sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
        size = 0 if 0 in shape else last + dtype.itemsize
        memory = self.cupy.cuda.UnownedMemory(argument.data, size, self, self.device)
        return self.cupy.ndarray(shape, dtype, self.cupy.cuda.MemoryPointer(memory, 0), strides)

    def is_array(self, value: object) -> bool:
        return isinstance(value, self.cupy.ndarray)

    def copy(self, to: Any, source: Any) -> None:
        self.cupy.copyto(to, source, casting="unsafe")


# By a check's `library`. With "numpy", only the model's arrays are NumPy's.
DEVICES: dict[str, type[Device]] = {"torch": Torch, "cupy": CuPy, "numpy": Torch}
