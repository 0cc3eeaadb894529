"""One check as the engine has it: describing it, and running its two sides."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

from . import _native, _values
from ._checks import Check, checks_of, shown
from ._declaration import CheckError, Declaration, Parameter, parse
from ._devices import Device
from ._native import Argument, Bridge
from ._returned import Sample, returned_outputs

Arguments = Sequence[Argument]
SAMPLES, SAMPLE_ROUNDS = 6, 64
_FRACTION_BITS = {"bfloat16": 7, "float16": 10, "float32": 23, "float64": 52}


class WrongResultError(Exception):
    """What the callable returned cannot be the model's result."""


class Model:
    def __init__(self, bridge: Bridge, declaration: Declaration, path: str) -> None:
        self.bridge, self.declaration, self.path = bridge, declaration, path
        self.place = f"{shown(declaration.file)}:{declaration.line}"
        self.parameters: list[Parameter] = []
        self.handle = 0

    @functools.cached_property
    def check(self) -> Check:
        """After a fresh start, this is what imports the file."""
        function = self.declaration.function
        for check in checks_of(self.path):
            if (check.declaration.function, check.declaration.line) == (
                function,
                self.declaration.line,
            ):
                return check
        raise CheckError(f"importing its file again does not give {function}")

    @functools.cached_property
    def taken(self) -> list[int]:
        """The indices of the model's parameters."""
        names = [p.name for p in self.parameters]
        return [names.index(name) for name in self.declaration.takes]

    @functools.cached_property
    def passed(self) -> list[int]:
        """The indices of the callable's parameters."""
        outputs = [i for i, p in enumerate(self.parameters) if p.output and not p.returned]
        return [*self.taken, *(i for i in outputs if i not in self.taken)]

    def _declare(self, p: Parameter, strided: bool) -> None:
        extents = [] if p.extents is None else p.extents or ["1"]
        flags = _native.OUTPUT * p.output | _native.STRIDED * strided
        flags |= _native.MEASURED * p.measured | _native.BOOL * (p.type == "bool")
        name = "u8" if p.type == "bool" else p.type
        self.bridge.require(
            "declare", self.handle, p.name, name, _native.strings(extents), len(extents), flags
        )
        self.parameters.append(p)

    def describe(self, request: int, can_call: bool) -> bool:
        """Adds it to the session's request, unless that does not want it."""
        bridge, declaration = self.bridge, self.declaration
        self.handle = bridge.require(
            "new", declaration.name, self.place, ",".join(declaration.types)
        )
        if not bridge.wc_python_is_wanted(request, self.handle):
            return False
        signature = parse(declaration)
        for parameter in signature.parameters:
            self._declare(parameter, signature.strided)
        for directive in signature.directives:
            bridge.require("apply", self.handle, directive)
        if declaration.source and not any(p.compared for p in self.parameters):
            raise CheckError(
                'a .cu file needs its outputs declared, as in out="f32[n]"; '
                'if the kernel changes x in place, add x__start="input"'
            )
        if not declaration.source and can_call:
            for output in returned_outputs(declaration, self.parameters, self._take_samples):
                self._declare(output, False)
        elif not declaration.source:  # its entries are only named, and its library may be missing
            self._declare(Parameter("not_run", "f32", [], output=True), False)
        keywords = declaration.keywords
        subject = shown(declaration.source) if declaration.source else self.path
        call = keywords.get("call", "") if declaration.source else None
        bridge.require(
            "add",
            request,
            self.handle,
            subject,
            call,
            keywords.get("nvcc_flags", ""),
            declaration.line,
        )
        return True

    def _take_samples(self) -> list[Sample]:
        samples: list[Sample] = []
        arguments: Any = (Argument * _native.MAX_PARAMETERS)()
        for round_ in range(SAMPLE_ROUNDS):
            if len(samples) == SAMPLES or not self.bridge.wc_python_sample(
                self.handle, round_, arguments
            ):
                continue
            expressions = {}
            for p, argument in zip(self.parameters, arguments, strict=False):
                if p.extents is None and p.type[0] in "iu":
                    expressions[p.name] = _values.number(p, argument)
                expressions.update(zip(p.extents or (), argument.extents, strict=False))
            results = self.run_model(arguments, copy=False)
            samples.append(Sample(expressions, [(r.dtype.kind, r.shape) for r in results]))
        return samples

    def run_model(self, arguments: Arguments, copy: bool) -> list[NDArray[Any]]:
        library, parameters = self.declaration.library, self.parameters
        values = [_values.for_model(parameters[i], arguments[i], library, copy) for i in self.taken]
        return _values.model_results(self.check.model(*values))

    def _results(self, arguments: Arguments, copy: bool) -> dict[int, NDArray[Any]]:
        """By the index of each output."""
        results = self.run_model(arguments, copy)
        outputs = [i for i, p in enumerate(self.parameters) if p.compared]
        if len(results) != len(outputs):
            names = ", ".join(self.parameters[i].name for i in outputs)
            raise CheckError(
                f"the model returned {len(results)} arrays, and the outputs are: {names}"
            )
        return dict(zip(outputs, results, strict=True))

    def measure(self, arguments: Arguments, index: int) -> tuple[int, ...]:
        shape = self._results(arguments, copy=True)[index].shape
        if len(shape) != len(self.parameters[index].extents or ()):
            raise CheckError(f"the number of the axes of {self.parameters[index].name} varies")
        return shape

    def compute(self, arguments: Arguments) -> None:
        results = self._results(arguments, copy=False)
        if len(results) > 1:  # one may be a view of an array that another is written to
            results = {index: result.copy() for index, result in results.items()}
        for index, result in results.items():
            p = self.parameters[index]
            output = _values.view(p, arguments[index])
            if _values.shapes_agree(result.shape, output.shape):
                numpy.copyto(output, result.reshape(output.shape), casting="unsafe")
            elif p.measured:  # the tolerance rule has moved the inputs; NaN excuses nothing
                output.fill(numpy.nan if output.dtype.kind == "f" else 0)
            else:
                advice = '; declare its extents, as in returns="f32[n - 1]"' if p.returned else ""
                raise CheckError(
                    f"the model returned the shape {result.shape} for {p.name}, "
                    f"whose shape is {output.shape}{advice}"
                )

    def call(self, device: Device, arguments: Arguments, stream: int | None) -> None:
        parameters, subject = self.parameters, self.check.subject
        assert subject
        device.use_stream(stream)
        values = [
            (_values.number if parameters[i].extents is None else device.wrap)(
                parameters[i], arguments[i]
            )
            for i in self.passed
        ]
        results = _values.as_tuple(subject(*values))
        returned = [i for i, p in enumerate(parameters) if p.returned]
        if not returned:
            return
        if len(results) not in (len(returned), sum(p.compared for p in parameters)):
            raise WrongResultError(
                f"it returned {len(results)} arrays, and the model {len(returned)}"
            )
        device.use_stream(stream)  # the callable may have left another one current
        for index, result in zip(returned, results[-len(returned) :], strict=True):
            if not device.is_array(result):
                raise WrongResultError(
                    f"it returned {result!r:.60}, which is no {device.module} array"
                )
            output = device.wrap(parameters[index], arguments[index])
            _check_result(parameters[index].name, result, output)
            device.copy(
                output, result if result.shape == output.shape else result.reshape(output.shape)
            )


def _check_result(name: str, result: Any, output: Any) -> None:
    got, wanted = tuple(result.shape), tuple(output.shape)
    if not _values.shapes_agree(got, wanted):
        raise WrongResultError(f"{name} has the shape {got}, and the model's has {wanted}")
    if result.dtype == output.dtype:
        return
    own, usual = (str(array.dtype).removeprefix("torch.") for array in (result, output))
    bits = _FRACTION_BITS.get(own), _FRACTION_BITS.get(usual)
    # The copy must neither hide a difference nor be held to a finer tolerance than the result's.
    if "float" in own and (not bits[0] or not bits[1] or bits[0] < bits[1]):
        raise CheckError(f'{name} is {own}, not {usual}; declare its type, as in returns="f16"')
    if usual == "bool" or "complex" in own:
        raise WrongResultError(f"{name} is {own}, and the model's is {usual}")
