"""The examples on a GPU: each right kernel passes, and each wrong twin is caught as what it is."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"
RIGHT = {
    "extension": ["relu"],
    "triton": ["softmax"],
    "cupy": ["square"],
    "torch": ["softmax", "layer_norm", "cumsum", "matmul", "topk"],
    "scale": ["scale"],
}
WRONG = {
    "unwritten": ("wrong-result", "dirty-memory"),
    "one_past_the_end": ("out-of-bounds",),
    "wrong_stream": ("wrong-stream",),
    "assumes_contiguity": ("not contiguous",),
}


def run(example, entry, folder):
    file, cases = EXAMPLES / f"test_{example}.py", os.environ.get("GATE_CASES", "1000")
    command = [sys.executable, "-m", "warpcheck", "run", file, "--only", entry, "--out", folder]
    command += ["--backend", "gpu", "--seed", "1", "--cases", cases]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    print(done.stdout, done.stderr)
    return done.returncode, done.stdout


@pytest.mark.parametrize(("example", "entry"), [(k, e) for k, v in RIGHT.items() for e in v])
def test_a_right_kernel_passes(example, entry, tmp_path):
    code, output = run(example, entry, tmp_path)
    assert code == 0 and f"pass  {entry}" in output


def test_a_file_that_starts_cuda_passes_under_pytest(tmp_path):
    (tmp_path / "test_it.py").write_text(
        "import torch, warpcheck\n"
        "TWO = torch.tensor(2.0, device='cuda')\n"
        "@warpcheck.check(lambda x: TWO * x, x='f32[n]', backend='gpu', cases=200)\n"
        "def test_it(x): return 2 * x\n"
    )
    subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, check=True, timeout=600)


@pytest.mark.parametrize("example", ["extension", "triton", "cupy"])
@pytest.mark.parametrize("entry", WRONG)
def test_a_wrong_twin_is_caught(example, entry, tmp_path):
    code, output = run(example, entry, tmp_path)
    assert code == 1 and any(words in output for words in WRONG[entry])
