/* The C that is compiled after a file of models. For each model NAME it defines:
 *
 *   wc_types_NAME    for each parameter, its index in wc_c_types, plus WC_C_CONST if it is const
 *   wc_extents_NAME  and wc_run_NAME, the functions of a wc_glue */
#ifndef WC_MODEL_C_GLUE_H
#define WC_MODEL_C_GLUE_H

#include "base/text.h"
#include "model/c/parse.h"

enum { WC_C_CONST = 64 };

void wc_write_glue(const wc_c_functions *models, wc_text *text);

/* Adds a #line, so that a compiler's errors name that place. */
void wc_add_line_directive(wc_text *text, const char *file, uint32_t line);

#endif
