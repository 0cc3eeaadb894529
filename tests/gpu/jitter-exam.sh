#!/bin/bash
# Usage: jitter-exam.sh BUILD faults SEEDS [OPTION...]
#        jitter-exam.sh BUILD correct CASES [OPTION...]
#
# `faults` gives quick runs to the exam's barrier and fence faults that a plain GPU run is not asked
# to find. It passes if 4 of them are caught on four fifths of the seeds. `correct` runs CASES
# jittered cases of each built-in kernel and of CUB, and some of those faults' twins. None may fail.
# The exam's own libraries are prebuilt and so have no jitter: these runs start from the sources.
# shellcheck disable=SC2016 # The quoted conditions are for awk.
set -euo pipefail
program=$1/bin/warpcheck part=$2 count=$3 out=$1/reports/jitter
shift 3
options=(--backend gpu --shrink 0 "$@")
mkdir -p "$out"

# Prints that column of the rows of the exam's tables that meet a condition.
rows() { awk -F '\t' "!/^#/ && ($2) { print \$$1 }" tests/faults/*.tsv; }
readonly UNASKED='$3 ~ /^missing-(barrier|fence)$/ && $5 == "-"'
mapfile -t files < <(rows 1 "$UNASKED" | sort -u | sed 's|^|tests/faults/|')

faults() {
  local entries seed entry caught steady=0
  mapfile -t entries < <(rows 2 "$UNASKED")
  for ((seed = 1; seed <= count; seed++)); do
    "$program" run "${files[@]}" --only "$(IFS='|' && echo "${entries[*]}")" --seed $seed \
      --timeout 3 --out "$out/$seed" "${options[@]}" >"$out/$seed.txt" || (($? == 1))
  done
  for entry in "${entries[@]}"; do
    caught=0
    for ((seed = 1; seed <= count; seed++)); do
      # A timeout may come from a busy GPU, so it is no catch.
      if grep -E "^FAIL +$entry " "$out/$seed.txt" | grep -qv ' hang$'; then caught=$((caught + 1)); fi
    done
    printf '%-48s %d/%d\n' "$entry" $caught "$count"
    if ((5 * caught >= 4 * count)); then steady=$((steady + 1)); fi
  done
  echo "jitter: $steady of ${#entries[@]} faults caught on at least four fifths of $count seeds"
  ((steady >= 4))
}

correct() {
  local twins subjects
  twins=$(rows 2 '$3 == "correct" && $1 ~ /^(barriers|chained|sets)\.cu$/' | paste -sd '|')
  mapfile -t subjects < <(find gpu -name '*.cu' | sort)
  options=(--jitter always --seed 1 --traits max-n=131073 "${options[@]}")
  "$program" run "${subjects[@]}" --cases "$count" --jobs 16 --out "$out/kernels" "${options[@]}"
  # The twins are slow kernels, and run one case at a time.
  "$program" run "${files[@]}" --only "$twins" --cases $((count / 4 + 1)) --out "$out/twins" "${options[@]}"
}

case $part in
faults) faults ;;
correct) correct ;;
*) echo "jitter-exam.sh: the part is faults or correct" >&2 && exit 2 ;;
esac
