"""This process as the engine's host: the callbacks of python/bridge/bridge.h."""

import contextlib
import functools
import importlib
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

from . import _native, _reproducer
from ._checks import checks_of
from ._declaration import CheckError, Declaration
from ._devices import DEVICES, Device
from ._model import Arguments, Model, WrongResultError

# While a call is in one of these it is compiling, which is no hang however long it takes.
COMPILERS = (
    "triton/compiler/",
    "triton/runtime/build.py",
    "torch/utils/cpp_extension.py",
    "torch/_dynamo/convert_frame.py",
    "cupy/cuda/compiler.py",
)


def _summary(error: BaseException) -> str:
    """The exception, and the innermost line outside this package that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [f for f in frames if os.path.dirname(f.filename) != os.path.dirname(__file__)]
    place = f" at {os.path.basename(outside[-1].filename)}:{outside[-1].lineno}" if outside else ""
    return f"{type(error).__name__}{place}: {' '.join(str(error).split())}"


def _print_traceback(error: BaseException) -> None:
    """From the first frame outside this package."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames or error.__traceback__)


class Host:
    def __init__(self, folder: Path, declared: dict[str, list[Declaration]]) -> None:
        self.bridge = _native.Bridge(folder)
        self.declared = declared
        self.models: dict[int, Model] = {}
        self.callables: list[Model] = []  # those that can run
        self.devices: dict[type[Device], Device] | None = None  # in a worker that has started

    def run(self, arguments: list[str]) -> int:
        callbacks = _native.Callbacks(
            *(kind(getattr(self, name)) for name, kind in _native.CALLBACKS.items())
        )
        on_emulator = not any(device.needs_gpu for device in DEVICES.values())
        self.bridge.wc_python_open(callbacks, _native.encode(self.bridge.path), on_emulator)
        numpy.seterr(all="ignore")  # models meet zeros and extremes on purpose
        for stream in (sys.stdout, sys.stderr):  # a worker never exits in order
            with contextlib.suppress(AttributeError):
                stream.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        code: int = self.bridge.main(1 + len(arguments), _native.strings(["warpcheck", *arguments]))
        return code

    def _guard(self, error: int, place: str, work: Callable[[], object]) -> bool:
        """Any exception of `work` is the user's error."""
        try:
            work()
        except CheckError as problem:
            _native.set_error(error, f"{place}: {problem}")
        except BaseException as problem:
            _print_traceback(problem)
            _native.set_error(
                error, f"{place}: the model, not the kernel, raised {_summary(problem)}"
            )
        else:
            return True
        return False

    # ---- In the supervisor ----

    def _describe(self, model: Model, request: int) -> None:
        declaration = model.declaration
        device = DEVICES.get(declaration.library)
        can_call = (
            not declaration.source
            and device is not None
            and (self.bridge.wc_python_has_gpu(request) or not device.needs_gpu)
        )
        if can_call and device:
            # Loading all of PyTorch's kernels at once would take each worker seconds.
            os.environ.setdefault("CUDA_MODULE_LOADING", "LAZY")
            _import_for_workers(device.module)
        if declaration.library == "torch" and (can_call or declaration.source):
            _import_for_workers("torch")
        if "torch" in sys.modules:  # OpenMP's threads do not survive a fork
            sys.modules["torch"].set_num_threads(1)
        if model.describe(request, can_call):
            self.models[model.handle] = model
            self.callables += [model] * can_call

    def describe(self, error: int, file: bytes, request: int) -> bool:
        path = os.fsdecode(file)
        declarations = self.declared.get(os.path.realpath(path))
        if declarations is None:
            _native.set_error(error, f"cannot find {path}; name it on the command line")
            return False
        models = [Model(self.bridge, declaration, path) for declaration in declarations]
        return all(
            self._guard(error, m.place, functools.partial(self._describe, m, request))
            for m in models
        )

    def explain(self, handle: int, *texts: bytes) -> None:
        for line in _reproducer.lines(self.models[handle], *map(os.fsdecode, texts)):
            print(f"      {line}", flush=True)

    # ---- In a worker ----

    def _watch_compilers(self) -> None:
        while True:
            time.sleep(0.25)
            frames = (
                f for top in sys._current_frames().values() for f, _ in traceback.walk_stack(top)
            )
            if any(part in frame.f_code.co_filename for frame in frames for part in COMPILERS):
                self.bridge.wc_python_extend_time()

    def _start(self) -> dict[type[Device], Device]:
        """The allocators go in before the first use of CUDA, which may be the import of a file."""
        if self.devices is None:
            declarations = [model.declaration for model in self.callables]
            guard = all(d.keywords.get("guard_allocations") != "False" for d in declarations)
            kinds = {DEVICES[d.library] for d in declarations}
            self.devices = {kind: kind(self.bridge, guard) for kind in kinds}
            for model in self.callables:
                checks_of(model.path)
            for device in self.devices.values():
                device.synchronize()
            if self.devices:
                threading.Thread(target=self._watch_compilers, daemon=True).start()
        return self.devices

    def start(self, error: int) -> bool:
        try:
            self._start()
        except BaseException as problem:
            _print_traceback(problem)
            _native.set_error(error, f"a worker cannot start: {_summary(problem)}")
            return False
        return True

    def compute(self, error: int, handle: int, arguments: Arguments) -> bool:
        model = self.models[handle]
        return self.start(error) and self._guard(
            error, model.place, lambda: model.compute(arguments)
        )

    def measure(
        self, error: int, handle: int, arguments: Arguments, index: int, extents: Any
    ) -> bool:
        model = self.models[handle]

        def store() -> None:
            for axis, extent in enumerate(model.measure(arguments, index)):
                extents[axis] = extent

        return self.start(error) and self._guard(error, model.place, store)

    def call(self, error: int, handle: int, arguments: Arguments, stream: int | None) -> int:
        model = self.models[handle]
        try:
            model.call(self._start()[DEVICES[model.declaration.library]], arguments, stream)
        except WrongResultError as problem:
            status, text = _native.WRONG_RESULT, str(problem)
        except CheckError as problem:
            status, text = _native.MISDECLARED, f"{model.place}: {problem}"
        except BaseException as problem:
            if type(problem).__name__ == "OutOfMemoryError":
                return _native.OUT_OF_MEMORY
            _print_traceback(problem)
            status, text = _native.RAISED, f"the callable raised {_summary(problem)}"
        else:
            return _native.RETURNED
        _native.set_error(error, text)
        return status


def _import_for_workers(module: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError as error:
        raise CheckError(f"it needs {module} ({error}); library= chooses another") from None
