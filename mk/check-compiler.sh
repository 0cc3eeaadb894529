#!/bin/sh
# Usage: check-compiler.sh host|nvcc COMMAND...
# Refuses a compiler that is missing or too old. `make check-oldest` tests the oldest gcc and CUDA.
set -eu
oldest_gcc=11 oldest_clang=14 oldest_cuda=12
kind=$1
shift

refuse() {
  echo "error: $1" >&2
  exit 1
}

if [ "$kind" = nvcc ]; then
  remedy="run \`make toolkit\` and set NVCC=build/toolkit/bin/nvcc, or set NVCC= to do without"
  release=$("$@" --version 2>/dev/null | sed -n 's/.*release \([0-9]*\.[0-9]*\).*/\1/p')
  [ -n "$release" ] || refuse "cannot run nvcc as $*: $remedy"
  [ "${release%.*}" -ge $oldest_cuda ] ||
    refuse "$* is CUDA $release, and warpcheck needs $oldest_cuda.0 or later: $remedy"
  exit
fi

versions=$(echo __clang_major__ __GNUC__ | "$@" -E -P -x c - 2>/dev/null) ||
  refuse "cannot run the compiler $*: install gcc and g++, or set CC and CXX"
case $versions in
__clang_major__*) name=gcc version=${versions#* } oldest=$oldest_gcc ;;
*) name=clang version=${versions% *} oldest=$oldest_clang ;;
esac
[ "$version" -ge "$oldest" ] ||
  refuse "$* is $name $version, and warpcheck needs $name $oldest or later: set CC and CXX"
