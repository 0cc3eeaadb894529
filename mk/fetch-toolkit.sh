#!/bin/sh
# Usage: fetch-toolkit.sh DIR PACKAGE...
# Has pip unpack NVIDIA's wheels, and lays them out in DIR as a CUDA toolkit. DIR appears only once
# it is whole.
set -eu
dir=$1
shift
draft=$dir.draft
trap 'rm -rf "$draft"' EXIT

give_up() {
  echo "error: $1" >&2
  exit 1
}

"$PYTHON" -m pip --version >/dev/null 2>&1 ||
  give_up "cannot run $PYTHON -m pip: install the package python3-pip, or set PYTHON"
echo "  FETCH $*"
rm -rf "$draft"
PIP_ROOT_USER_ACTION=ignore PIP_USER=0 "$PYTHON" -m pip install --quiet \
  --disable-pip-version-check --no-deps --only-binary :all: --target "$draft" "$@" ||
  give_up "pip could not fetch the toolkit"

root=$draft/nvidia/cu13
# The wheels hold no links, and nvcc looks for its libraries under these names.
ln -s libcudart.so.13 "$root/lib/libcudart.so"
ln -s lib "$root/lib64"
"$root/bin/nvcc" --version >/dev/null || give_up "the fetched nvcc does not run here"
cp "$draft"/nvidia_cuda_runtime-*.dist-info/licenses/License.txt "$root/EULA.txt"
touch "$root/fetched"
rm -rf "$dir"
mv "$root" "$dir"
