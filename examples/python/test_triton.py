"""A Triton softmax, and wrong twins that `warpcheck run test_triton.py` catches."""

import torch
import triton
import triton.language as tl

import warpcheck


@triton.jit
def softmax_kernel(x, y, row_stride, col_stride, cols, stored, BLOCK: tl.constexpr):
    row = tl.program_id(0).to(tl.int64)
    i = tl.arange(0, BLOCK)
    values = tl.load(x + row * row_stride + i * col_stride, mask=i < cols, other=-float("inf"))
    e = tl.exp(values.to(tl.float32) - tl.max(values, 0).to(tl.float32))
    tl.store(y + row * cols + i, e / tl.sum(e, 0), mask=i < stored)


def softmax(x, strides=None, extra=0):
    rows, cols = x.shape
    y = torch.empty((rows, cols), dtype=x.dtype, device=x.device)
    block = max(1024, triton.next_power_of_2(cols + 1))
    softmax_kernel[(rows,)](x, y, *(strides or x.stride()), cols, cols + extra, BLOCK=block)
    return y


def on_default_stream(x):
    with torch.cuda.stream(torch.cuda.default_stream()):
        return softmax(x)


ROWS = {"x": "f32[rows, cols]", "cols": "1..1000"}


@warpcheck.check(softmax, **ROWS, traits="strided")
def test_softmax(x):
    return torch.softmax(x, -1)


@warpcheck.check(lambda x: softmax(x, extra=-1), **ROWS)
def unwritten(x):
    return torch.softmax(x, -1)


@warpcheck.check(lambda x: softmax(x, extra=1), x="f32[1, cols]", cols="1..1000")
def one_past_the_end(x):
    return torch.softmax(x, -1)


@warpcheck.check(on_default_stream, **ROWS)
def wrong_stream(x):
    return torch.softmax(x, -1)


@warpcheck.check(lambda x: softmax(x, strides=(x.shape[1], 1)), **ROWS, traits="strided")
def assumes_contiguity(x):
    return torch.softmax(x, -1)
