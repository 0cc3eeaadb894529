"""The README's Python example, taken from the page and run by the command that it shows."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_example_fails_as_the_readme_shows(tmp_path):
    page = (ROOT / "README.md").read_text("utf-8")
    [(name, code)] = re.findall(r"```python file=(\S+)\n(.*?)```", page, re.DOTALL)
    [(command, shown)] = re.findall(r"```console\n\$ (pytest .*?)\n(.*?)```", page, re.DOTALL)
    (tmp_path / name).write_text(code)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    ran = subprocess.run([sys.executable, "-m", *command.split()], capture_output=True, text=True)
    assert ran.returncode == 1, ran.stdout + ran.stderr
    pattern = ".*".join(map(re.escape, shown.split("...")))
    assert re.fullmatch(pattern, ran.stdout, re.DOTALL), ran.stdout
