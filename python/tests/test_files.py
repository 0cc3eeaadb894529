"""A .cu subject, under pytest and from the command line."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import warpcheck

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"
OPTIONS = ("--backend", "emu", "--seed", "1", "--cases", "100")


def run(model, kernel="scale", **keywords):
    def test_scale(x, a):
        return model(x, a)

    usual = {"x": "f32[rows, cols]", "y": "f32[rows, cols]", "a": "-2.0..2.0"}
    call = f"{kernel}<<<rows, 64, 0, stream>>>(x, y, a, cols)"
    options = {"call": call, "backend": "emu", "cases": 100, "seed": 1}
    warpcheck.check(EXAMPLES / "scale.cu", **{**usual, **options, **keywords})(test_scale)()


def command(*arguments):
    words = [sys.executable, "-m", "warpcheck", *map(str, arguments)]
    done = subprocess.run(words, capture_output=True, text=True, timeout=300)
    return done.returncode, done.stdout + done.stderr


def test_a_right_kernel_passes(capsys):
    run(lambda x, a: a * x)
    assert re.search(r"pass  scale .* 100 cases", capsys.readouterr().out)


def test_a_wrong_kernel_is_shrunk_saved_and_written_as_python():
    with pytest.raises(AssertionError, match=r"y\[0\]\[32\] was never written") as failure:
        run(lambda x, a: a * x, "scale_short")
    (case,) = Path("warpcheck-out").glob("*.case")
    assert json.loads(case.read_text())["values"]["cols"] == "33"
    code = re.findall(r"^ {8}(.*)", str(failure.value).partition("without warpcheck")[2], re.M)
    names = {}
    exec("\n".join(code), names)
    assert names["x"].shape == (1, 33) and names["x"].dtype == numpy.float32


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (
            lambda x, a: {}["key"],
            r"(?s)Traceback.*test_files.py.*the model, not the kernel.*KeyError",
        ),
        (lambda x, a: x[0], r"returned the shape \(\d+,\) for y"),
        (lambda x, a: (x, x), "returned 2 arrays"),
        (lambda x, a: None, "returned None"),
    ],
)
def test_a_model_that_misbehaves_is_the_error_of_the_test(model, words):
    with pytest.raises(warpcheck.CheckError, match=words):
        run(model)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"x": "float[rows, cols]"}, "is no array such as"),
        ({"a": None}, "the model takes a"),
        ({"colls": "1..5"}, "nothing uses colls"),
        ({"cols": "5..1"}, "the range is empty"),
        ({"cols": "1..rows", "rows": "1..cols"}, "form a circle"),
        ({"y": None}, "needs its outputs declared"),
        ({"traits": "strided"}, "is for a callable"),
        ({"traits": "quick"}, "unknown trait"),
        ({"library": "jax"}, "is none of"),
    ],
)
def test_a_wrong_declaration_is_named(keywords, words):
    with pytest.raises(warpcheck.CheckError, match=words):
        run(lambda x, a: a * x, **keywords)


def test_the_command_runs_a_file_and_replays_its_case():
    code, output = command("run", EXAMPLES / "test_scale.py", *OPTIONS)
    assert code == 1 and "pass  scale" in output and "FAIL  short" in output
    (case,) = Path("warpcheck-out").glob("*.case")
    for more in ([], [EXAMPLES / "test_scale.py"], [EXAMPLES / "scale.cu"]):
        code, output = command("replay", case, *more, "--backend", "emu")
        assert code == 1 and "FAIL  short" in output


# As with the driver, only the process that has started CUDA knows it.
STARTS_CUDA = """
import os, warpcheck._command
warpcheck._command.has_started_cuda = lambda pid=os.getpid(): os.getpid() == pid
print("imported")
"""


@pytest.mark.parametrize("runner", [["warpcheck", "run", "--only=scale"], ["pytest", "-s"]])
def test_workers_import_the_file_where_the_import_starts_cuda(runner):
    shutil.copy(EXAMPLES / "scale.cu", ".")
    text = (EXAMPLES / "test_scale.py").read_text()
    text = text.replace("**SCALE", "**SCALE, backend='emu', cases=100, seed=1")
    Path("test_it.py").write_text(STARTS_CUDA + text)
    words = [sys.executable, "-m", *runner, "test_it.py"]
    assert subprocess.check_output(words, stderr=subprocess.STDOUT).count(b"imported") > 1


def test_a_file_without_a_check_proves_nothing():
    Path("empty.py").write_text("")
    Path("exits.py").write_text("raise SystemExit(0)")
    for name, words in (
        ("empty", "has no function"),
        ("absent", "no such"),
        ("exits", "Traceback"),
    ):
        code, output = command("run", f"{name}.py")
        assert code == 2 and words in output


def test_other_jobs_go_to_the_program():
    code, output = command("run", "--only", "scan_inclusive_u32", *OPTIONS)
    assert code == 0 and "pass  scan_inclusive_u32" in output
