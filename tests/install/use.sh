#!/usr/bin/env bash
# Usage: use.sh PREFIX
# Uses an installed tree as a user would: the program, pkg-config and CMake, on the emulator.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
prefix=$1
PATH=$prefix/bin:$PATH
project="$scratch/my project"
cp -R "$prefix/share/doc/warpcheck/examples" "$project"
cp "$tests"/project/* "$project"
cd "$project"
mkdir "my headers"
sed 's/= before; .*/= before + value;/' scan_tile_bug.cu >"my headers/my scan.cu"
echo '#include SUBJECT' >indirect.cu

exits 0 warpcheck --version
said "backend emu: installed"
version=$(sed -n '1s/^warpcheck //p' "$log")
[[ -s $prefix/share/man/man1/warpcheck.1 && -s $prefix/share/bash-completion/completions/warpcheck ]] ||
  fail "the man page or the completion is missing"

for wanted in 'jansson:Permission is hereby granted' 'csv:GNU LESSER GENERAL PUBLIC LICENSE' \
  'xxhash:Redistribution and use' 'boost_context:Permission is hereby granted'; do
  exits 0 grep -q "${wanted#*:}" "$prefix/share/doc/warpcheck/licenses/${wanted%%:*}.txt"
done
exits 0 ldd "$prefix/bin/warpcheck"
said "libcsv.so.3 => $prefix/"

run=(warpcheck run --backend emu --seed 1)
exits 0 "${run[@]}" --cases 6 --traits max-n=2000
for entry in scan_exclusive_u32 select_less_f32 multiselect_f64 topk_f32 filter set; do
  grep -Eq "^pass +$entry " "$log" || fail "$entry was not checked"
done
exits 0 "${run[@]}" --cases 50 "my headers/my scan.cu"
exits 1 "${run[@]}" scan_tile_bug.cu --out found
said "n=257"
exits 1 warpcheck replay found/*.case --backend emu
exits 0 "${run[@]}" --cases 50 histogram/pair.c histogram/right.cu
exits 1 "${run[@]}" histogram/pair.c histogram/wrong.cu
mkdir fresh
(cd fresh && exits 0 warpcheck new pair mine && exits 0 "${run[@]}" --cases 20 ./*)
passed "the built-in kernels, a subject and a pair"

for package in "$prefix"/lib/pkgconfig/*.pc; do
  exits 0 env PKG_CONFIG_PATH="$prefix/lib/pkgconfig" pkg-config --exact-version "$version" \
    "$(basename "$package" .pc)"
done
link_c "$prefix" warpcheck-models models.c models
exits 0 ./models
said "0 3 4 8"
! exported "$prefix/lib/libwarpcheck-models.so" | grep -v ^wck_ >"$log" || fail "the models export these"
passed "the models through pkg-config"

exits 0 cmake -S . -B built -DCMAKE_PREFIX_PATH="$prefix"
exits 0 cmake --build built
cd built
exits 0 ctest --output-on-failure -E ^failing
said "0 tests failed out of 5"
exits 8 ctest --output-on-failure -R ^failing
said "3 tests failed out of 3"
said "wrong-result"
said "no entry matches"
said "it launched no kernel"
exits 0 grep '"fail"' warpcheck/failing_fault/report.json
passed "ctest through the CMake package"
