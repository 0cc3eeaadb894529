/* Running a user's C function, and living to say where it crashed. */
#ifndef WC_MODEL_C_CRASH_H
#define WC_MODEL_C_CRASH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int signal;
  const void *address; /* that it accessed */
  bool overflowed_stack;
  uint64_t offset; /* of a return address in the library, as wc_source_line takes it; or 0 */
} wc_crash;

/* False if the function crashed. `library` is the load address of the user's code. A large stack
 * holds local arrays as long as any size of a campaign. */
bool wc_survives(void (*function)(void *), void *argument, bool large_stack, const void *library,
                 wc_crash *crash);

#endif
