/* The steps that a session's jobs and the tools are made of, in the order of their use. A step that
 * does not return WC_EXIT_PASS has sent a warning that says why. */
#ifndef WC_SESSION_STEPS_H
#define WC_SESSION_STEPS_H

#include "campaign/campaign.h"
#include "session/session.h"

/* ---- Events (session.c) ---- */

void wc_session_send(const wc_session *session, wc_session_event event);
void wc_session_note(const wc_session *session, const char *format, ...) WC_PRINTF(2, 3);

/* ---- The backend (backend.c) ---- */

/* Sets the plan's backend and devices, and the session's device. */
wc_exit wc_session_choose_backend(wc_session *session);
void wc_session_announce_backend(wc_session *session);
/* Announces a subject's front end, as soon as the backend has been announced. */
void wc_session_announce_frontend(wc_session *session, const char *subject,
                                  const wc_frontend_choice *choice);

/* ---- The entries (entries.c) ---- */

/* Puts the pairs and models among `operands` before the config's pairs, and adds the other paths to
 * `subjects`. */
wc_exit wc_session_load_pairs(wc_session *session, const wc_strings *operands,
                              wc_strings *subjects);

/* Builds the pair files and subjects, and sets the plan's entries; with no path, to the built-in
 * kernels'. It goes on past a bad subject. */
wc_exit wc_session_load(wc_session *session, const wc_strings *paths);

/* Finds the entry called `name`, which must be able to run. */
wc_exit wc_session_find_entry(const wc_session *session, const char *name, size_t *index);

/* ---- The results (results.c) ---- */

/* Makes room for the results, and starts the clock. */
void wc_session_start(wc_session *session);

/* For a campaign or a fuzzer: passes its progress on, and announces each entry that finishes. */
wc_watch wc_session_watch(wc_session *session);

/* The JSON of an entry's result, which is built once for its event and the report. */
json_t *wc_session_result_tree(wc_session *session, size_t entry);
/* Has that built again, for a result that changes after it was announced. */
void wc_session_result_changed(wc_session *session, size_t entry);

/* Saves the entry's failure as a case file, sends its result, and adds it to the session's code. */
void wc_session_announce(wc_session *session, size_t entry);

/* For a single case that did not pass: shrinks and announces a failure, or else warns of the
 * reason. Either way the session's code takes it in. */
void wc_session_announce_case(wc_session *session, size_t entry,
                              const wc_shared_state *shared_state, const wc_case *overrides);

/* ---- The report (publish.c) ---- */

/* Makes the report's folder, so that a run does not end with nowhere to write. */
wc_exit wc_session_prepare_out(const wc_session *session);

/* Does that and chooses the backend. If there is none, it also publishes a report that says so, or
 * an earlier report would stand for this run. After an error the job is over. */
wc_exit wc_session_prepare(wc_session *session);

/* Builds and publishes the report. Returns the worst of `code`, the session's and the writing's. */
wc_exit wc_session_finish(wc_session *session, wc_exit code);

/* Takes over the report, writes its files if the config has a folder, and sends it. */
wc_exit wc_session_publish(wc_session *session, json_t *report);

#endif
