# shellcheck shell=bash
# Shared by the scripts of `make check-install`. Each works in a scratch folder of its own.
set -euo pipefail

tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
log=$scratch/log
: >"$log"
export tests WARPCHECK_CACHE=$scratch/cache
unset WARPCHECK_LIB MAKEFLAGS MFLAGS MAKELEVEL PREFIX DESTDIR GITHUB_ACTIONS GITHUB_STEP_SUMMARY

fail() {
  tail -n 40 "$log" >&2
  echo "FAIL  $*" >&2
  exit 1
}

passed() { echo "pass  $*"; }

# exits CODE COMMAND...: keeps its output for `said`.
exits() {
  local expected=$1 code=0
  shift
  "$@" >"$log" 2>&1 || code=$?
  ((code == expected)) || fail "exit $code, not $expected: $*"
}

said() { grep -Fq -- "$1" "$log" || fail "the output lacks: $1"; }

same() { diff <(echo "$2") <(echo "$3") >"$log" || fail "$1"; }

exported() { nm --dynamic --defined-only --format=just-symbols "$@" | LC_ALL=C sort -u; }

# link_c PREFIX PACKAGE SOURCE PROGRAM: pkg-config escapes blanks as a shell would, and read undoes it.
link_c() {
  local flags text
  text=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs "$2")
  # shellcheck disable=SC2162
  read -a flags <<<"$text"
  exits 0 cc -std=c11 -Wall -Wextra -Werror "$3" "${flags[@]}" -Xlinker -rpath -Xlinker "$1/lib" -o "$4"
}

# stands_alone PREFIX CHECKOUT: the only search paths allowed lead to the tree's own lib/warpcheck.
# shellcheck disable=SC2016 # $ORIGIN is the loader's word
stands_alone() {
  ! grep -rlaFw -- "$2" "$1" >"$log" || fail "these files name the checkout"
  ! find "$1" -type l -lname '*/*' | grep . >"$log" || fail "these links lead elsewhere"
  # readelf fails for the files that are not ELF.
  { find "$1/bin" "$1/lib" -type f -exec readelf --wide --dynamic --sections {} + || true; } 2>/dev/null |
    grep -vF -e '[$ORIGIN/../lib/warpcheck]' -e '[$ORIGIN]' -e '[$ORIGIN/..]' |
    awk '/^File: / { file = $0 } /PATH\)|NEEDED.*\/| \.debug_/ { print file, $0 }' >"$log"
  [[ ! -s $log ]] || fail "these files have search paths or debug information"
}
