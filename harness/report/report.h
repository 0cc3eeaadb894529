/* The tree that report.json holds; docs/formats.md lists its fields. */
#ifndef WC_REPORT_REPORT_H
#define WC_REPORT_REPORT_H

#include "campaign/result.h"
#include "subject/build.h"

#include <jansson.h>

enum { WC_REPORT_FORMAT = 1 };

typedef struct {
  json_t *results; /* a wc_result_json for each of the plan's entries; empty if nothing ran */
  double seconds;
  wc_exit code;
  json_t *timings; /* bench's rows, or NULL */

  const wc_plan *plan;
  const wc_build_options *build;
  const char *command, *device;
  const char *warnings;    /* one a line */
  const char *only;        /* or NULL */
  const wc_strings *words; /* the command's arguments, without --shard and --out */
  bool sanitize, interrupted;
} wc_report;

json_t *wc_report_json(const wc_report *report);
json_t *wc_result_json(const wc_plan *plan, size_t index, const wc_result *result);
json_t *wc_settings_json(const wc_case *c);
/* An array of the lines of `warnings`. */
json_t *wc_messages_json(const char *warnings);
/* Where, when and how this process was started, given its arguments. */
json_t *wc_origin_json(const wc_strings *words);

#endif
