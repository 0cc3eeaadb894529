"""The decorator, and the pytest test that it makes."""

import contextlib
import faulthandler
import inspect
import os
import signal
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from . import _checks, _command
from ._checks import Check
from ._declaration import CheckError, Declaration


def _text(value: object) -> str:
    return ",".join(map(_text, value)) if isinstance(value, (list, tuple)) else str(value)


def check(
    subject: str | os.PathLike[str] | Callable[..., Any], /, **keywords: object
) -> Callable[[Callable[..., Any]], Callable[..., None]]:
    """Makes a model a pytest test of `subject`: a callable on GPU arrays, or a .cu file.

    The keywords declare arrays (x="f32[rows, cols]"), give ranges (cols="1..4096",
    x__values="-20..20") and set options (cases=500). docs/python.md has them all.
    """

    def decorate(model: Callable[..., Any]) -> Callable[..., None]:
        function = inspect.unwrap(model)
        file = os.path.abspath(function.__globals__.get("__file__", function.__code__.co_filename))
        parameters = dict(inspect.signature(model).parameters)
        is_method = parameters.pop("self", None) is not None
        texts = {k: _text(v) for k, v in keywords.items() if v is not None}
        if isinstance(flags := keywords.get("nvcc_flags"), (list, tuple)):
            texts["nvcc_flags"] = " ".join(map(str, flags))
        declaration = Declaration(
            function=model.__name__,
            file=file,
            line=function.__code__.co_firstlineno,
            takes={
                n: getattr(p.annotation, "__name__", str(p.annotation))
                for n, p in parameters.items()
            },
            source=None if callable(subject) else os.path.join(os.path.dirname(file), subject),
            keywords=texts,
        )
        made = Check(
            declaration,
            (lambda *values: model(None, *values)) if is_method else model,
            subject if callable(subject) else None,
        )

        # It has no __wrapped__, or pytest would take the model's parameters for fixtures.
        def test(self: object = None) -> None:
            __tracebackhide__ = True
            _run(made)

        for name in ("__name__", "__qualname__", "__module__", "__doc__"):
            setattr(test, name, getattr(model, name))
        vars(test).update(vars(model), **{_checks.ATTRIBUTE: made})
        vars(test).pop("__wrapped__", None)
        return test

    return decorate


def _supervise(made: Check, output: int, parent_has_cuda: bool) -> NoReturn:
    """In a child of pytest, which has imported the test's file: runs the command on one check."""
    declaration, code = made.declaration, _command.USAGE
    try:
        faulthandler.disable()  # crashes are routine in workers
        warnings.resetwarnings()
        warnings.simplefilter("ignore", DeprecationWarning)
        os.dup2(output, 1)
        os.dup2(output, 2)
        sys.stdout = sys.stderr = os.fdopen(output, "w", 1, errors="backslashreplace")
        entries = [f"{declaration.name}_{t}" for t in declaration.types] or [declaration.name]
        arguments = ["run", _checks.shown(declaration.file), "--only", "|".join(entries)]
        _checks.imported[os.path.realpath(declaration.file)] = [made]
        code = _command.run_checks(arguments, parent_has_cuda)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(code)


def _run(made: Check) -> None:
    __tracebackhide__ = True
    has_cuda = _command.has_started_cuda()
    with tempfile.TemporaryFile("w+", errors="backslashreplace") as output:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of a fork beside idle threads
            child = os.fork()
        if child == 0:
            _supervise(made, output.fileno(), has_cuda)
        try:
            code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        except BaseException:  # Ctrl-C, or pytest's own timeout; the workers die with the child
            with contextlib.suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
            raise
        output.seek(0)
        report = output.read().rstrip()
    if code == 0:
        print(report)
    elif code == _command.USAGE:
        raise CheckError(f"the check could not be made\n{report}")
    else:
        raise AssertionError(f"{'a fault' if code == _command.FAULT else 'not proven'}\n{report}")
