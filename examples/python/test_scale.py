"""A .cu file against a NumPy model. It needs no GPU."""

import warpcheck

SCALE = {"x": "f32[rows, cols]", "y": "f32[rows, cols]", "a": "-2.0..2.0"}


@warpcheck.check("scale.cu", call="scale<<<rows, 64, 0, stream>>>(x, y, a, cols)", **SCALE)
def test_scale(x, a):
    return a * x


# pytest passes over this wrong twin; `warpcheck run test_scale.py --only short` shows its fault.
@warpcheck.check("scale.cu", call="scale_short<<<rows, 64, 0, stream>>>(x, y, a, cols)", **SCALE)
def short(x, a):
    return a * x
