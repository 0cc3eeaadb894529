"""From a decorator's keywords to a model's parameters and directives."""

import graphlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

FLOATS = ("f16", "bf16", "f32", "f64")
TYPES = (*FLOATS, "T", "bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64")
LIBRARIES = ("torch", "cupy", "numpy")
COMMAND_OPTIONS = ("cases", "seed", "backend", "timeout", "frontend")
SETTINGS = ("rtol", "atol", "precision")
OPTIONS = ("call", "types", "traits", "library", "nvcc_flags", "returns", "guard_allocations")

_TYPED = re.compile(rf"\s*({'|'.join(TYPES)})\s*(?:\[(.*)\])?\s*")
_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?!\w|\s*\()|(?<=\.\.)[A-Za-z_]\w*(?!\w|\s*\()")
_FRACTION = re.compile(r"\d\.\d|\d[eE][-+]?\d")


class CheckError(Exception):
    """The check itself is wrong: its declaration, or a model that raised or misbehaved."""


@dataclass(frozen=True)
class Declaration:
    """All that a decorator says, as plain data. Its model and its callable stay in their module."""

    function: str
    file: str
    line: int
    takes: dict[str, str]  # the model's parameters, each with its annotation or ""
    source: str | None  # the .cu file; None for a callable
    keywords: dict[str, str]

    @property
    def name(self) -> str:
        return self.function.removeprefix("test_")

    @property
    def library(self) -> str:
        return self.keywords.get("library", "numpy" if self.source else "torch")

    @property
    def types(self) -> list[str]:
        return self.keywords.get("types", "").replace(",", " ").split()


@dataclass
class Parameter:
    name: str
    type: str
    extents: list[str] | None = None  # None for a number, and empty for an array of no axes
    output: bool = False
    compared: bool = False
    returned: bool = False  # the callable returns it, and does not take it
    measured: bool = False  # only running the model tells its extents


@dataclass
class Signature:
    parameters: list[Parameter] = field(default_factory=list)
    directives: list[str] = field(default_factory=list)
    strided: bool = False


def split_list(text: str) -> list[str]:
    """Splits at the commas outside brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [item.strip().replace("//", "/") for item in items if item.strip()]


def parse_typed(name: str, text: str) -> Parameter | None:
    """Reads "f32[rows, cols]" or "i64". None if the text is neither."""
    match = _TYPED.fullmatch(text)
    if match:
        return Parameter(name, match[1], None if match[2] is None else split_list(match[2]))
    if "[" in text:
        raise CheckError(
            f'{name}="{text}" is no array such as "f32[rows, cols]"; '
            f"the types are {' '.join(TYPES)}"
        )
    return None


def _number_type(declaration: Declaration, name: str, arrays: Iterable[Parameter]) -> str:
    keywords = declaration.keywords
    values = keywords.get(f"{name}__values", keywords.get(name, ""))
    annotation = declaration.takes.get(name, "")
    if annotation == "bool" or values in ("True", "False"):
        return "bool"
    if annotation != "float" and (annotation == "int" or not _FRACTION.search(values)):
        return "i32"
    return "f64" if {a.type for a in arrays} & {*FLOATS, "T"} == {"f64"} else "f32"


def _in_order(numbers: dict[str, Parameter], values: dict[str, str]) -> list[Parameter]:
    """Keeps their order, except that a number follows those that its range names."""
    uses = {n: [u for u in _NAME.findall(values.get(n, "")) if u in numbers] for n in numbers}
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        raise CheckError(f"the ranges of {' and '.join(error.args[1][1:])} form a circle") from None
    ordered: dict[str, Parameter] = {}
    while len(ordered) < len(numbers):
        name = next(n for n in numbers if n not in ordered and set(uses[n]) <= set(ordered))
        ordered[name] = numbers[name]
    return list(ordered.values())


def _check_options(declaration: Declaration, strided: bool) -> None:
    keywords = declaration.keywords
    if declaration.library not in LIBRARIES:
        raise CheckError(f'library="{declaration.library}" is none of {", ".join(LIBRARIES)}')
    if declaration.source and (strided or "returns" in keywords):
        raise CheckError(f"{'the trait strided' if strided else 'returns='} is for a callable")
    if not declaration.source and ("call" in keywords or "nvcc_flags" in keywords):
        raise CheckError("call= and nvcc_flags= are for a .cu file")


def parse(declaration: Declaration) -> Signature:
    """The numbers come first, and then the arrays in the order of their keywords."""
    keywords, takes = declaration.keywords, declaration.takes
    traits = keywords.get("traits", "").replace(",", " ").split()
    signature = Signature(strided="strided" in traits)
    _check_options(declaration, signature.strided)
    own = {k: v for k, v in keywords.items() if k not in (*OPTIONS, *SETTINGS, *COMMAND_OPTIONS)}
    typed = {k: p for k, v in own.items() if "__" not in k and (p := parse_typed(k, v))}
    arrays = [p for p in typed.values() if p.extents is not None]
    values = {
        k.removesuffix("__values"): {"True": "1", "False": "0"}.get(v, v).replace("//", "/")
        for k, v in own.items()
        if k not in typed and "__" not in k.removesuffix("__values")
    }
    sizes = [n for a in arrays for extent in a.extents or [] for n in _NAME.findall(extent)]
    for name in takes:
        if name in (*OPTIONS, *SETTINGS, *COMMAND_OPTIONS):
            raise CheckError(f"{name} is an option of the check; rename the model's parameter")
        if name not in (*typed, *values, *sizes):
            raise CheckError(f'the model takes {name}, so it needs a keyword: {name}="f32[n]"')
    used = [*takes, *sizes, *_NAME.findall(" ".join([keywords.get("call", ""), *values.values()]))]
    numbers: dict[str, Parameter] = {}
    for name in (*sizes, *takes, *typed, *values):
        if name in typed and typed[name].extents is not None:
            continue
        if name not in used and (not declaration.source or "call" in keywords):
            raise CheckError(f"nothing uses {name}=: it is no parameter, size or option")
        usual = "i32" if name in sizes else _number_type(declaration, name, arrays)
        numbers[name] = typed.get(name) or Parameter(name, own.get(f"{name}__type", usual))
        if numbers[name].type not in set(TYPES) - {"T", "f16", "bf16"}:
            raise CheckError(f"the number {name} needs f32, f64, bool or a type of integers")
    for array in arrays:
        array.type = own.get(f"{array.name}__type", array.type)
        if array.type not in TYPES:
            raise CheckError(f"{array.name}__type is none of {' '.join(TYPES)}")
        array.output = array.name not in takes or f"{array.name}__start" in own
        array.compared = array.output and own.get(f"{array.name}__scratch") not in ("yes", "True")
    signature.parameters = [*_in_order(numbers, values), *arrays]
    for p in signature.parameters:
        is_drawn = not p.output or own.get(f"{p.name}__start") == "input"
        if p.type == "bool" and is_drawn:
            values.setdefault(p.name, "0..1")
    signature.directives = [
        *(f"{name}={text}" for name, text in values.items()),
        *(f"{name}={keywords[name]}" for name in SETTINGS if name in keywords),
        *(
            f"{k.replace('__', '.')}={ {'True': 'yes', 'False': 'no'}.get(v, v) }"
            for k, v in own.items()
            if "__" in k and not k.endswith(("__values", "__type"))
        ),
        " ".join(["traits", *(word for word in traits if word != "strided")]),
    ]
    return signature
