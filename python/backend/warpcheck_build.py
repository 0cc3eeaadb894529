"""The build backend (PEP 517). A wheel is the package with `make install`'s tree inside it.

make reads NVCC, GPU_ARCHS and BUILD from the environment. Run as a script, this builds a wheel in
the folder that it is given.
"""

import base64
import csv
import hashlib
import io
import os
import platform
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r'WC_VERSION "(.*)"', (ROOT / "harness/base/version.h").read_text())[0]
STEM = f"{PROJECT['name']}-{VERSION}"
TAG = f"py3-none-linux_{platform.machine()}"
# The C libraries of the kernels and the models are for linking, which a wheel does not serve.
TREE = ("bin", "include", "lib/warpcheck")
LICENSES = "share/doc/warpcheck/licenses"
NOT_SOURCES = {".git", ".venv", "build", "dist", "warpcheck-out", "__pycache__"}


def _metadata() -> dict[str, str]:
    """The files of the .dist-info folder, but for RECORD."""
    lines = [
        "Metadata-Version: 2.2",
        f"Name: {PROJECT['name']}",
        f"Version: {VERSION}",
        f"Summary: {PROJECT['description']}",
        f"Requires-Python: {PROJECT['requires-python']}",
        *(f"Requires-Dist: {need}" for need in PROJECT["dependencies"]),
    ]
    for extra, needs in PROJECT["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {need}; extra == "{extra}"' for need in needs]
    lines += ["Description-Content-Type: text/markdown", ""]
    scripts = [f"{name} = {target}\n" for name, target in PROJECT["scripts"].items()]
    return {
        "METADATA": "\n".join([*lines, (ROOT / PROJECT["readme"]).read_text("utf-8")]),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: {__name__}\nRoot-Is-Purelib: false\nTag: {TAG}\n",
        "entry_points.txt": "".join(["[console_scripts]\n", *scripts]),
    }


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    folder = Path(metadata_directory, f"{STEM}.dist-info")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in _metadata().items():
        (folder / name).write_text(text, "utf-8")
    return folder.name


def _files(folder: Path) -> list[Path]:
    return sorted(p for p in folder.rglob("*") if p.is_file() and "__pycache__" not in p.parts)


def _write_wheel(path: Path, files: dict[str, Path]) -> None:
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for name, file in files.items():
            data = file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
            rows.writerow([name, f"sha256={digest}", len(data)])
            wheel.write(file, name)
        rows.writerow([f"{STEM}.dist-info/RECORD", "", ""])
        wheel.writestr(f"{STEM}.dist-info/RECORD", record.getvalue())


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    wheel = Path(wheel_directory, f"{STEM}-{TAG}.whl")
    wheel.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        tree, package = Path(scratch, "tree"), ROOT / "python/warpcheck"
        environment = {**os.environ, "PREFIX": str(tree), "DESTDIR": "", "MAKEFLAGS": ""}
        subprocess.run(
            [os.environ.get("MAKE", "make"), "-s", "install"], cwd=ROOT, env=environment, check=True
        )
        info = Path(scratch, prepare_metadata_for_build_wheel(scratch))
        files = {f"warpcheck/{f.relative_to(package)}": f for f in _files(package)}
        for part in TREE:
            files |= {f"warpcheck/_tree/{f.relative_to(tree)}": f for f in _files(tree / part)}
        files |= {f"{info.name}/{f.name}": f for f in _files(info)}
        files |= {f"{info.name}/licenses/{f.name}": f for f in _files(tree / LICENSES)}
        _write_wheel(wheel.with_suffix(".part"), files)
    wheel.with_suffix(".part").replace(wheel)
    return wheel.name


def _sources() -> list[str]:
    """What git tracks; in an unpacked sdist, all that was not built there."""
    if (ROOT / ".git").exists():
        listed = subprocess.run(
            ["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, check=True
        )
        return os.fsdecode(listed.stdout).split("\0")[:-1]
    names = [file.relative_to(ROOT) for file in _files(ROOT)]
    return [str(name) for name in names if name.parts[0] not in {*NOT_SOURCES, "PKG-INFO"}]


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    sdist = Path(sdist_directory, f"{STEM}.tar.gz")
    sdist.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(sdist.with_suffix(".part"), "w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name in _sources():
            archive.add(ROOT / name, f"{STEM}/{name}", recursive=False)
        data = _metadata()["METADATA"].encode()
        member = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    sdist.with_suffix(".part").replace(sdist)
    return sdist.name


if __name__ == "__main__":
    print(f"Wrote {sys.argv[1]}/{build_wheel(sys.argv[1])}")
