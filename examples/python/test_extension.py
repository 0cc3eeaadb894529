"""A PyTorch extension, and wrong twins that `warpcheck run test_extension.py` catches."""

import torch
from torch.utils.cpp_extension import load_inline

import warpcheck

KERNEL = """
#include <cuda_runtime.h>

__global__ void relu_kernel(const float *x, float *y, long n, long stored) {
  const long i = blockIdx.x * 256L + threadIdx.x;
  if (i < stored)
    y[i] = i < n ? fmaxf(x[i], 0) : 0;
}

void launch_relu(const float *x, float *y, long n, long stored, cudaStream_t stream) {
  relu_kernel<<<n / 256 + 1, 256, 0, stream>>>(x, y, n, stored);
}
"""

OPERATOR = """
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

void launch_relu(const float *x, float *y, long n, long stored, cudaStream_t stream);

at::Tensor relu(const at::Tensor &x, int64_t extra, bool default_stream) {
  at::Tensor y = at::empty(x.sizes(), x.options());
  launch_relu(x.data_ptr<float>(), y.data_ptr<float>(), x.numel(), x.numel() + extra,
              default_stream ? nullptr : c10::cuda::getCurrentCUDAStream().stream());
  return y;
}

TORCH_LIBRARY(example, library) { library.def("relu", relu); }
"""

load_inline("example_relu", OPERATOR, KERNEL, is_python_module=False, no_implicit_headers=True)
relu = torch.ops.example.relu


@warpcheck.check(lambda x: relu(x.contiguous(), 0, False), x="f32[rows, cols]", traits="strided")
def test_relu(x):
    return x.relu()


@warpcheck.check(lambda x: relu(x, -1, False), x="f32[n]")
def unwritten(x):
    return x.relu()


@warpcheck.check(lambda x: relu(x, 1, False), x="f32[n]")
def one_past_the_end(x):
    return x.relu()


@warpcheck.check(lambda x: relu(x, 0, True), x="f32[n]")
def wrong_stream(x):
    return x.relu()


@warpcheck.check(lambda x: relu(x, 0, False), x="f32[rows, cols]", traits="strided")
def assumes_contiguity(x):
    return x.relu()
