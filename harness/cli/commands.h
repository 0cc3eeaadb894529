/* The commands. Each hands its arguments to a session's job or to a tool. */
#ifndef WC_CLI_COMMANDS_H
#define WC_CLI_COMMANDS_H

#include "cli/options.h"
#include "session/session.h"

typedef struct {
  const char *name, *operands, *summary;
  wc_command_bit bit;
  wc_exit (*run)(wc_session *session, const wc_arguments *arguments);
} wc_command;

/* It ends in one without a name. */
extern const wc_command wc_commands[];

/* Runs the command in a session of its own, and prints the session's events. */
wc_exit wc_command_run(const wc_command *command, const wc_arguments *arguments);

#endif
