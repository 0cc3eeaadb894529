#!/bin/sh
# Usage: fetch-deps.sh DIR LIBRARY...
# Stages one form of each library in DIR/lib, so that -lNAME finds it, and its licence in
# DIR/licenses. The form is the static archive if that can go into a shared library. Otherwise it
# is the shared library, which DIR/bundled then has under the name that the loader asks for.
# A library that the system lacks is downloaded with apt's private lists, which needs no root.
set -eu
here=$(dirname "$0")
mkdir -p "$1/include" "$1/lib" "$1/bundled" "$1/licenses"
dir=$(cd "$1" && pwd)
shift
work=$dir/work
rm -rf "$work"
mkdir "$work"
trap 'rm -rf "$work"' EXIT

# Sets the Debian and the Fedora package, the name for pkg-config, the headers, the archive, and a
# function that warpcheck calls. The LGPL lets users replace libcsv, so it is never static.
describe() {
  module=lib$1 archive=lib$1.a headers=
  case $1 in
  jansson)
    deb=libjansson-dev rpm=jansson-devel module=jansson symbol=json_loads
    headers='jansson.h jansson_config.h'
    ;;
  csv) deb=libcsv-dev rpm=libcsv-devel headers=csv.h symbol=csv_parse archive=none ;;
  xxhash) deb=libxxhash-dev rpm=xxhash-devel headers=xxhash.h symbol=XXH3_128bits ;;
  boost_context) deb=libboost-context-dev rpm=boost-devel symbol=jump_fcontext ;;
  check)
    deb=check rpm=check-devel module=check symbol=srunner_run_all archive=libcheck_pic.a
    headers='check.h check_stdint.h'
    ;;
  subunit) deb=libsubunit-dev rpm=subunit-devel symbol=subunit_test_start ;;
  *) echo "fetch-deps.sh: unknown library $1" >&2 && exit 2 ;;
  esac
}

give_up() {
  echo "error: $1" >&2
  debs='' rpms=''
  for library in $missing; do
    describe "$library"
    debs="$debs $deb" rpms="$rpms $rpm"
  done
  printf 'Install the packages, or name their folder in PKG_CONFIG_PATH:\n' >&2
  printf '  Debian, Ubuntu:%s\n  Fedora, RHEL with EPEL:%s\n' "$debs" "$rpms" >&2
  exit 1
}

# links FILE: builds a shared library that includes the headers, and takes the function from FILE.
links() {
  for header in stddef.h $headers; do echo "#include <$header>"; done |
    $CC -shared -fPIC -isystem "$dir/include" -x c - -x none -Wl,-u,"$symbol" "$1" \
      -o "$work/probe" 2>/dev/null
}

# stage LIBRARY ARCHIVE SHARED: sets $origin to the file that it took.
stage() {
  if [ -f "$2" ] && links "$2"; then
    origin=$2
    cp "$2" "$dir/lib/lib$1.a"
  elif [ -f "$3" ] && links "$3"; then
    origin=$3
    soname=$(objdump -p "$3" | sed -n 's/^ *SONAME *//p')
    cp "$3" "$dir/lib/lib$1.so"
    cp "$3" "$dir/bundled/${soname:-lib$1.so}"
  else
    return 1
  fi
}

# stage_from LIBRARY INCLUDE_FOLDER LIBRARY_FOLDER
stage_from() {
  for header in $headers; do
    [ ! -f "$2/$header" ] || cp "$2/$header" "$dir/include"
  done
  stage "$1" "$3/$archive" "$3/lib$1.so"
}

stage_installed() {
  if libdir=$(pkg-config --variable=libdir "$module" 2>/dev/null) &&
    stage_from "$1" "$(pkg-config --variable=includedir "$module")" "$libdir"; then
    return
  fi
  stage "$1" "$($CC -print-file-name="$archive")" "$($CC -print-file-name="lib$1.so")"
}

private() {
  tool=$1
  shift
  "$tool" -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" \
    -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)" "$@"
}

# A -dev package depends on the one with the shared library, whose name adds a version to its own.
download() {
  packages=
  for library in $missing; do
    describe "$library"
    packages="$packages $deb"
  done
  echo "  FETCH$packages"
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
  # One unreachable source fails the update, yet the others may serve: the download decides.
  private apt-get update >"$work/log" 2>&1 || true
  for deb in $packages; do
    packages="$packages $(private apt-cache depends "$deb" 2>>"$work/log" |
      sed -n "s/.*Depends: \(${deb%-dev}.*\)/\1/p")"
  done
  # shellcheck disable=SC2086 # a list of names
  (cd "$work" && private apt-get download $packages) >>"$work/log" 2>&1 ||
    give_up "the download failed: $(tail -n 1 "$work/log")"
  for file in "$work"/*.deb; do dpkg -x "$file" "$work/root"; done
}

missing=
for library; do
  describe "$library"
  rm -f "$dir/lib/lib$library".* "$dir/bundled/lib$library".*
  for header in $headers; do rm -f "$dir/include/$header"; done
  if stage_installed "$library"; then
    sh "$here/licence.sh" "$library" "$origin" >"$dir/licenses/$library.txt"
  else
    missing="$missing $library"
  fi
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null || ! command -v dpkg >/dev/null; then
  give_up "libraries are missing, and there is no apt-get to fetch them"
fi
download
for library in $missing; do
  describe "$library"
  stage_from "$library" "$work/root/usr/include" "$work/root/usr/lib/$(uname -m)-linux-gnu" ||
    give_up "the fetched $deb does not work with $CC"
  sh "$here/licence.sh" "$library" "$work/${deb}_"*.deb "$work/root" >"$dir/licenses/$library.txt"
done
