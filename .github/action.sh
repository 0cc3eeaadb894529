#!/usr/bin/env bash
# The step of action.yml. Inputs arrive in the environment and leave as arguments: no shell reads
# them. It is no use without a subject, so it never falls back to the built-in kernels.
set -uo pipefail

finish() {
  echo "exit-code=$1" >>"${GITHUB_OUTPUT:-/dev/null}"
  exit "$1"
}

refuse() {
  echo "::error title=warpcheck::$2"
  finish "$1"
}

# The lines of $1 that are not blank, trimmed.
lines() { sed 's/^[[:space:]]*//; s/[[:space:]]*$//; /^$/d' <<<"$1"; }

subjects=()
while IFS= read -r line; do
  if [[ ! -e $line ]] && matches=$(shopt -s globstar && compgen -G "$line" | LC_ALL=C sort); then
    mapfile -t -O "${#subjects[@]}" subjects <<<"$matches"
  else # warpcheck names what it cannot read
    subjects+=("$line")
  fi
done < <(lines "${INPUT_SUBJECTS:-}")
mapfile -t whole < <(lines "${INPUT_EXEC:-}")
if ((${#whole[@]})); then
  ((${#subjects[@]} == 0)) || refuse 2 "the inputs subjects and exec exclude each other"
  command=exec operands=("${whole[@]}")
  [[ ${INPUT_TIER:-} != quick ]] || INPUT_TIER= # the input's default
else
  ((${#subjects[@]})) || refuse 2 "the input subjects is empty"
  command=run operands=(-- "${subjects[@]}")
fi

mapfile -t arguments < <(lines "${INPUT_ARGUMENTS:-}")
for option in backend frontend tier seed cases time only traits out; do
  input=INPUT_${option^^}
  [[ -z ${!input:-} ]] || arguments+=("--$option=${!input}")
done

program=${INPUT_PROGRAM:-}
if [[ -z $program ]]; then
  program=$GITHUB_ACTION_PATH/build/bin/warpcheck
  settings=()
  [[ ${INPUT_BACKEND:-} != emu && $command != exec ]] || settings+=(NVCC=)
  echo "::group::Build warpcheck"
  make -C "$GITHUB_ACTION_PATH" "${settings[@]}"
  built=$?
  echo "::endgroup::"
  ((built == 0)) || refuse 3 "warpcheck did not build; it needs gcc and g++ 11 or later, and make"
fi
command -v -- "$program" >/dev/null || refuse 3 "the input program names nothing that can run"

"$program" "$command" "${arguments[@]}" "${operands[@]}"
finish $?
