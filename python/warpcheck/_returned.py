"""The outputs that a callable returns. No keyword needs to declare them: a few small calls of the
model show their number, kind and extents."""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from ._declaration import FLOATS, CheckError, Declaration, Parameter, parse_typed, split_list

SECONDS = 120  # the child may have to import the check's file


@dataclass
class Sample:
    expressions: dict[str, int]  # the integers and the declared extents, with their values
    results: list[tuple[str, tuple[int, ...]]]  # NumPy's kind, and the shape


def in_child(take_samples: Callable[[], list[Sample]]) -> list[Sample]:
    """The model may crash, hang or start CUDA, none of which the supervisor could survive."""
    reader, writer = os.pipe()
    sys.stdout.flush()
    child = os.fork()
    if child == 0:
        try:
            for number in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            signal.alarm(SECONDS)
            answer: list[Sample] | str
            try:
                answer = take_samples()
            except CheckError as error:
                answer = str(error)
            except BaseException as error:
                traceback.print_exc()
                answer = f"the model, not the kernel, raised {error!r}"
            with open(writer, "wb") as file:
                pickle.dump(answer, file)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as source:
        data = source.read()
    os.waitpid(child, 0)
    got = pickle.loads(data) if data else "the model, not the kernel, crashed or did not end"
    if isinstance(got, str):
        raise CheckError(got)
    return list(got)


def _extent(samples: list[Sample], index: int, axis: int) -> str | None:
    """The one expression, or else the constant, that the axis always equals."""
    lengths = [sample.results[index][1][axis] for sample in samples]
    same = [e for e in samples[0].expressions if [s.expressions[e] for s in samples] == lengths]
    if same:
        return same[0] if len(same) == 1 else None
    return str(lengths[0]) if len(set(lengths)) == 1 and 0 < lengths[0] <= 4 else None


def _usual_type(kind: str, parameters: list[Parameter]) -> str:
    if kind != "f":
        return "bool" if kind == "b" else "i64"
    types = {p.type for p in parameters if p.extents is not None and not p.output}
    return next((name for name in ("T", "bf16", *FLOATS) if name in types), "f32")


def returned_outputs(
    declaration: Declaration, parameters: list[Parameter], sample: Callable[[], list[Sample]]
) -> list[Parameter]:
    """They are those results of the model that follow the declared outputs."""
    given = []
    for text in split_list(declaration.keywords.get("returns", "")):
        if not (typed := parse_typed("returns", text)):
            raise CheckError(f'returns="{text}" is no type, such as "f32" or "f32[rows, k]"')
        given.append(typed)
    first = sum(p.compared for p in parameters)
    outputs = given
    if not given or any(p.extents is None for p in given):
        samples = in_child(sample)
        if not samples:
            raise CheckError('no small call tells the outputs; declare them: returns="f32[n]"')
        if len({tuple(len(shape) for _, shape in s.results) for s in samples}) > 1:
            raise CheckError("the number of the model's results, or of their axes, varies")
        outputs = []
        for index, (kind, shape) in list(enumerate(samples[0].results))[first:]:
            output = (
                given[index - first]
                if index - first < len(given)
                else Parameter("", _usual_type(kind, parameters))
            )
            if output.extents is None:
                extents = [_extent(samples, index, axis) for axis in range(len(shape))]
                output.extents, output.measured = [e or "" for e in extents], None in extents
            outputs.append(output)
    stem = "result" if any(p.name.startswith("out") for p in parameters) else "out"
    for index, output in enumerate(outputs):
        output.name = f"{stem}{index}" if len(outputs) > 1 else stem
        output.output = output.compared = output.returned = True
    return outputs
