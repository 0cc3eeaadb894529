#!/usr/bin/env bash
# Usage: check-wheel.sh WHEEL, from the checkout's root.
# Installs the wheel in a fresh virtual environment, and runs the package's tests on it there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH WARPCHECK_LIB

"$PYTHON" -m venv "$scratch/env"
"$scratch/env/bin/pip" install --quiet --disable-pip-version-check --no-compile "$1" pytest
cp -R --parents python/tests examples/python "$scratch"
cd "$scratch"
env/bin/warpcheck run --only scan_inclusive_u32 --backend emu --cases 100
env/bin/pytest -q python/tests
