#!/bin/sh
# Usage: install.sh install | uninstall | dist TARBALL, through make, which sets the variables.
# The tree is laid out in a scratch folder first, so a failure there leaves an earlier one whole.
# CUDA_ROOT is empty when the GPU's parts are to be left out.
set -eu
umask 022
manifest=share/warpcheck/manifest
licenses=share/doc/warpcheck/licenses

die() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

# put FOLDER FILE...
put() {
  folder=$tree/$1
  shift
  mkdir -p "$folder"
  cp -RL "$@" "$folder"
}

# fill FOLDER TEMPLATE...
fill() {
  folder=$tree/$1
  shift
  mkdir -p "$folder"
  cuda_root=$(printf %s "$CUDA_ROOT" | sed 's/ /\\ /g; s/[\\&|]/\\&/g')
  for template; do
    sed "s|@VERSION@|$VERSION|; s|@ABI@|$ABI|; s|@CUDA_ROOT@|$cuda_root|" "packaging/$template.in" \
      >"$folder/$template"
  done
}

put_library() {
  put lib "$BUILD/lib/lib$1.so.$ABI"
  ln -s "lib$1.so.$ABI" "$tree/lib/lib$1.so"
  fill lib/pkgconfig "$1.pc"
}

lay_out() {
  put bin "$BUILD/bin/warpcheck"
  put lib "$BUILD/lib/warpcheck"
  put include harness/include/warpcheck
  put include/warpcheck/ref ref/*.h
  put_library warpcheck-models
  for library in jansson csv xxhash boost_context; do
    put "$licenses" "$BUILD/deps/licenses/$library.txt"
  done
  if [ -n "$CUDA_ROOT" ]; then
    put include gpu/include/warpcheck
    put_library warpcheck-kernels
    put "$licenses" "$BUILD/deps/licenses/cuda.txt"
  else # an earlier build may have left these, and they may be out of date
    (cd "$tree/lib/warpcheck" && rm -rf libwarpcheck-gpu.so gpu-shim.o gpu-archs kernels-gpu)
    echo "note: without nvcc this tree has only the emulator, and no library of the kernels"
  fi
  fill lib/pkgconfig warpcheck.pc
  fill lib/cmake/warpcheck warpcheck-config.cmake warpcheck-config-version.cmake
  put lib/cmake/warpcheck packaging/warpcheck-add-test.cmake
  put share/man/man1 "$BUILD/share/man/man1/warpcheck.1"
  put share/bash-completion/completions packaging/completion/warpcheck
  put share/doc/warpcheck README.md CONTRIBUTING.md docs examples slurm
  chmod -R u+w,go+rX,go-w "$tree"
  # Debug information names the checkout. Symbols stay: the emulator reads them.
  find "$tree/bin" "$tree/lib" -type f \( -path '*/bin/*' -o -name '*.so' -o -name '*.so.*' \
    -o -name '*.[ao]' \) -exec "$STRIP" --strip-debug {} +
  mkdir -p "$tree/${manifest%/*}"
  : >"$tree/$manifest"
  (cd "$tree" && find . ! -type d | sed 's|^\./||' | LC_ALL=C sort) >"$tree/$manifest"
}

# Removes the files listed on standard input, and those of our own folders that this empties.
remove() {
  while IFS= read -r path; do
    case /$path/ in //* | */../*) die "$root/$manifest is damaged: it lists \"$path\"" ;; esac
    rm -f "$root/$path"
    while path=$(dirname "$path") && [ "${path#*/warpcheck}" != "$path" ]; do
      rmdir "$root/$path" 2>/dev/null || break
    done
  done
}

# Each file arrives by rename, so a program that is running keeps its own.
copy_to_root() {
  while IFS= read -r path; do
    mkdir -p "$root/${path%/*}" && cp -P "$tree/$path" "$root/$path.new$$" &&
      mv -fT "$root/$path.new$$" "$root/$path" && continue
    rm -f "$root/$path.new$$"
    die "cannot install $root/$path"
  done
}

prefix=${PREFIX?}
case $prefix in '~' | '~'/*) prefix=$HOME${prefix#?} ;; esac # some shells leave PREFIX=~/x as it is
case $prefix in /* | '') ;; *) prefix=$PWD/$prefix ;; esac
root=${DESTDIR:-}$prefix
case $root in /* | '') ;; *) root=$PWD/$root ;; esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
tree=$scratch/tree

case $1 in
install)
  if ! mkdir -p "$root/${manifest%/*}" || [ ! -w "$root/${manifest%/*}" ]; then
    die "cannot write to $root/: choose another PREFIX, or install as root"
  fi
  lay_out
  # Until the last step the manifest lists the old files and the new, so uninstall finds them all.
  touch "$root/$manifest"
  LC_ALL=C sort -u "$root/$manifest" "$tree/$manifest" >"$scratch/both"
  LC_ALL=C comm -23 "$scratch/both" "$tree/$manifest" >"$scratch/stale"
  cp "$scratch/both" "$root/$manifest.new$$"
  mv -f "$root/$manifest.new$$" "$root/$manifest"
  grep -Fvx "$manifest" "$tree/$manifest" | copy_to_root
  remove <"$scratch/stale" # the program would load a kernel that an earlier version left
  echo "$manifest" | copy_to_root
  printf 'Installed %s/bin/warpcheck\n' "$root"
  ;;
uninstall)
  [ -f "$root/$manifest" ] || die "warpcheck is not installed in $root/: there is no $manifest"
  grep -Fvx "$manifest" "$root/$manifest" | remove
  echo "$manifest" | remove
  printf 'Removed warpcheck from %s/\n' "$root"
  ;;
dist)
  name=$(basename "$2" .tar.gz)
  tree=$scratch/$name
  lay_out
  tar -C "$scratch" --sort=name --owner=0 --group=0 --numeric-owner -czf "$2.new$$" "$name" ||
    { rm -f "$2.new$$" && die "cannot write $2"; }
  mv -f "$2.new$$" "$2"
  printf 'Wrote %s\n' "$2"
  ;;
*) die "install.sh takes install, uninstall or dist" ;;
esac
