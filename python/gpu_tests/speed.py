"""Measures, on an idle GPU, the rate of cases beside a bare loop, and the time of a restart."""

import itertools
import os
import statistics
import tempfile
import time

import torch

import warpcheck

SMALL = {"x": "f32[rows, cols]", "rows": "1..16", "cols": "1..64", "seed": 1}
calls = itertools.count()


def softmax(x):
    return torch.softmax(x, -1)


def logged(x):
    """Notes the time of a worker's first call, and of each 500th."""
    if (count := next(calls)) % 500 == 0:
        with open("times", "a") as file:
            print(count, time.monotonic(), file=file)
    return softmax(x)


def aborting(x):
    logged(x)
    os.abort()


def intervals(subject, **options):
    """The seconds from each note to the next, with the count of calls at the later one."""
    try:
        warpcheck.check(subject, **SMALL, **options)(softmax)()
    except AssertionError as failure:
        print(failure)
    with open("times") as file:
        notes = [tuple(map(float, line.split())) for line in file]
    os.remove("times")
    return [(after[0], after[1] - before[1]) for before, after in itertools.pairwise(notes)]


def bare_rate(cases):
    start = time.monotonic()
    for i in range(cases):
        x = torch.randn(1 + i % 16, 1 + i % 64)
        torch.testing.assert_close(softmax(x.cuda()).cpu(), softmax(x.double()).float())
    return cases / (time.monotonic() - start)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        batch = statistics.median(s for count, s in intervals(logged, cases=6000) if count)
        print(f"warpcheck: {500 / batch:.0f} calls a second between restarts")
        restart = statistics.median(s for _, s in intervals(aborting, cases=1))
        print(f"from a crash to the next worker's first call: {restart:.2f} s")
    bare_rate(100)
    print(f"a bare loop: {bare_rate(3000):.0f} cases a second")
