#!/bin/sh
# Usage: gpu-archs.sh NVCC
# Prints the architectures to compile for so that this machine's GPUs can run the code, oldest
# first. For a GPU that is newer than nvcc it takes nvcc's newest, whose PTX the driver compiles.
oldest=75
cards=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
  sed -n 's/^\([0-9]*\)\.\([0-9]\)$/\1\2/p' | sort -nu)
[ -n "$cards" ] || exit 0
known=$("$1" --list-gpu-arch 2>/dev/null | sed -n 's/^compute_\([0-9]*\)$/\1/p' | sort -n)
for card in $cards; do
  if [ "$card" -lt $oldest ]; then
    echo "note: warpcheck needs sm_$oldest or later, so it is not built for the sm_$card GPU" >&2
    continue
  fi
  best=$card
  for arch in $known; do
    [ "$arch" -gt "$card" ] || best=$arch
  done
  echo "$best"
done | uniq
