"""A small failing case as a few lines of plain Python."""

import ast
import json
from pathlib import Path

from ._declaration import FLOATS, Declaration, Parameter
from ._model import Model
from ._values import dtype_name

MOST_ELEMENTS = 1100  # runs of equal values are short to write
LONGEST_LIST = 400  # characters


def _subject_text(declaration: Declaration) -> str:
    """The decorator's first argument, as it was written."""
    for node in ast.walk(ast.parse(Path(declaration.file).read_bytes())):
        decorators = node.decorator_list if isinstance(node, ast.FunctionDef) else []
        for call in decorators if decorators and decorators[0].lineno == declaration.line else []:
            if (
                isinstance(call, ast.Call)
                and call.args
                and ast.unparse(call.func).endswith("check")
            ):
                text = ast.unparse(call.args[0])
                return f"({text})" if isinstance(call.args[0], ast.Lambda) else text
    return "subject"


def _literal(text: str, type_name: str) -> str:
    if type_name == "bool":
        return str(text != "0")
    if "nan" in text or "inf" in text:
        return f'float("{text.partition("(")[0]}")'
    return repr(float(text)) if type_name in FLOATS else text


def _list(rows: list[str], type_name: str) -> str:
    """The case file's "3*0 1 2" becomes "[0] * 3 + [1, 2]"."""
    parts: list[str] = []
    for word in " ".join(rows).split():
        count, _, value = word.rpartition("*")
        item = _literal(value, type_name)
        if not count and parts and parts[-1].endswith("]"):
            parts[-1] = f"{parts[-1][:-1]}, {item}]"
        else:
            parts.append(f"[{item}] * {count}" if count else f"[{item}]")
    return " + ".join(parts) or "[]"


def _array(p: Parameter, module: str, type_name: str, values: str | None, start: str) -> str:
    name = dtype_name(type_name)
    dtype = f"dtype={module}.{'bool_' if name == 'bool' and module != 'torch' else name}"
    if name == "bfloat16" and module != "torch":
        dtype = f"dtype={module}.float32"
    options = f'{dtype}, device="cuda"' if module == "torch" else dtype
    shape = f"[{', '.join(extent.replace('/', '//') for extent in p.extents or ())}]"
    if values is None:
        return (
            f"{module}.full({shape}, {start}, {options})"
            if start
            else f"{module}.empty({shape}, {options})"
        )
    made = f"{module}.{'tensor' if module == 'torch' else 'array'}({values}, {options})"
    return made if len(p.extents or ()) == 1 else f"{made}.reshape({shape})"


def _relayout(p: Parameter, module: str, layout: str) -> list[str]:
    name, is_torch = p.name, module == "torch"
    if layout == "dense" or not p.extents:
        return []
    if layout == "transposed" and len(p.extents) > 1:
        dense = "contiguous" if is_torch else "copy"
        return [f"{name} = {name}.swapaxes(-1, -2).{dense}().swapaxes(-1, -2)"]
    if layout == "padded" and len(p.extents) > 1:
        return [f"{name} = {module}.concatenate([{name}] * 2, -1)[..., : {name}.shape[-1]]"]
    return [f"{name} = {module}.stack([{name}] * 2, -1)[..., 0]"]


def lines(model: Model, entry_type: str, case_file: str, element: str, expected: str) -> list[str]:
    """Empty if the case is too large, or needs earlier ones."""
    declaration, case = model.declaration, json.loads(Path(case_file).read_bytes())
    values, arrays = case["values"], case.get("arrays", {})
    module = "numpy" if declaration.source else "cupy" if declaration.library == "cupy" else "torch"
    code = [f"import {module}"]
    for p in model.parameters:
        type_name = entry_type if p.type == "T" else p.type
        start = declaration.keywords.get(f"{p.name}__start", "").removesuffix("poison")
        if p.extents is None:  # the engine's own draws keep their names, and a number's gains a "_"
            text = values.get(f"{p.name}_", values.get(p.name, "0"))
            code.append(f"{p.name} = {_literal(text, type_name)}")
        elif not p.returned:
            data = None
            if not p.output or start == "input":
                if "values" not in (saved := arrays.get(p.name, {})) or saved["n"] > MOST_ELEMENTS:
                    return []
                data = _list(saved["values"], type_name)
            if case.get("before") or len(data or "") > LONGEST_LIST:
                return []
            code.append(f"{p.name} = {_array(p, module, type_name, data, start)}")
            code += _relayout(p, module, values.get(f"{p.name}.layout", "dense"))
    if declaration.source:
        call = " ".join(declaration.keywords.get("call", f"{declaration.name}(...)").split())
        code.append(f"# on the GPU: {call}")
    else:
        returned = ", ".join(p.name for p in model.parameters if p.returned)
        passed = ", ".join(model.parameters[i].name for i in model.passed)
        code.append(f"{returned}{' = ' * bool(returned)}{_subject_text(declaration)}({passed})")
    name = element.partition("[")[0]
    if any(p.name == name and p.extents == [] for p in model.parameters):
        element = name
    if element:
        code.append(f"print({element})  # should be {expected}")
    return [
        "without warpcheck, and so without its guards, poison and streams:",
        *(f"  {line}" for line in code),
    ]
