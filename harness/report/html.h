/* The parts of report.html. It is also well-formed XML, has no script and loads nothing. */
#ifndef WC_REPORT_HTML_H
#define WC_REPORT_HTML_H

#include "report/escape.h"
#include "report/tree.h"

/* `place` is the result's place in the report, which links use. */
void wc_html_failure(wc_text *html, const json_t *result, size_t place);
void wc_html_tried(wc_text *html, const json_t *report);
void wc_html_bench(wc_text *html, const json_t *rows);

#endif
