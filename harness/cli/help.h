/* `warpcheck --help`. */
#ifndef WC_CLI_HELP_H
#define WC_CLI_HELP_H

#include <stdint.h>
#include <stdio.h>

/* `chosen` has a wc_command_bit for each command to describe; UINT32_MAX is the whole program. */
void wc_print_help(FILE *stream, uint32_t chosen);

#endif
