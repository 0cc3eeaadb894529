"""The command `warpcheck`. It is the native program, unless the job has a Python file.

Then this process imports the file and runs the same command line, so that a forked worker has the
imports already. A process that has started CUDA cannot pass it on to a fork. In that case the
command starts afresh with the declarations alone, and each worker imports the file for itself.
"""

import contextlib
import ctypes
import importlib.util
import json
import os
import shutil
import signal
import sys
import traceback
from dataclasses import asdict
from pathlib import Path
from typing import NoReturn

from ._checks import checks_of
from ._declaration import COMMAND_OPTIONS, CheckError, Declaration

FAULT, USAGE = 1, 2
HANDOVER = "WARPCHECK_DECLARATIONS"  # the descriptor from which a fresh start reads them


def library_folder() -> Path:
    """That of the wheel's tree, or of the build in a checkout."""
    package = Path(__file__).resolve().parent
    tree = package / "_tree" if (package / "_tree").is_dir() else package.parents[1] / "build"
    return Path(os.environ.get("WARPCHECK_LIB") or tree / "lib" / "warpcheck").absolute()


def _offer_nvcc() -> None:
    """The extra [nvcc] serves where no other compiler is installed."""
    roots = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda"]
    installed = shutil.which("nvcc") or any(r and Path(r, "bin/nvcc").exists() for r in roots)
    spec = None if installed or os.environ.get("NVCC") else importlib.util.find_spec("nvidia")
    for folder in (spec and spec.submodule_search_locations) or []:
        if (toolkit := Path(folder, "cu13")).joinpath("bin/nvcc").exists():
            os.environ["NVCC"] = str(toolkit / "bin/nvcc")
            # nvcc looks for its libraries in lib64, which the wheels lack.
            paths = [str(toolkit / "lib"), os.environ.get("LIBRARY_PATH", "")]
            os.environ["LIBRARY_PATH"] = os.pathsep.join(filter(None, paths))


def has_started_cuda() -> bool:
    """A fork of such a process can neither use CUDA nor tell why."""
    not_initialized = 3
    try:
        driver = ctypes.CDLL("libcuda.so.1", os.RTLD_NOLOAD)
    except OSError:
        return False
    return bool(driver.cuCtxGetCurrent(ctypes.byref(ctypes.c_void_p())) != not_initialized)


def _python_files(arguments: list[str]) -> list[str]:
    if arguments[:1] not in (["run"], ["replay"], ["list"]):
        return []
    return [word for word in arguments if word.endswith(".py") and not word.startswith("-")]


def _saved_python_files(arguments: list[str]) -> list[str]:
    """Those that a case file names, where the engine will find them."""
    files = []
    for word in arguments[1:] if arguments[:1] == ["replay"] else []:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            names = json.loads(Path(word).read_bytes())["pairs"] if os.path.isfile(word) else []
            for name in (name for name in names if str(name).endswith(".py")):
                places = [Path(name), *(f / name for f in Path(word).absolute().parents)]
                files.append(str(next((p for p in places if p.is_file()), name)))
    return files


def _shared_options(command: str, declarations: list[Declaration]) -> list[str]:
    """A run has one backend, seed and count, so a check's own apply if all its checks agree."""
    words = []
    for option in {"run": COMMAND_OPTIONS, "replay": ("timeout",)}.get(command, ()):
        values = {declaration.keywords.get(option) for declaration in declarations}
        if len(values) == 1 and None not in values:
            words.append(f"--{option}={values.pop()}")
    return words


def _start_afresh(arguments: list[str], declared: dict[str, list[Declaration]]) -> NoReturn:
    descriptor = os.memfd_create("warpcheck-declarations", 0)
    with open(descriptor, "w", closefd=False) as file:
        json.dump([sys.path, {path: list(map(asdict, ds)) for path, ds in declared.items()}], file)
    os.lseek(descriptor, 0, os.SEEK_SET)
    os.environ[HANDOVER] = str(descriptor)
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)
    sys.stdout.flush()
    os.execv(sys.executable, [sys.executable, "-m", "warpcheck", *arguments])


def _declarations(arguments: list[str], parent_has_cuda: bool) -> dict[str, list[Declaration]]:
    if HANDOVER in os.environ:
        with open(int(os.environ.pop(HANDOVER))) as file:
            sys.path[:], saved = json.load(file)
        return {path: [Declaration(**d) for d in ds] for path, ds in saved.items()}
    declared = {
        os.path.realpath(file): [check.declaration for check in checks_of(file)]
        for file in _python_files(arguments) or _saved_python_files(arguments)
    }
    if parent_has_cuda or has_started_cuda():
        _start_afresh(arguments, declared)
    return declared


def run_checks(arguments: list[str], parent_has_cuda: bool = False) -> int:
    from ._host import Host  # NumPy takes longer to import than many a native job does

    _offer_nvcc()
    os.environ["WARPCHECK_LIB"] = str(library_folder())
    try:
        declared = _declarations(arguments, parent_has_cuda)
    except CheckError as error:
        print(f"warpcheck: {error}", file=sys.stderr)
        return USAGE
    except BaseException:  # pytest's skip and sys.exit too, neither of which proves anything
        traceback.print_exc()
        return USAGE
    options = _shared_options(arguments[0], [d for ds in declared.values() for d in ds])
    return Host(library_folder(), declared).run([arguments[0], *options, *arguments[1:]])


def main() -> int:
    arguments = sys.argv[1:]
    if _python_files(arguments) or _saved_python_files(arguments):
        return run_checks(arguments)
    _offer_nvcc()
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and exec keeps that
        signal.signal(number, signal.SIG_DFL)
    os.execv(library_folder().parents[1] / "bin" / "warpcheck", ["warpcheck", *arguments])
