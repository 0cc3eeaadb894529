#!/usr/bin/env bash
# Usage: check-wheel.sh WHEEL, from the checkout's root.
# Installs the package as the README says, and then the wheel over it, and runs its tests there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH WARPCHECK_LIB

export PIP_QUIET=1 PIP_COMPILE=0 PIP_DISABLE_PIP_VERSION_CHECK=1
python3() { command "$PYTHON" "$@"; }

pushd "$scratch" >/dev/null
# shellcheck source=/dev/null
python3 -m venv .venv && . .venv/bin/activate
popd >/dev/null
pip install . pytest
cp -R --parents README.md python/tests examples "$scratch"
(cd "$scratch" && pytest -q python/tests/test_readme.py)

pip install --force-reinstall --no-deps "$1"
cd "$scratch"
grep -q 'GNU LESSER' .venv/lib/*/site-packages/warpcheck-*.dist-info/licenses/csv.txt
warpcheck run --only scan_inclusive_u32 --backend emu --cases 100
pytest -q python/tests
