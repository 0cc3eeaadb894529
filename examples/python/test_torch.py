"""PyTorch's own operators on the GPU, against themselves in float64 on the CPU."""

import torch
from torch.nn import functional

import warpcheck


@warpcheck.check(lambda x: torch.softmax(x, -1), x="f32[rows, cols]", traits="strided")
def test_softmax(x):
    return torch.softmax(x, -1)


def layer_norm(x, gain, bias, eps):
    return functional.layer_norm(x, gain.shape, gain, bias, eps)


@warpcheck.check(layer_norm, x="f32[rows, cols]", gain="f32[cols]", bias="f32[cols]", eps=1e-5)
def test_layer_norm(x, gain, bias, eps):
    return layer_norm(x, gain, bias, eps)


@warpcheck.check(lambda x: torch.cumsum(x, -1), x="f32[rows, cols]")
def test_cumsum(x):
    return torch.cumsum(x, -1)


@warpcheck.check(torch.matmul, a="f32[m, k]", b="f32[k, n]")
def test_matmul(a, b):
    return a @ b


def top(x, k):
    """Equal values may come in any order, so the indices are checked by what they point to."""
    values, indices = torch.topk(x, k)
    repeats = (indices.sort().values.diff() == 0).sum(-1)
    return values, x.gather(-1, indices), repeats


@warpcheck.check(top, x="f32[rows, cols]", k="1..cols")
def test_topk(x, k):
    return top(x, k)
