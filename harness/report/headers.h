/* Which headers the subjects and pairs were built from, so that `merge` can compare shards. */
#ifndef WC_REPORT_HEADERS_H
#define WC_REPORT_HEADERS_H

#include "subject/build.h"
#include "subject/entry.h"

/* A hash of the content of every header that the entries' sources and the pair files include from
 * beside themselves or from a folder in the flags. It leaves out the compiler's own headers and all
 * paths, which may differ between the machines of one campaign. */
uint64_t wc_headers_digest(const wc_entries *entries, const wc_build_options *build);

#endif
