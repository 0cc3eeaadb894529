#!/usr/bin/env bash
# Usage: action.sh CHECKOUT
# Runs the step of action.yml in a user's repository, with the variables that a runner would set.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
export GITHUB_ACTION_PATH=$1 GITHUB_OUTPUT=$scratch/outputs GITHUB_STEP_SUMMARY=$scratch/summary
export GITHUB_ACTIONS=true
step=$(sed -n 's/^      run: //p' "$1/action.yml")
mkdir -p "$scratch/repository/my kernels"
cd "$scratch/repository"
cp "$1"/examples/histogram/* "my kernels"

# act CODE INPUT=VALUE...: each input goes to the variable that action.yml gives it.
act() {
  local code=$1 input name variables=()
  shift
  for input in backend=emu seed=1 out=report "$@"; do
    name=$(sed -n "s/^ *\([A-Z_]*\): \${{ inputs.${input%%=*} }}\$/\1/p" "$GITHUB_ACTION_PATH/action.yml")
    variables+=("${name:?no input ${input%%=*}}=${input#*=}")
  done
  : >"$GITHUB_OUTPUT"
  exits "$code" env "${variables[@]}" bash --noprofile --norc -eo pipefail -c "$step"
  [[ $(<"$GITHUB_OUTPUT") == "exit-code=$code" ]] || fail "the output exit-code is not $code"
}

act 0 subjects=$'  my kernels/pair.c\r\n\n**/r*.cu\n' cases=20 tier=standard time=600 only='hist*' \
  traits="max-n=500 no-nan" arguments=$'--jobs\n1\n-DUNUSED=a b'
said "::group::Build warpcheck"
exits 0 cat report/report.json
for field in '"seed": "1"' '"tier": "standard"' '"cases": 20' max-n=500 '"my kernels/right.cu"'; do
  said "$field"
done

program=program=$1/build/bin/warpcheck
act 1 "$program" subjects=$'my kernels/pair.c\nmy kernels/wrong.cu'
exits 0 ls report/*.case
act 2 "$program" subjects=$' \n'
said "subjects is empty"
act 2 "$program" subjects='absent/*.cu'
act 3 "$program" subjects=builtin only=nothing
act 3 program=absent subjects=builtin
act 0 "$program" frontend=source tier=quick arguments=-DWITH_MAIN exec="$1/tests/exec/fill.cu"
act 1 "$program" exec=$'sh\n--\n-c\nexit 7'
said "exited with code 7"
act 2 "$program" subjects=builtin exec=sh

text="\$(touch ran) \`touch ran\`; touch ran \"'"
brief=("$program" subjects=builtin only=scan_inclusive_u32 cases=5)
for input in subjects seed only traits arguments; do
  [[ $input == only ]] && code=3 || code=2
  act "$code" "${brief[@]}" "$input=$text"
  [[ ! -e ran ]] || fail "a shell read the input $input"
done
act 0 "${brief[@]}" out="$text"
[[ -s $text/report.json && ! -e ran ]] || fail "the input out did not stay text"
passed "the action's step"
