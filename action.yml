name: warpcheck
description: Check CUDA kernels against plain-C models, on a GPU or on a CPU emulator

inputs:
  subjects:
    description: The .cu files, .so libraries and .c pairs to check; a path or a glob on each line
    default: ""
  exec:
    description: In place of subjects, a whole program or its sources, then -- and its arguments; a word on each line
    default: ""
  backend:
    description: auto, gpu or emu; gpu fails where there is none
    default: auto
  frontend:
    description: auto, source or ptx; ptx needs nvcc on the runner, and auto takes it if there is one
    default: ""
  tier:
    description: quick, standard or huge
    default: quick
  seed:
    description: Decides every case; random and printed if empty
    default: ""
  cases:
    description: Cases for each entry
    default: ""
  time:
    description: Seconds for the whole run
    default: ""
  only:
    description: A glob on entry names
    default: ""
  traits:
    description: Traits to add to the subjects' own
    default: ""
  arguments:
    description: More arguments for `warpcheck run` or `exec`, one on each line
    default: ""
  out:
    description: The folder for the reports and case files
    default: warpcheck-out
  artifact:
    description: The name to upload that folder under, unique in the run; empty for no upload
    default: warpcheck
  program:
    description: An installed warpcheck to use; if empty, this action's own is built
    default: ""

outputs:
  exit-code:
    description: 0 all passed, 1 a fault was found, 2 bad usage or input, 3 not proven
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh"
      env:
        INPUT_SUBJECTS: ${{ inputs.subjects }}
        INPUT_EXEC: ${{ inputs.exec }}
        INPUT_BACKEND: ${{ inputs.backend }}
        INPUT_FRONTEND: ${{ inputs.frontend }}
        INPUT_TIER: ${{ inputs.tier }}
        INPUT_SEED: ${{ inputs.seed }}
        INPUT_CASES: ${{ inputs.cases }}
        INPUT_TIME: ${{ inputs.time }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_TRAITS: ${{ inputs.traits }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_PROGRAM: ${{ inputs.program }}
    - if: ${{ !cancelled() && inputs.artifact != '' && inputs.out != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.out }}
