/* Tells an error in the user's file from something that the emulator or the machine lacks. */
#ifndef WC_SUBJECT_DIAGNOSIS_EMU_H
#define WC_SUBJECT_DIAGNOSIS_EMU_H

#include "subject/build_job.h"

typedef enum { WC_STEP_PREPROCESS, WC_STEP_COMPILE, WC_STEP_LINK } wc_emu_step;

/* Sets the job's error from its output. It may ask nvcc for a second opinion. */
wc_build_status wc_diagnose_emu(wc_build_job *job, wc_emu_step step);

#endif
