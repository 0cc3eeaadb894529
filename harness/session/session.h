/* libwarpcheck: a config goes in, and events and results come out.
 *
 *   wc_config config = wc_default_config();
 *   config.pairs = wc_builtin_pairs;
 *   wc_session *session = wc_session_open(&config, listener, context, &error);
 *   wc_exit code = wc_session_run(session);
 *   ... session->results and session->report ...
 *   wc_session_close(session);
 *
 * A session does one job. It prints nothing, and ends the process only through wc_die, when memory
 * or processes run out. A process has one session open at a time, and the pair files that one has
 * loaded stay loaded for the next. Pairs call the library by name, so a program that loads it with
 * dlopen passes RTLD_GLOBAL. */
#ifndef WC_SESSION_SESSION_H
#define WC_SESSION_SESSION_H

#include "campaign/result.h"
#include "session/config.h"
#include "subject/load.h"

#include <jansson.h>

typedef enum {
  WC_SESSION_WARNING,  /* `text` says what went wrong; the report keeps it too */
  WC_SESSION_NOTE,     /* `text` is a line of information, such as "tier quick, seed 1" */
  WC_SESSION_BACKEND,  /* the plan's backend and the session's device are chosen */
  WC_SESSION_FRONTEND, /* `text` says which front end a subject got, and why */
  WC_SESSION_STARTED,  /* the entries are loaded, and cases are about to run */
  WC_SESSION_PROGRESS, /* comes often; `text` is the activity, such as "shrinking" */
  WC_SESSION_RESULT,   /* `json` is an entry's result; `text` replays its failure, or is NULL */
  WC_SESSION_SUMMARY,  /* every entry of a campaign has its result */
  WC_SESSION_REPORT    /* `json` is the report, whose files have been written */
} wc_session_event_kind;

/* Its pointers hold until the listener returns. */
typedef struct {
  wc_session_event_kind kind;
  const char *text;
  const json_t *json;
} wc_session_event;

typedef struct wc_session wc_session;
typedef void wc_listener(void *context, const wc_session *session, const wc_session_event *event);

struct wc_session {
  const wc_config *config;
  wc_listener *listener; /* or NULL */
  void *context;

  /* These start as the config says, and the job completes or overrides them. */
  wc_backend_choice backend;
  wc_plan plan;
  wc_load_options load;
  wc_suppressions suppressions; /* the plan points to them */
  wc_text traits;               /* holds load.traits, if a case file has added to the config's */
  wc_text calls;         /* holds load.build.epilogue: the models' calls of the latest subject */
  bool arrays_are_given; /* an array's setting names its numbers, not their range, as in `eval` */
  wc_strings saved_settings; /* a case file's overrides of its models' directives */
  wc_strings settings; /* once loaded: the config's, less those that are only such overrides */

  char device[256];          /* "NVIDIA H100 (sm_90)", "CPU emulator" or "none" */
  char fallback_reason[512]; /* why WC_USE_AUTO took the emulator, or "" */
  bool backend_is_announced;
  wc_strings frontends; /* the texts of WC_SESSION_FRONTEND, which wait for WC_SESSION_BACKEND */

  uint64_t headers_digest; /* as the headers were when the entries had been built */

  wc_result *results;    /* one for each of the plan's entries; NULL until WC_SESSION_STARTED */
  json_t **result_trees; /* each result's JSON, once it has been built */
  size_t finished;       /* entries whose cases are over */
  double start;          /* the time of WC_SESSION_STARTED */
  wc_exit code;          /* the worst so far */
  char warnings[16384];  /* the first of them, one a line */
  json_t *timings;       /* a bench's rows, or NULL */
  json_t *report;        /* the tree of report.json; NULL until WC_SESSION_REPORT */
};

/* Returns NULL if the config is not valid. */
wc_session *wc_session_open(const wc_config *config, wc_listener *listener, void *context,
                            wc_error *error);
void wc_session_close(wc_session *session);

/* ---- The jobs. Each returns the program's exit code, and sends its errors as warnings. ---- */

/* Runs the saved regressions and then a campaign, for each entry. */
wc_exit wc_session_run(wc_session *session);

/* Runs a case file. The config's paths, if there are any, replace its subject or its pairs. */
wc_exit wc_session_replay(wc_session *session, const char *case_file);

/* After a job, makes the report agree with the exit code that the caller will give. If the job
 * ended before it had a report, one replaces any earlier report in the config's folder. */
wc_exit wc_session_conclude(wc_session *session, wc_exit code);

/* Loads the plan's entries, and runs none. */
wc_exit wc_session_list(wc_session *session);

/* Compiles a .cu file with the calls of the models among the config's paths, and copies the result
 * to the path `library`. */
wc_exit wc_session_compile(wc_session *session, const char *source, const char *library);

#endif
