/* Users' pairs. The supervisor holds only copies of their descriptions, which a child has made, and
 * never runs their code; a worker loads a pair's library when it first needs the test.
 *
 * A pair that has been added stays for the life of the process. */
#ifndef WC_SUBJECT_USER_PAIRS_H
#define WC_SUBJECT_USER_PAIRS_H

#include "base/text.h"

#include <warpcheck/pair.h>

enum { WC_MAX_USER_PAIRS = 64 };

typedef struct {
  char *source; /* as the user named it */
  char *library;
  wc_strings settings; /* the command line's "NAME=VALUE" that override its models' directives */
} wc_pair_file;

/* Adds the pairs of a built file, unless that library has been added. False is the user's error. */
bool wc_user_pairs_add(const char *source, const char *library, wc_error *error);
/* The same with no child, for a process that is itself a worker. */
bool wc_user_pairs_add_here(const char *library, wc_error *error);

/* Adds pairs whose tests are the program's own, as a model's is. They must stay valid. They replace
 * those that were adopted from the same source. */
bool wc_user_pairs_adopt(const wc_pair_file *file, const wc_pair *const *adopted, size_t count,
                         wc_error *error);

/* The users' pairs and then `others`, ending in NULL; valid until the next call. */
const wc_pair *const *wc_user_pairs_before(const wc_pair *const *others);

/* In a worker: the test of any pair. A user's library is loaded on first use; NULL if that fails.
 */
typedef void wc_test_function(wc_test *t);
wc_test_function *wc_pair_test(const wc_pair *pair);

/* The file that a pair came from; NULL for a built-in pair. */
const wc_pair_file *wc_pair_file_of(const wc_pair *pair);
/* Each file that has been added; NULL past the last. */
const wc_pair_file *wc_pair_file_at(size_t index);

#endif
