/* What the processes of a whole program share with `warpcheck exec`.
 *
 * The log is a file that all of them map, so it outlives a crash. The emulator starts by itself in
 * any process whose environment names the file. */
#ifndef EMU_PROGRAM_LOG_H
#define EMU_PROGRAM_LOG_H

#include "emu/emu.h"

#define EMU_LOG_VARIABLE "WARPCHECK_EXEC_LOG"

enum { EMU_LOG_RECORDS = 2048, EMU_LOG_CALLERS = 12 };

/* A return address, in a form that holds after its process has ended. */
typedef struct {
  char module[1024]; /* the path of the program or library; "" if there is no address */
  uint64_t offset;
} emu_logged_address;

typedef struct {
  wc_finding finding; /* as it was the first time */
  emu_logged_address addresses[WC_MAX_SITES];
  emu_logged_address callers[EMU_LOG_CALLERS]; /* of the first site, if they are known */
  uint64_t seed;
  wc_counter count;
} emu_log_record;

typedef struct {
  /* Set before each run. */
  uint64_t seed;
  bool strict;

  wc_work work;
  wc_counter refused_bytes;               /* of the largest allocation that did not fit */
  _Atomic bool filled_queues;             /* which forced a wait */
  _Atomic bool approximate;               /* see emu_settings.approximated */
  wc_counter unfinished;                  /* processes that have queued work which has not run */
  wc_counter records_taken;               /* may pass the number that exist */
  wc_counter unrecorded;                  /* findings that came after that */
  wc_counter signatures[EMU_LOG_RECORDS]; /* a hash of each record's places; 0 until it is whole */
  emu_log_record records[EMU_LOG_RECORDS];
} emu_program_log;

#endif
