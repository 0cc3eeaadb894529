#!/usr/bin/env bash
# `make check-install`. The clone has only what is committed. It is built without nvcc and without
# optimisation, for speed; the GPU's parts are installed from this checkout.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
for tool in git cmake ctest pkg-config; do
  command -v "$tool" >/dev/null || fail "$tool is missing: install git, cmake and pkg-config"
done
files() { (cd "$1" && find . ! -type d | LC_ALL=C sort); }

clone="$scratch/a clone"
exits 0 git clone --quiet "file://$PWD" "$clone"
mkdir "$clone/build"
cp -R "$BUILD/deps" "$clone/build" # the test needs no network
make=("$MAKE" -C "$clone" BUILD=build NVCC= "CFLAGS=-O0 -g")
exits 0 "${make[@]}" install PREFIX="$scratch/from git's clone"
said "without nvcc"
exits 0 "${make[@]}" dist
mkdir "$scratch/from tarball"
tar -xf "$clone"/build/warpcheck-*.tar.gz -C "$scratch/from tarball" --strip-components 1
same "the tarball is not the installed tree" "$(files "$scratch/from git's clone")" \
  "$(files "$scratch/from tarball")"
passed "make install and make dist in a clone"

staged="$scratch/stage d/opt/my tools"
where=(DESTDIR="$scratch/stage d" PREFIX="/opt/my tools")
mkdir -p "$staged/bin" "$staged/lib/warpcheck"
touch "$staged/bin/other" "$staged/lib/warpcheck/notes"
echo text >"$clone/build/lib/warpcheck/dropped"
exits 0 "${make[@]}" install "${where[@]}"
[[ -e $staged/lib/warpcheck/dropped ]] || fail "lib/warpcheck is not installed whole"
rm "$clone/build/lib/warpcheck/dropped"
exits 0 "${make[@]}" install "${where[@]}"
[[ ! -e $staged/lib/warpcheck/dropped ]] || fail "installing again left a file of the earlier version"
exits 2 "${make[@]}" install "${where[@]}" STRIP=false
exits 0 "$staged/bin/warpcheck" list --backend emu
exits 0 "${make[@]}" uninstall "${where[@]}"
same "uninstall removed too little or too much" "$(files "$staged" | xargs)" "./bin/other ./lib/warpcheck/notes"
[[ ! -e $staged/include/warpcheck && ! -e $staged/share/warpcheck ]] || fail "uninstall left our folders"
exits 2 "${make[@]}" uninstall "${where[@]}"
said "not installed"
exits 2 "${make[@]}" install PREFIX="$staged/bin/other/below"
said "cannot write to"
passed "DESTDIR, installing again, and make uninstall"

bash "$tests/action.sh" "$clone"

rm -rf "$clone"
mv "$scratch/from git's clone" "$scratch/moved away"
for prefix in "$scratch/moved away" "$scratch/from tarball"; do
  echo "      with the clone gone, in ${prefix#"$scratch/"}:"
  stands_alone "$prefix" "$clone"
  bash "$tests/use.sh" "$prefix"
done

if [[ -z $NVCC ]]; then
  [[ -z ${WARPCHECK_TEST_ALL:-} ]] || fail "WARPCHECK_TEST_ALL is set, and there is no nvcc"
  echo "skip  the GPU's parts: there is no nvcc"
  exit 0
fi
prefix="$scratch/with nvcc"
exits 0 "$MAKE" install PREFIX="$prefix" BUILD="$BUILD" NVCC="$NVCC" GPU_ARCHS="$GPU_ARCHS"
stands_alone "$prefix" "$(pwd -P)"
exits 0 grep -q NVIDIA "$prefix/share/doc/warpcheck/licenses/cuda.txt"
bash "$tests/kernels.sh" "$prefix"
cp -R examples "$scratch/project"
cp "$tests"/project/* "$scratch/project"
exits 0 cmake -S "$scratch/project" -B "$scratch/built" -DCMAKE_PREFIX_PATH="$prefix" \
  -DCUDAToolkit_ROOT="$CUDA_ROOT"
exits 0 cmake --build "$scratch/built" --target percentiles
passed "the example through the CMake package"
