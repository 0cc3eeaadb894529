/* The device variables that a program has, by the address that its host code knows each by. */
#ifndef EMU_API_SYMBOLS_H
#define EMU_API_SYMBOLS_H

#include "emu/api/call.h"

/* A front end owns the struct, which lasts as long as the process. */
typedef struct emu_symbol {
  const void *shadow;
  /* Gives the variable's storage, or NULL if it has none. It is called at each use. */
  void *(*locate)(const struct emu_symbol *symbol);
  struct emu_symbol *next;
} emu_symbol;

/* For a variable whose storage is not what host code knows by its name. */
void emu_add_symbol(emu_symbol *symbol);

/* Notes the value that a variable has now, for emu_restore_variables to put back. */
void emu_keep_initial_value(void *variable, size_t bytes);
void emu_restore_variables(void);

#endif
