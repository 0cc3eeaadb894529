/* report.json; docs/interface.md lists its fields. */
#ifndef WC_REPORT_REPORT_H
#define WC_REPORT_REPORT_H

#include "engine/result.h"

enum { WC_REPORT_FORMAT = 1 };

typedef struct {
  const wc_plan *plan;
  const wc_result *results;
  const char *device;
  double seconds;
  bool interrupted;
} wc_report;

bool wc_report_save(const wc_report *report, const char *folder, wc_error *error);

#endif
