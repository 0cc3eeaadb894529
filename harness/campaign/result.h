/* What a run found out about one entry. */
#ifndef WC_CAMPAIGN_RESULT_H
#define WC_CAMPAIGN_RESULT_H

#include "base/error.h"
#include "shrink/failure.h"

typedef enum { WC_STATUS_PASS, WC_STATUS_FAIL, WC_STATUS_NOT_RUN } wc_status;

typedef struct {
  wc_tally tally;
  uint64_t sanitized; /* runs of a case under one of compute-sanitizer's tools */
  double seconds;     /* from its first case to its verdict, shrinking included */
  wc_failure *failure;
  char *reason;      /* why it could not be checked, or not to the end */
  bool users_error;  /* the reason is bad usage or a broken pair */
  bool cut_short;    /* --time ended it before all of --cases had run */
  char *case_file;   /* where the failure was saved */
  wc_strings replay; /* the command for that: program, "replay", file, and the rest */
} wc_result;

/* The reasons of an entry that nothing stopped, but that proved nothing. */
#define WC_ALL_SKIPPED "the subject skipped every case that was not empty"
#define WC_ALL_EMPTY "no case that was not empty has been checked"

/* A pass needs a case of more elements than this, if skips or --time kept the larger ones away. The
 * reason of an entry that lacks one starts with these words. */
enum { WC_SMALL_SIZE = 1024 };
#define WC_ALL_SMALL "no case of over 1,024 elements passed"

/* How many of a shard's checked cases count once case `index` has failed. Those past it ran only
 * because other jobs or shards were ahead, so counting them would make the figure depend on luck.
 */
uint64_t wc_cases_up_to(uint64_t checked, uint64_t index, uint64_t shard, uint64_t shards);

/* Records an outcome that is neither a pass nor a fault. The first one stands. */
void wc_result_give_up(wc_result *result, const wc_outcome *outcome);
/* The same for a case of `entry`, with the line that needs what the emulator lacks. */
void wc_result_give_up_at(wc_result *result, const wc_entry *entry, const wc_outcome *outcome);

/* Takes the pass from an entry that has been checked on small cases only. `cut_short` says that the
 * campaign ended with cases still to run. */
void wc_result_check_size(wc_result *result, bool cut_short);

wc_status wc_result_status(const wc_result *result);
const char *wc_status_name(wc_status status);
/* For a status of not-run. */
const char *wc_result_reason(const wc_result *result);
wc_exit wc_result_exit(const wc_result *result);
void wc_result_free(wc_result *result);

#endif
