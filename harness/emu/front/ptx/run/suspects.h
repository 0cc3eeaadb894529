/* Findings that count only if a value is used. suspects.c explains why and how. */
#ifndef PTX_RUN_SUSPECTS_H
#define PTX_RUN_SUSPECTS_H

#include "emu/front/ptx/run/machine.h"

/* Sends a lane's plain load, which starts at `address`, past the checkers, and holds back what they
 * find about its value. */
void ptx_check_load(const ptx_group *group, uint32_t lane, const emu_mem_op *op, uintptr_t address);
/* The same for a load that is one access, whose value goes to that destination. */
void ptx_check_load_into(const ptx_group *group, uint32_t lane, uint32_t destination,
                         const emu_mem_op *op);
/* All of the group has loaded from `address`, perhaps only on the compiler's guess. */
void ptx_suspect_speculation(const ptx_group *group, uintptr_t address);
/* The finding is reported if the lane uses what the instruction puts in that destination. */
void ptx_suspect_result(const ptx_group *group, uint32_t lane, uint32_t destination,
                        const wc_finding *finding);
/* The `hold_finding` of emu_frontend. */
bool ptx_hold_finding(const emu_past_access *read, const emu_mem_op *op, const wc_finding *finding);

/* Called before each instruction of a warp that has suspects. */
void ptx_follow_suspects(const ptx_group *group, uint32_t active);
/* These lanes end, so they never use their suspects. */
void ptx_acquit(ptx_warp *warp, uint32_t lanes);

void ptx_release_marks(ptx_frame *frame);
void ptx_release_suspects(ptx_warp *warp);

#endif
