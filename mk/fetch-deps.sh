#!/bin/sh
# Usage: fetch-deps.sh DIR LIBRARY...
# Makes each library's header and static archive visible to the compiler. One that the system
# lacks is downloaded with apt's private lists and unpacked under DIR, which needs no root.
set -eu
mkdir -p "$1/include" "$1/lib"
dir=$(cd "$1" && pwd)
shift

describe() {
  case $1 in
  jansson) package=libjansson-dev header=jansson.h archive=libjansson.a ;;
  csv) package=libcsv-dev header=csv.h archive=libcsv.a ;;
  xxhash) package=libxxhash-dev header=xxhash.h archive=libxxhash.a ;;
  context) package=libboost-context-dev header=stddef.h archive=libboost_context.a ;;
  check) package=check header=check.h archive=libcheck_pic.a ;;
  subunit) package=libsubunit-dev header=stddef.h archive=libsubunit.a ;;
  *) echo "fetch-deps.sh: unknown library $1" >&2 && exit 2 ;;
  esac
}

find_missing() {
  missing=
  for library; do
    describe "$library"
    printf '#include <%s>\nint main(void) { return 0; }\n' "$header" |
      ${CC:-cc} -x c - -isystem "$dir/include" -L"$dir/lib" "-l:$archive" -o "$dir/probe" \
        2>/dev/null || missing="$missing $package"
  done
  rm -f "$dir/probe"
}

give_up() {
  echo "error: $1" >&2
  echo "Install these packages, or your system's equivalents with static libraries:$missing" >&2
  exit 1
}

private() {
  tool=$1
  shift
  "$tool" -qq -o "Dir::State::Lists=$dir/apt/lists" -o "Dir::Cache=$dir/apt/cache" \
    -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" "$@"
}

command -v "${CC%% *}" >/dev/null || { missing=" gcc g++" && give_up "no C compiler ($CC)"; }
find_missing "$@"
[ -n "$missing" ] || exit 0
command -v apt-get >/dev/null && command -v dpkg >/dev/null ||
  give_up "libraries are missing, and there is no apt-get to fetch them"

echo "  FETCH$missing"
mkdir -p "$dir/apt/lists/partial" "$dir/apt/cache/archives/partial" "$dir/apt/debs"
# One unreachable source fails the update, yet the others may serve: the download decides.
private apt-get update >"$dir/apt/log" 2>&1 || true
for package in $missing; do
  if [ "$package" = libboost-context-dev ]; then # only points at the versioned package
    package=$(private apt-cache depends "$package" 2>>"$dir/apt/log" |
      sed -n 's/.*Depends: \(libboost-context.*\)/\1/p')
  fi
  (cd "$dir/apt/debs" && private apt-get download "${package:-libboost-context-dev}") \
    >>"$dir/apt/log" 2>&1 || give_up "the download failed: $(tail -n 1 "$dir/apt/log")"
done
for deb in "$dir"/apt/debs/*.deb; do dpkg -x "$deb" "$dir/apt/root"; done
[ ! -d "$dir/apt/root/usr/include" ] || cp -R "$dir/apt/root/usr/include/." "$dir/include"
find "$dir/apt/root" -name '*.a' -exec cp {} "$dir/lib" \;
rm -rf "$dir/apt"

find_missing "$@"
[ -z "$missing" ] || give_up "the fetched packages do not work with ${CC:-cc}"
