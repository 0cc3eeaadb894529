"""A CuPy kernel, and wrong twins that `warpcheck run test_cupy.py` catches."""

import cupy

import warpcheck

KERNEL = cupy.RawKernel(
    """
    extern "C" __global__ void square(const float *x, float *y, long long n, long long stored) {
      const long long i = blockIdx.x * 256LL + threadIdx.x;
      if (i < stored)
        y[i] = i < n ? x[i] * x[i] : 0;
    }""",
    "square",
)


def launch(x, extra=0):
    y = cupy.empty(x.shape, x.dtype)
    KERNEL((x.size // 256 + 1,), (256,), (x, y, x.size, x.size + extra))
    return y


def on_default_stream(x):
    with cupy.cuda.Stream.null:
        return launch(x)


VECTOR = {"x": "f32[n]", "library": "cupy"}


@warpcheck.check(lambda x: launch(cupy.ascontiguousarray(x)), **VECTOR, traits="strided")
def test_square(x):
    return x * x


@warpcheck.check(lambda x: launch(x, extra=-1), **VECTOR)
def unwritten(x):
    return x * x


@warpcheck.check(lambda x: launch(x, extra=1), **VECTOR)
def one_past_the_end(x):
    return x * x


@warpcheck.check(on_default_stream, **VECTOR)
def wrong_stream(x):
    return x * x


@warpcheck.check(launch, **VECTOR, traits="strided")
def assumes_contiguity(x):
    return x * x
