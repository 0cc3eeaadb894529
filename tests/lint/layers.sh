#!/usr/bin/env bash
# mk/check-layers.pl passes a clean tree, and names each fault that is planted in it.
set -euo pipefail
check=$PWD/mk/check-layers.pl
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

clean_tree() {
  rm -rf src && mkdir -p src/{top,left,right,low/inner}
  echo 'top > left right > low' >table
  echo '#include "low/inner/b.h"' | tee src/top/t.h src/left/l.h src/right/r.h >src/low/a.h
  echo '#include <stdio.h>' >src/low/inner/b.h
  echo 'void g(void); void f(void) { g(); }' >src/low/f.c
  echo 'void g(void) {}' >src/low/g.c
}

# Checks the tree as it is now for exactly the output $1, and makes it clean again.
expect() {
  local output status=0
  for name in f g; do "${CC:-cc}" -c src/low/$name.c -o src/low/$name.o; done
  mkdir -p obj/src/low && mv src/low/*.o obj/src/low
  output=$(perl "$check" table src obj/src/low/*.o) || status=$?
  if [[ $output != "$1" || $status != $((${#1} > 0)) ]]; then
    printf 'expected: %s\ngot, with exit code %d: %s\n' "$1" "$status" "$output" >&2
    exit 1
  fi
  clean_tree
}

clean_tree
expect ''

touch src/top/u.h && echo '#include "top/u.h"' >>src/low/inner/b.h
expect 'src/low/inner/b.h:2: low/ may not include top/u.h'

echo '#include "../top/t.h"' >>src/left/l.h
expect 'src/left/l.h:2: left/ may not include top/t.h'

echo '#include <right/r.h>' >>src/left/l.h
expect 'src/left/l.h:2: left/ may not include right/r.h'

mkdir src/new && touch src/new/n.c
expect 'src/new/n.c is in no layer of table'

echo '#include "low/a.h"' >src/low/inner/b.h
expect 'these include each other in a circle: low/a.h low/inner/b.h'

echo 'void f(void); void g(void) { f(); }' >src/low/g.c
expect 'these call each other in a circle: low/f.c low/g.c'

echo 'void f(void); void g(void) { f(); }' >src/low/g.c
echo 'together low/g.c low/f.c' >>table
expect ''
