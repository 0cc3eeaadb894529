"""Callables on the emulator, whose memory NumPy can reach: all but the GPU libraries' own part."""

import ctypes
import time

import numpy
import pytest

import warpcheck
from warpcheck import _devices, _values


class EmulatedDevice:
    module, needs_gpu = "numpy", False

    def __init__(self, bridge, guard_allocations): ...
    def synchronize(self): ...
    def use_stream(self, stream): ...

    def wrap(self, parameter, argument):
        dense = _values.view(parameter, argument)
        strides = [stride * dense.itemsize for stride in argument.strides[: dense.ndim]]
        return numpy.lib.stride_tricks.as_strided(dense, strides=strides)

    def is_array(self, value):
        return isinstance(value, (numpy.ndarray, numpy.generic))

    def copy(self, to, source):
        numpy.copyto(to, source, casting="unsafe")


@pytest.fixture(autouse=True)
def emulated_device(monkeypatch):
    for library in _devices.DEVICES:
        monkeypatch.setitem(_devices.DEVICES, library, EmulatedDevice)


def run(subject, model, **keywords):
    def test_it(x):
        return model(x)

    usual = {"x": "f32[rows, cols]", "library": "numpy", "backend": "emu", "cases": 80, "seed": 1}
    warpcheck.check(subject, **{**usual, **keywords})(test_it)()


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.T,
        lambda x: x.max(),
        lambda x: x[:, 1:],
        lambda x: x[x > 0],
        lambda x: (x.max(-1), x.argmax(-1), x > 0),
    ],
    ids=["axes", "no axis", "other extent", "extent from the data", "three kinds"],
)
def test_the_outputs_are_those_of_the_model(function, capsys):
    run(function, function, traits="strided")
    assert "1 passed" in capsys.readouterr().out


def test_sizes_scalars_and_declared_outputs_reach_the_callable(capsys):
    def axpy(k, a, x, y, negated):
        assert type(k) is int and type(a) is float and x.shape == (k,)
        y += a * x
        negated[:] = -x

    @warpcheck.check(
        axpy,
        x="T[k]",
        y="T[k]",
        y__start="input",
        negated="T[k]",
        a=0.5,
        types="f32,f64",
        library="numpy",
        backend="emu",
        cases=80,
        seed=1,
    )
    def test_axpy(k, a, x, y):
        return y + a * x, -x

    test_axpy()
    assert "2 passed" in capsys.readouterr().out


def test_an_assumed_contiguity_is_named():
    def flat(x):
        return numpy.lib.stride_tricks.as_strided(x, strides=(4 * x.shape[1], 4))

    run(flat, lambda x: x)
    with pytest.raises(AssertionError, match=r"not contiguous \(x\.layout="):
        run(flat, lambda x: x, traits="strided")


@pytest.mark.parametrize(
    ("subject", "words"),
    [
        (lambda x: x[:1], "has the shape"),
        (lambda x: None, "returned None"),
        (lambda x: x if x.shape[1] < 5 else 1 // 0, "raised ZeroDivisionError at test_callables"),
        (lambda x: x if x.shape[1] < 5 else ctypes.string_at(8), "FAIL"),
        (lambda x: numpy.negative(x, out=x) * -1, "input-changed"),
    ],
)
def test_a_callable_that_misbehaves_is_a_fault(subject, words):
    with pytest.raises(AssertionError, match=f"(?s)^a fault.*{words}"):
        run(subject, lambda x: x)


def test_a_hang_costs_only_a_worker():
    with pytest.raises(AssertionError, match="hang"):
        run(lambda x: time.sleep(100), lambda x: x, x="f32[1]", x__values=0, timeout=0.2, cases=1)


def test_a_result_of_fewer_bits_must_be_declared():
    with pytest.raises(warpcheck.CheckError, match="float16, not float32"):
        run(lambda x: x.astype("f2"), lambda x: x)
    run(lambda x: x.astype("f2"), lambda x: x, returns="f16")


def test_a_callable_without_a_gpu_is_not_proven(monkeypatch):
    monkeypatch.setitem(_devices.DEVICES, "torch", _devices.Torch)
    with pytest.raises(AssertionError, match=r"(?s)^not proven.*only on a GPU"):
        run(abs, abs, library="torch")
