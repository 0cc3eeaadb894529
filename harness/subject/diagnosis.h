/* Reads a compiler's complaint to tell an error in the user's file from something that the emulator
 * or the machine lacks. Each function sets the job's error from the job's output. */
#ifndef WC_SUBJECT_DIAGNOSIS_H
#define WC_SUBJECT_DIAGNOSIS_H

#include "subject/build_job.h"

typedef enum { WC_STEP_PREPROCESS, WC_STEP_COMPILE, WC_STEP_LINK } wc_emu_step;

wc_build_status wc_diagnose_emu(wc_build_job *job, wc_emu_step step);
wc_build_status wc_diagnose_nvcc(wc_build_job *job);

#endif
