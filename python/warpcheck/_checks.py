"""The checks of a file: importing it, and finding them."""

import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._declaration import CheckError, Declaration

ATTRIBUTE = "__warpcheck__"


@dataclass(frozen=True)
class Check:
    declaration: Declaration
    model: Callable[..., Any]
    subject: Callable[..., Any] | None  # None for a .cu file


# By the real path of each file that this process has imported.
imported: dict[str, list[Check]] = {}


def shown(path: str) -> str:
    """The path as reports and case files have it: from the current folder, if it lies below."""
    relative = os.path.relpath(path)
    return path if relative.startswith(("..", "-")) or "=" in relative else relative


def _import(path: Path) -> dict[str, Any]:
    """As pytest does by default: within its package, whose parent goes first on sys.path."""
    root, name = path.parent, path.stem
    while (root / "__init__.py").is_file() and root != root.parent:
        root, name = root.parent, f"{root.name}.{name}"
    sys.path.insert(0, str(root))
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return vars(module)


def checks_of(file: str) -> list[Check]:
    path = os.path.realpath(file)
    if path not in imported:
        if not os.path.isfile(path):
            raise CheckError(f"cannot read {file}: there is no such file")
        values = list(_import(Path(path)).values())
        values += [item for v in values if inspect.isclass(v) for item in vars(v).values()]
        found = [vars(v).get(ATTRIBUTE) for v in values if inspect.isfunction(v)]
        checks = list({id(check): check for check in found if check}.values())
        if not checks:
            raise CheckError(f"{file} has no function under @warpcheck.check")
        imported[path] = checks
    return imported[path]
