"""Check PyTorch, Triton, CuPy and CUDA kernels against a model in Python."""

import os

from ._declaration import CheckError
from ._decorator import check

__all__ = ["CheckError", "check"]

# Without this, torch.cuda.is_available() starts CUDA, and a forked worker could not use it.
os.environ.setdefault("PYTORCH_NVML_BASED_CUDA_CHECK", "1")
