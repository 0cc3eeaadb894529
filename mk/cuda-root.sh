#!/bin/sh
# Usage: cuda-root.sh NVCC
# Prints the folder that has the headers and libraries of NVCC's toolkit. The command may be a
# wrapper or ccache, so nvcc is asked where it is. A distribution keeps nvcc apart from the rest,
# which is then in the folder above the command's own: /usr.
own=$("$1" --dryrun -E -x cu /dev/null 2>&1 | sed -n 's/^#\$ _HERE_=//p')
if [ -n "$own" ]; then
  for runtime in "$own"/../lib*/libcudart_static.a; do
    [ ! -f "$runtime" ] || exec realpath "$own/.."
  done
fi
command=$(command -v "$1") && dirname "$(dirname "$(realpath "$command")")"
